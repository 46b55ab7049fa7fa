#include "Engine/Repair/Solvers/Gaps/SpanPosterior.h"

#include <Eigen/Cholesky>

namespace sincere
{
namespace
{
constexpr Cost costPerOrder = 10.0, costPerOrderAndTap = 0.12, recursionStepCost = 12000.0;
constexpr Cost costPerCovarianceTerm = 1.0, costPerIslandElement = 3.0;

/// With the work on their spectra.
constexpr int transformsInMoments = 5, transformsInHalfProduct = 4;

/// Keeps the islands' covariance positive definite in spite of rounding.
constexpr double islandJitter = 1e-12;
} // namespace

SpanPosterior::SpanPosterior (int longestSpan, int mostIslandSamples)
    : covariance (longestSpan), gradients (longestSpan), excesses (longestSpan), variances (longestSpan),
      diagonalSums (longestSpan), islandCovariance (mostIslandSamples * mostIslandSamples),
      islandWeights (mostIslandSamples)
{
}

void SpanPosterior::start (std::span<const double> precision, std::span<const double> gradient,
                           std::span<const int> islands) noexcept
{
    length = static_cast<int> (gradient.size());
    covariance.start (precision.first (length));
    std::copy (gradient.begin(), gradient.end(), gradients.begin());
    observed = islands;
    islandRow = 0;
    stage = Stage::recursion;
}

void SpanPosterior::step() noexcept
{
    switch (stage)
    {
        case Stage::recursion:
            covariance.levinson().advance (ordersInStep());
            stage = covariance.levinson().isFinished() ? Stage::moments : stage;
            break;
        case Stage::moments:
            findMoments();
            stage = Stage::startMean;
            break;
        case Stage::islandRow:
            fillIslandRow();
            stage = ++islandRow == std::ssize (observed) ? Stage::islandWeights : stage;
            break;
        case Stage::islandWeights:
            weighIslands();
            stage = Stage::startMean;
            break;
        case Stage::startMean:
            covariance.startProduct (std::span (gradients).first (length));
            stage = Stage::finishMean;
            break;
        default:
            covariance.finishProduct (excesses);
            stage = islandRow < std::ssize (observed) ? Stage::islandRow : Stage::finished;
    }
}

int SpanPosterior::ordersInStep() const noexcept
{
    const auto reached = covariance.levinson().order();
    const auto affordable = std::sqrt (1.0 * reached * reached + 2.0 * recursionStepCost / costPerOrderAndTap);
    return std::min (static_cast<int> (affordable) + 1, length) - reached;
}

Cost SpanPosterior::costIn (Stage part, int spanLength, int islandSamples) noexcept
{
    const auto transform = FftSizes::costOf (FftSizes::sizeFor (2 * spanLength));
    switch (part)
    {
        case Stage::recursion:
            return spanLength * (costPerOrder + costPerOrderAndTap * spanLength / 2.0);
        case Stage::moments:
            return transformsInMoments * transform;
        case Stage::islandRow:
            return costPerCovarianceTerm * spanLength + costPerIslandElement * islandSamples;
        case Stage::islandWeights:
            return denseSolveCost (islandSamples);
        default:
            return transformsInHalfProduct * transform;
    }
}

Cost SpanPosterior::nextStepCost() const noexcept
{
    const auto whole = costIn (stage, length, static_cast<int> (observed.size()));
    return stage == Stage::recursion ? std::min (whole, recursionStepCost) : whole;
}

Cost SpanPosterior::costOf (int spanLength, int islandSamples) noexcept
{
    const auto in = [=] (Stage part) { return costIn (part, spanLength, islandSamples); };
    const auto mean = in (Stage::startMean) + in (Stage::finishMean);
    const auto islands = islandSamples * in (Stage::islandRow) + in (Stage::islandWeights) + mean;
    return in (Stage::recursion) + in (Stage::moments) + mean + (islandSamples > 0 ? islands : 0.0);
}

void SpanPosterior::findMoments() noexcept
{
    covariance.prepare();
    covariance.sumDiagonals (diagonalSums);
    double sum = 0.0;
    for (int n = 0; n < (length + 1) / 2; ++n)
    {
        sum += covariance.stepAlongDiagonal (n, n);
        variances[n] = variances[length - 1 - n] = std::max (sum, 0.0);
    }
}

void SpanPosterior::fillIslandRow() noexcept
{
    const auto count = static_cast<int> (observed.size());
    const auto continuesIsland = [this] (int i) { return i > 0 && observed[i - 1] + 1 == observed[i]; };
    auto* row = &islandCovariance[islandRow * count];
    for (int column = 0; column <= islandRow; ++column)
        row[column] =
            continuesIsland (islandRow) && continuesIsland (column)
                ? row[column - 1 - count] + covariance.stepAlongDiagonal (observed[islandRow], observed[column])
                : covariance.element (observed[islandRow], observed[column]);
}

/// Finds the Lagrange multipliers that hold the islands at their observed values, and takes them from the gradient.
void SpanPosterior::weighIslands() noexcept
{
    const auto count = std::ssize (observed);
    Eigen::Map<Eigen::MatrixXd> matrix (islandCovariance.data(), count, count);
    Eigen::Map<Eigen::VectorXd> weights (islandWeights.data(), count);
    for (int i = 0; i < count; ++i)
        weights[i] = excesses[observed[i]];

    matrix.diagonal() *= 1.0 + islandJitter;
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>, Eigen::Upper> cholesky (matrix);
    if (cholesky.info() != Eigen::Success)
        return;
    cholesky.solveInPlace (weights);
    for (int i = 0; i < count; ++i)
        gradients[observed[i]] -= weights[i];
}
} // namespace sincere
