#pragma once

#include "Engine/Repair/Detectors/Scan.h"
#include "Engine/Repair/Solvers/Posterior.h"

namespace sincere
{
/// Undoes integer overflow. An over that wrapped round lies a whole number of ranges from its true value, so nothing
/// need be inferred: the input is corrected before the detectors see it.
///
/// A jump across the range opens an over, and a jump back closes it. A sawtooth never jumps back, and neither a square
/// wave nor noise would be smooth without its jumps.
class Unwrapper
{
public:
    explicit Unwrapper (SampleRate);
    void reset() noexcept;

    /// Takes the newest samples, and may change any that are pending. Those that it unwraps get that outcome.
    void unwrap (Region::Channel&, Ring<Outcome>&, SampleRange newest, SampleRange pending) noexcept;

    /// One past the latest sample that was unwrapped.
    std::int64_t lastUnwrapped() const noexcept { return unwrappedEnd; }

private:
    struct Over
    {
        SampleRange range;

        /// What its latest sample lacks.
        float offset = 0.0f;

        /// Whether the audio would go on smoothly at all of its jumps: roughly, and beyond doubt.
        bool isLikely = true, isSure = true;

        /// Whether it is being unwrapped as it arrives.
        bool isApplied = false;
    };

    void weighJump (const Ring<float>& observed, std::int64_t position) noexcept;
    bool isAnchored (const Ring<float>& observed, std::int64_t position) const noexcept;
    void apply (Region::Channel&, Ring<Outcome>&, SampleRange, bool isUnwrapped) noexcept;

    int longestOverSamples, trustSamples;

    /// What the samples of the open over lack.
    Ring<float> offsets;
    Over over;

    /// Where the latest jump lies that could not be accounted for.
    std::int64_t lostAt = 0;
    std::int64_t trustedUntil = 0, unwrappedEnd = 0;
};
} // namespace sincere
