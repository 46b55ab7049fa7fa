#pragma once

#include "Engine/Dsp/Buffer.h"

#include <span>

namespace sincere
{
// All are sampled at midpoints, so they are symmetric, never zero, and overlap-add evenly. Filling does not allocate.

/// sin (pi (n + 1/2) / length): the root of the Hann taper.
void fillSineTaper (std::span<float>) noexcept;
void fillHannTaper (std::span<float>) noexcept;

/// A Hann taper's rise, then its fall over the last `fallSamples`: it weighs the newest samples most.
void fillAsymmetricTaper (std::span<float>, int fallSamples) noexcept;

Buffer<float> hannTaper (int length);
} // namespace sincere
