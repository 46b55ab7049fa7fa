#include "Engine/Repair/Solvers/Gaps/ClickBlend.h"

#include <Eigen/Cholesky>
#include <array>
#include <numeric>

namespace sincere
{
namespace
{
/// Between neighbouring samples of a white burst and of a pop.
constexpr std::array burstCorrelations { 0.0, 0.9 };
} // namespace

ClickBlend::ClickBlend (int longest)
    : covariance (longest * longest), total (covariance), excesses (longest), surplus (longest), envelope (longest),
      decay (longest), weights (longest), corrections (longest)
{
}

Cost ClickBlend::costOf (int spanLength) noexcept
{
    constexpr Cost costOfEnvelope = 500.0;
    return colours * (costOfEnvelope + denseSolveCost (spanLength));
}

void ClickBlend::start (int spanLength) noexcept
{
    length = spanLength;
    coloursTried = 0;
    bestFit = std::numeric_limits<double>::max();
    std::fill_n (covariance.begin(), length * length, 0.0);
    std::fill_n (corrections.begin(), length, 0.0);
}

void ClickBlend::addCovariance (const ToeplitzInverse& inverse, double weight) noexcept
{
    for (int lag = 0; lag < length; ++lag)
    {
        double element = 0.0;
        for (int n = 0; n + lag < length; ++n)
        {
            element += inverse.stepAlongDiagonal (n + lag, n);
            covariance[n * length + n + lag] += weight * element;
        }
    }
}

void ClickBlend::setExcess (std::span<const double> excess, double scale) noexcept
{
    std::copy (excess.begin(), excess.end(), excesses.begin());
    Eigen::Map<Eigen::VectorXd> (covariance.data(), length * length) *= scale;
}

/// A white burst is measured by the steps between samples, where it stands out most from the error of the mean.
void ClickBlend::learnEnvelope (double correlation) noexcept
{
    for (int n = 0; n < length; ++n)
    {
        const auto at = n * length + n;
        const auto change = excesses[n] - (n > 0 ? excesses[n - 1] : 0.0);
        const auto expected =
            covariance[at] + (n > 0 ? covariance[at - length - 1] - 2.0 * covariance[at - length] : 0.0);
        surplus[n] =
            correlation > 0.0 ? excesses[n] * excesses[n] - covariance[at] : (change * change - expected) / 2.0;
    }

    constexpr int reach = 4;
    constexpr auto leastShareOfGap = 1e-3;
    for (int n = 0; n < length; ++n)
    {
        const auto first = std::max (0, n - reach), last = std::min (length, n + reach + 1);
        const auto mean = std::reduce (surplus.begin() + first, surplus.begin() + last) / (last - first);
        const auto isObserved = excesses[n] == 0.0;
        envelope[n] = isObserved ? 0.0 : std::sqrt (std::max (mean, leastShareOfGap * covariance[n * length + n]));
        decay[n] = n > 0 ? correlation * decay[n - 1] : 1.0;
    }
}

void ClickBlend::step() noexcept
{
    learnEnvelope (burstCorrelations[coloursTried++]);
    const Eigen::Map<const Eigen::MatrixXd> gap (covariance.data(), length, length);
    Eigen::Map<Eigen::MatrixXd> sum (total.data(), length, length);
    for (int column = 0; column < length; ++column)
        for (auto row = column; row < length; ++row)
            sum (row, column) = gap (row, column) + envelope[row] * envelope[column] * decay[row - column];

    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> cholesky (sum);
    if (cholesky.info() != Eigen::Success)
        return;

    const Eigen::Map<const Eigen::VectorXd> excess (excesses.data(), length);
    Eigen::Map<Eigen::VectorXd> solved (weights.data(), length);
    solved = excess;
    cholesky.solveInPlace (solved);

    // Twice the negative log evidence.
    const auto fit = excess.dot (solved) + 2.0 * sum.diagonal().array().log().sum();
    if (! (fit < bestFit))
        return;
    bestFit = fit;
    Eigen::Map<Eigen::VectorXd> (corrections.data(), length).noalias() = gap.selfadjointView<Eigen::Lower>() * solved;
}
} // namespace sincere
