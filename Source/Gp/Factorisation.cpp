#include "Gp/Factorisation.h"

#include <stdexcept>
#include <string>

namespace sincere::gp
{
namespace
{
void requireSolvable (size_t count, const std::string& problem)
{
    if (count > largestSolve)
        throw std::length_error (problem + " is too large: " + std::to_string (count) + " points, and the limit is "
                                 + std::to_string (largestSolve) + "; use the automatic solver");
}

Matrix valuesAndTrend (const Observations& data, const PolynomialFit& trend)
{
    Matrix columns (std::ssize (data.times), 1 + trend.terms());
    for (Eigen::Index i = 0; i < columns.rows(); ++i)
    {
        columns (i, 0) = data.values[i];
        trend.forEachTerm (data.times[i], [&] (int k, double value) { columns (i, 1 + k) = value; });
    }
    return columns;
}

/// Bands so close that one set of points costs less than two sets of margins are joined.
std::vector<Band> bandsWorthSeparating (const Kernel& kernel, double duration, int marginPoints)
{
    const double narrowestGap = marginPoints / duration;
    std::vector<Band> bands;
    for (auto band : kernel.support())
    {
        if (bands.empty())
            bands.push_back ({ band.low < narrowestGap ? 0.0 : band.low, band.high });
        else if (band.low - bands.back().high < 2.0 * narrowestGap)
            bands.back().high = band.high;
        else
            bands.push_back (band);
    }
    return bands;
}

std::vector<double> gridAround (const std::vector<double>& sortedTimes, double spacing, int marginPoints)
{
    std::vector<double> grid;
    double next = -marginPoints;
    for (const double time : sortedTimes)
    {
        const double nearest = std::round ((time - sortedTimes.front()) / spacing);
        const double first = std::max (next, nearest - marginPoints);
        next = nearest + marginPoints + 1.0;
        for (int i = 0; i < next - first; ++i)
            grid.push_back (sortedTimes.front() + (first + i) * spacing);
    }
    return grid;
}
} // namespace

Factorisation::Factorisation (const Observations& data, const Model& model, const PolynomialFit& trend)
{
    requireSolvable (data.size(), "An exact solve");
    sources = { { {}, data.times } };

    auto covariance = priorCovariance (model.kernel, sources, sources);
    for (Eigen::Index i = 0; i < covariance.rows(); ++i)
    {
        covariance (i, i) += model.noiseVariance / data.weights[i];
        logDeterminant += std::log (data.weights[i]);
    }
    ofSources = Cholesky (std::move (covariance), relativeJitter * model.kernel.variance());
    logDeterminant += ofSources.logDeterminant();

    const auto whitened = ofSources.whiten (valuesAndTrend (data, trend));
    gram = innerProducts (whitened, whitened);
    weights = ofSources.whitenTransposed (whitened);
}

Factorisation::Factorisation (const Observations& data, const Model& model, const PolynomialFit& trend,
                              std::vector<Variables> inducing)
    : sources (std::move (inducing))
{
    const auto count = countOf (sources);
    requireSolvable (2 * count, "A sparse solve, which holds two matrices,");

    const double variance = model.kernel.variance(), jitter = relativeJitter * variance;
    ofSources = Cholesky (priorCovariance (model.kernel, sources, sources), jitter);

    Matrix precision = Matrix::Identity (count, count), projected = Matrix::Zero (count, 1 + trend.terms());
    gram = Matrix::Zero (projected.cols(), projected.cols());

    constexpr size_t chunkSize = 1024;
    for (size_t begin = 0; begin < data.size(); begin += chunkSize)
    {
        const auto chunk = data.slice (begin, std::min (data.size(), begin + chunkSize));
        const Variables observed { {}, chunk.times };
        auto features = ofSources.whiten (priorCovariance (model.kernel, sources, { &observed, 1 }));
        auto columns = valuesAndTrend (chunk, trend);

        for (Eigen::Index i = 0; i < features.cols(); ++i)
        {
            const double unexplained = std::max (jitter, variance - features.col (i).squaredNorm());
            const double noise = model.noiseVariance / chunk.weights[i] + unexplained;
            features.col (i) *= 1.0 / std::sqrt (noise);
            columns.row (i) *= 1.0 / std::sqrt (noise);
            logDeterminant += std::log (noise * chunk.weights[i]);
        }

        addOuterProducts (precision, features);
        projected += product (features, columns);
        gram += innerProducts (columns, columns);
    }

    ofPrecision.emplace (std::move (precision), relativeJitter);
    logDeterminant += ofPrecision->logDeterminant();

    const auto whitened = ofPrecision->whiten (projected);
    gram -= innerProducts (whitened, whitened);
    weights = ofSources.whitenTransposed (ofPrecision->whitenTransposed (whitened));
}

Factorisation::Reduction Factorisation::reduction (Matrix covarianceWithSources) const
{
    auto explained = ofSources.whiten (std::move (covarianceWithSources));
    auto restored = ofPrecision ? ofPrecision->whiten (explained) : Matrix::Zero (1, explained.cols());
    return { std::move (explained), std::move (restored) };
}

TrendSolution::TrendSolution (const Matrix& gram) : combination (Matrix::Ones (gram.rows(), 1))
{
    const auto terms = gram.rows() - 1;
    const Matrix precision = gram.bottomRightCorner (terms, terms);
    ofPrecision = Cholesky (precision, 1.0e-12 * std::abs (precision.trace()));
    combination.bottomRows (terms) = -ofPrecision.solve (gram.bottomLeftCorner (terms, 1));
    misfit = gram.col (0).dot (combination.col (0));
}

double logLikelihoodOf (double misfit, double logDeterminant, double count, double scatter, double scatterCount,
                        double noiseVariance)
{
    const double ofScatter =
        scatterCount > 0.0 ? scatter / noiseVariance + scatterCount * std::log (twoPi * noiseVariance) : 0.0;
    return -0.5 * (misfit + logDeterminant + count * std::log (twoPi) + ofScatter);
}

std::vector<Variables> inducingVariables (const Kernel& kernel, const std::vector<double>& sortedTimes,
                                          const SolverOptions& options)
{
    if (options.oversampling <= 0.0 || options.marginPoints < 0)
        throw std::invalid_argument ("Inducing points need a positive oversampling and no negative margin");

    std::vector<Variables> inducing;
    for (const auto band :
         bandsWorthSeparating (kernel, sortedTimes.back() - sortedTimes.front(), options.marginPoints))
    {
        const double spacing = (band.low == 0.0 ? 0.5 : 1.0) / (options.oversampling * band.width());
        const auto grid = gridAround (sortedTimes, spacing, options.marginPoints);
        if (band.low == 0.0)
            inducing.push_back ({ kernel.support().back().high == band.high ? Quantity() : Quantity { band }, grid });
        else
            for (auto channel : { Quantity::channel1 (band.centre()), Quantity::channel2 (band.centre()) })
            {
                channel.band = band;
                inducing.push_back ({ channel, grid });
            }
    }
    return inducing;
}
} // namespace sincere::gp
