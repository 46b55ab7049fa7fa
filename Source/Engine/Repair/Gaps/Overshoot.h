#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/SampleRange.h"

#include <cmath>

namespace sincere
{
/// No repair may exceed the peak of the input around it by more than this factor, whatever the model makes of it.
inline constexpr double largestGapOvershoot = 4.0;

inline float peakIn (const Ring<float>& samples, SampleRange range) noexcept
{
    float peak = 0.0f;
    for (auto position = range.start; position < range.end; ++position)
        peak = std::max (peak, std::abs (samples[position]));
    return peak;
}
} // namespace sincere
