#include "DensePosterior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace sincere::test
{
Covariance sincCovariance (double lowCycles, double highCycles, double level)
{
    std::vector<double> byLag (8192, 2.0 * level * (highCycles - lowCycles));
    for (std::size_t lag = 1; lag < byLag.size(); ++lag)
    {
        const auto turn = std::numbers::pi * double (lag);
        byLag[lag] = level * (std::sin (2.0 * turn * highCycles) - std::sin (2.0 * turn * lowCycles)) / turn;
    }
    return [byLag] (int n, int m) { return byLag.at (std::abs (n - m)); };
}

struct DensePosterior::Solved
{
    int length = 0;
    std::vector<int> positions;
    Eigen::LLT<Eigen::MatrixXd> factor;
    Eigen::VectorXd weights;

    Eigen::VectorXd crossAt (int position, const Covariance& withSample) const
    {
        return Eigen::VectorXd::NullaryExpr (std::ssize (positions),
                                             [&] (Eigen::Index j) { return withSample (position, positions[j]); });
    }
};

DensePosterior::DensePosterior (const Signal& observed, const Covariance& ofSamples)
    : solved (std::make_unique<Solved>())
{
    auto& positions = solved->positions;
    solved->length = static_cast<int> (observed.size());
    for (int n = 0; n < solved->length; ++n)
        if (std::isfinite (observed[n]))
            positions.push_back (n);

    Eigen::MatrixXd gram (positions.size(), positions.size());
    Eigen::VectorXd values (positions.size());
    for (int i = 0; i < std::ssize (positions); ++i)
    {
        gram.col (i) = solved->crossAt (positions[i], ofSamples);
        values[i] = observed[positions[i]];
    }
    solved->weights = solved->factor.compute (gram).solve (values);
}

DensePosterior::~DensePosterior() = default;

Signal DensePosterior::mean (const Covariance& withSample) const
{
    Signal result (solved->length);
    for (int n = 0; n < solved->length; ++n)
        result[n] = static_cast<float> (solved->crossAt (n, withSample).dot (solved->weights));
    return result;
}

/// A leading block of the Cholesky factor is the factor of the earlier samples alone.
Signal DensePosterior::meanSoFar (const Covariance& withSample, const std::function<int (int)>& horizon) const
{
    const auto& positions = solved->positions;
    Eigen::MatrixXd crosses (positions.size(), solved->length);
    for (int n = 0; n < solved->length; ++n)
        crosses.col (n) = solved->crossAt (n, withSample);
    solved->factor.matrixL().solveInPlace (crosses);
    const Eigen::VectorXd innovations = solved->factor.matrixU() * solved->weights;

    Signal result (solved->length);
    for (int n = 0; n < solved->length; ++n)
    {
        const auto seen = std::lower_bound (positions.begin(), positions.end(), horizon (n)) - positions.begin();
        result[n] = static_cast<float> (crosses.col (n).head (seen).dot (innovations.head (seen)));
    }
    return result;
}

double DensePosterior::variance (int position, double priorVariance, const Covariance& withSample) const
{
    return priorVariance - solved->factor.matrixL().solve (solved->crossAt (position, withSample)).squaredNorm();
}
} // namespace sincere::test
