#pragma once

#include "Engine/Timing.h"

namespace sincere
{
/// How far behind the newest sample each step works in `mix` and `master`, so that it sees the results of the last.
struct GapTiming
{
    explicit GapTiming (const Timing& timing) noexcept
        : markedLagSamples (timing.samplesIn (9.0) + timing.tickSamples + 64),
          filledLagSamples (markedLagSamples + timing.samplesIn (2.5) + 32),
          longestGapSamples (timing.samplesIn (timing.window == Window::master ? 160.0 : 102.0))
    {
    }

    /// The detectors have made their marks.
    int markedLagSamples;

    /// Every gap holds a first estimate.
    int filledLagSamples;

    /// A longer gap fades instead.
    int longestGapSamples;
};
} // namespace sincere
