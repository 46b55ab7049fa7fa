#pragma once

#include <array>
#include <vector>

namespace sincere
{
/// One channel's noise, on a fixed grid of frequencies so that it is valid at any sample rate.
struct NoiseSpectrum
{
    static constexpr int points = 512;

    /// One-sided, in squared full scale per Hz.
    std::array<float, points> powerPerHz {};

    bool operator== (const NoiseSpectrum&) const = default;
};

/// A spectrum for each channel that was heard. Empty when nothing has been learnt.
using NoiseProfile = std::vector<NoiseSpectrum>;
} // namespace sincere
