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

/// Rounds to `bits`, aligned to the top of 32. At 16 bits and fewer, samples that are not already on the grid get
/// triangular dither, which depends only on their index in the file. Dither never carries a sample past full scale.
void quantise (std::span<const float> samples, int bits, std::uint64_t firstIndex, std::int32_t* integers) noexcept;
void quantise (std::span<const double> samples, int bits, std::uint64_t firstIndex, std::int32_t* integers) noexcept;
} // namespace sincere
