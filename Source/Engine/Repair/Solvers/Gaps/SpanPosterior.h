#pragma once

#include "Engine/Repair/Solvers/Gaps/ToeplitzInverse.h"

namespace sincere
{
/// The posterior of a span of samples given all around it, under a stationary prior with precision Q. The span's
/// block of Q is Toeplitz. A few samples inside it, the islands between gaps, may be observed too.
/// The work comes in steps of known cost. Only the constructor allocates.
class SpanPosterior
{
public:
    SpanPosterior (int longestSpan, int mostIslandSamples);

    /// `precision` is Q's first column, `gradient` is Q x on the span for any x that has the observed samples right,
    /// and `islands` index the span, ascending; they must stay in place.
    void start (std::span<const double> precision, std::span<const double> gradient,
                std::span<const int> islands) noexcept;

    bool isFinished() const noexcept { return stage == Stage::finished; }
    void step() noexcept;
    Cost nextStepCost() const noexcept;
    static Cost costOf (int spanLength, int islandSamples) noexcept;

    /// x less the posterior mean.
    std::span<const double> excess() const noexcept { return std::span (excesses).first (length); }

    // These two leave the islands out of account, so they err on the wide side.
    std::span<const double> variance() const noexcept { return std::span (variances).first (length); }

    /// The posterior covariance summed along each diagonal: the autocorrelation that the mean lacks.
    std::span<const double> missingLags() const noexcept { return std::span (diagonalSums).first (length); }

private:
    // clang-format off
    enum class Stage { recursion, moments, startMean, finishMean, islandRow, islandWeights, finished };
    // clang-format on

    static Cost costIn (Stage, int spanLength, int islandSamples) noexcept;
    int ordersInStep() const noexcept;
    void findMoments() noexcept;
    void fillIslandRow() noexcept;
    void weighIslands() noexcept;

    ToeplitzInverse covariance;
    Buffer<double> gradients, excesses, variances, diagonalSums, islandCovariance, islandWeights;
    std::span<const int> observed;
    int length = 0, islandRow = 0;
    Stage stage = Stage::finished;
};
} // namespace sincere
