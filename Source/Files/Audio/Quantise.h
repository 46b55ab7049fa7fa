#pragma once

#include "Files/AudioFormat.h"

#include <cstdint>
#include <span>

namespace sincere
{
/// The extremes of a signal so far.
struct Peaks
{
    float lowest = 0.0f, highest = 0.0f;

    void include (std::span<const float> samples) noexcept;

    /// The largest gain, at most 1, at which no sample clips in this format.
    float gainToFit (SampleFormat) const noexcept;
};

/// Rounds interleaved samples to `bits`, aligned to the top of 32. At 16 bits and fewer, those that are not already on
/// the grid get triangular dither. Channels that are equal, or opposite, stay so, and the dither of others is
/// independent. It never carries a sample past full scale.
void quantise (std::span<const float> samples, int channels, int bits, std::uint64_t firstFrame,
               std::int32_t* integers) noexcept;
void quantise (std::span<const double> samples, int channels, int bits, std::uint64_t firstFrame,
               std::int32_t* integers) noexcept;
} // namespace sincere
