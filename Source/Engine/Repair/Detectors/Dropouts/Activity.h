#pragma once

#include "Engine/Repair/Detectors/Scan.h"

#include <limits>

namespace sincere
{
/// Anything that stands still or repeats for longer is meant: a mute, a rest or a loop.
inline constexpr double longestDropoutMs = 100.0;

/// Sounds that are no longer than this many times the rests around them, or than an eighth note, make a rhythm.
inline constexpr int longestBurstOverRest = 8;
inline constexpr double longestBurstMs = 240.0;

/// How the undamaged input moves from sample to sample over some range.
struct Activity
{
    Activity() = default;
    Activity (const Scan&, SampleRange);

    float meanStep() const noexcept { return steps > 0 ? stepSum / static_cast<float> (steps) : 0.0f; }
    float heldShare() const noexcept
    {
        return steps > 0 ? static_cast<float> (held) / static_cast<float> (steps) : 1.0f;
    }

    bool isMostlyHeld() const noexcept { return 2 * held >= steps; }

    int steps = 0, held = 0;
    float stepSum = 0.0f, largestStep = 0.0f;

    /// The smallest step above zero, which bounds the quantiser's from above at any bit depth and gain.
    float resolution = std::numeric_limits<float>::max();
    float lowest = std::numeric_limits<float>::max(), highest = std::numeric_limits<float>::lowest();
};

/// Marks the samples of the range that nothing else has claimed.
void markDropout (Scan&, SampleRange) noexcept;

/// Takes back those marks.
void unmarkDropout (Scan&, SampleRange) noexcept;
} // namespace sincere
