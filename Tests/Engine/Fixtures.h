#pragma once

#include "Engine/Render.h"
#include "Support/Catch.h"

#include <array>
#include <cmath>
#include <numbers>

namespace sincere::test
{
inline constexpr std::array everyWindow { Window::live, Window::mix, Window::master };
inline constexpr double twoPi = 2.0 * std::numbers::pi;

inline Settings bandSettings (double lowHz, double highHz, Window window)
{
    return { .carrierHz = (lowHz + highHz) / 2.0, .bandwidthHz = highHz - lowHz, .window = window };
}

/// The largest second difference, which a click raises far above that of a low tone.
inline double sharpestBend (std::span<const float> samples)
{
    double sharpest = 0.0;
    for (std::size_t n = 2; n < samples.size(); ++n)
        sharpest = std::max (sharpest, std::abs (samples[n] - 2.0 * samples[n - 1] + samples[n - 2]));
    return sharpest;
}
} // namespace sincere::test
