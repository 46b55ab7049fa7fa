#include "Engine/Repair/Gaps/SpanPosterior.h"

#include <Eigen/Cholesky>

namespace sincere
{
namespace
{
constexpr double nanosecondsPerOrderAndTap = 0.12, recursionStepNanoseconds = 12000.0;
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
    const auto affordable =
        std::sqrt (1.0 * reached * reached + 2.0 * recursionStepNanoseconds / nanosecondsPerOrderAndTap);
    return std::min (static_cast<int> (affordable) + 1, length) - reached;
}

double SpanPosterior::nanosecondsIn (Stage part, int spanLength, int islandSamples) noexcept
{
    const auto transform = FftSizes::nanosecondsFor (FftSizes::sizeFor (2 * spanLength));
    switch (part)
    {
        case Stage::recursion:
            return spanLength * (10.0 + nanosecondsPerOrderAndTap * spanLength / 2.0);
        case Stage::moments:
            return 5.0 * transform;
        case Stage::islandRow:
            return 1.0 * spanLength + 3.0 * islandSamples;
        case Stage::islandWeights:
            return islandSamples * islandSamples * (3.0 + 0.03 * islandSamples);
        default:
            return 4.0 * transform;
    }
}

double SpanPosterior::nanosecondsForStep() const noexcept
{
    const auto whole = nanosecondsIn (stage, length, static_cast<int> (observed.size()));
    return stage == Stage::recursion ? std::min (whole, recursionStepNanoseconds) : whole;
}

double SpanPosterior::nanosecondsFor (int spanLength, int islandSamples) noexcept
{
    const auto in = [=] (Stage part) { return nanosecondsIn (part, spanLength, islandSamples); };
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

/// Finds the forces that hold the islands at their observed values, and takes them from the gradient.
void SpanPosterior::weighIslands() noexcept
{
    const auto count = std::ssize (observed);
    Eigen::Map<Eigen::MatrixXd> matrix (islandCovariance.data(), count, count);
    Eigen::Map<Eigen::VectorXd> weights (islandWeights.data(), count);
    for (int i = 0; i < count; ++i)
        weights[i] = excesses[observed[i]];

    matrix.diagonal() *= 1.0 + 1e-12;
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>, Eigen::Upper> cholesky (matrix);
    if (cholesky.info() != Eigen::Success)
        return;
    cholesky.solveInPlace (weights);
    for (int i = 0; i < count; ++i)
        gradients[observed[i]] -= weights[i];
}
} // namespace sincere
