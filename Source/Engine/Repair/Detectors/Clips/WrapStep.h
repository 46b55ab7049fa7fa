#pragma once

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

#include <span>

namespace sincere
{
/// Whether the audio jumps by most of the integer range, as an over does that has wrapped round.
inline constexpr Vectorised hasWrapStep = [] (std::span<const float> samples) noexcept -> bool
{
    constexpr float leastWrapStep = 1.5f;
    const auto wrapsAt = [&] (std::ptrdiff_t n) { return std::abs (samples[n + 1] - samples[n]) >= leastWrapStep; };
    return largestKey (std::ssize (samples) - 1, wrapsAt) > 0;
};
} // namespace sincere
