#pragma once

#include <cmath>

namespace sincere
{
/// False for what is taken as missing: no number, or more than 200 dB above full scale, whose square would overflow.
inline bool isAudio (float sample) noexcept
{
    constexpr float largestSample = 1e10f;
    return std::abs (sample) <= largestSample;
}
} // namespace sincere
