#pragma once

#include "Engine/Repair/Damage.h"

#include <algorithm>
#include <cmath>

namespace sincere
{
/// No clipped sample is put more than 40 dB beyond its rail, so that the output stays bounded.
inline constexpr float largestPeakOverRail = 100.0f;

/// Where a clipped sample may lie.
struct ClipLimits
{
    ClipLimits (float received, Damage side) noexcept
        : lower (side == Damage::clippedHigh ? received : -largestPeakOverRail * std::abs (received)),
          upper (side == Damage::clippedLow ? received : largestPeakOverRail * std::abs (received))
    {
    }

    float lower, upper;
};
} // namespace sincere
