#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Repair/Solvers/Gaps/FftSizes.h"

#include <span>

namespace sincere
{
/// The generalised sinc prior learnt from one tapered frame around a span: a rectangle for each bin of its smoothed
/// periodogram. The work comes in steps of about one transform each. Only the constructor allocates.
class ContextPrior
{
public:
    explicit ContextPrior (int longestFrame);

    /// Tapers the audio on both sides of the span, and leaves the span at full weight.
    void setFrame (std::span<const float> samples, int spanStart, int spanLength) noexcept;

    /// The span's present estimate, to read and to change between rounds.
    std::span<double> span() noexcept { return std::span (frame).subspan (spanOffset, spanSize); }

    /// Starts a round. `missingLags`, which must stay in place, is the autocorrelation of the estimate's expected
    /// error, and keeps the prior from learning that the span is as tame as its mean. If it is empty the estimate
    /// is not trusted, and the prior is learnt from the two sides alone.
    void start (std::span<const double> missingLags) noexcept;

    bool isFinished() const noexcept { return stage == Stage::finished; }
    void step() noexcept;
    Cost nextStepCost() const noexcept { return costOf (frameSize) / stepsInRound; }
    static Cost costOf (int frameLength) noexcept;

    /// The first column of the precision matrix Q, and Q times the frame, on the span.
    std::span<const double> precision() const noexcept { return std::span (column).first (spanSize); }
    std::span<const double> gradient() const noexcept { return std::span (scratch).subspan (spanOffset, spanSize); }

private:
    // clang-format off
    enum class Stage { transform, addMissing, invert, column, gradient, finished };
    // clang-format on
    static constexpr int stepsInRound = static_cast<int> (Stage::finished);

    void transformSides() noexcept;
    void transformMissingLags() noexcept;
    void invertLevels() noexcept;

    FftSizes transforms;
    const RealFft<double>* fft = nullptr;
    Buffer<double> frame, scratch, column, powers;
    Buffer<std::complex<double>> spectrum, levels;
    std::span<const double> errorLags;
    int frameSize = 0, spanOffset = 0, spanSize = 0;
    Stage stage = Stage::finished;
};
} // namespace sincere
