#pragma once

#include "Engine/Timing.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace sincere
{
/// Notices digital or dithered silence, where the recording is off and so neither shows hum nor holds any.
class SilenceDetector
{
public:
    explicit SilenceDetector (const Timing& timing) noexcept : shortestSamples (timing.samplesIn (shortestDitherMs)) {}

    void reset() noexcept { quietSamples = 0; }

    /// Call it with every tick, in order.
    bool isSilent (std::span<const float> tick) noexcept
    {
        const auto isWithin = [tick] (float peak)
        { return std::all_of (tick.begin(), tick.end(), [peak] (float sample) { return std::abs (sample) <= peak; }); };

        const auto samples = static_cast<int> (tick.size());
        quietSamples = isWithin (ditherPeak) ? std::min (quietSamples + samples, shortestSamples) : 0;
        return quietSamples == shortestSamples || isWithin (0.0f);
    }

private:
    /// Two steps of 16-bit audio.
    static constexpr float ditherPeak = 0x1p-14f;
    /// Longer than a faint hum takes to cross zero.
    static constexpr double shortestDitherMs = 5.0;

    int shortestSamples, quietSamples = 0;
};
} // namespace sincere
