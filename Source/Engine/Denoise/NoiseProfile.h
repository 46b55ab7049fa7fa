#pragma once

#include <array>
#include <span>
#include <vector>

namespace sincere
{
/// One channel's noise, on a fixed grid of frequencies so that it is valid at any sample rate.
/// The grid's cells cover 0 to 192 kHz. They are 4 Hz wide at the bottom, for hum, and 1.3% wide at the top.
struct NoiseSpectrum
{
    static constexpr int points = 512;

    /// Cell i lies between edges i and i + 1.
    static std::span<const float> edgesHz() noexcept;

    /// The mean over each cell: one-sided, in squared full scale per Hz.
    std::array<float, points> powerPerHz {};

    bool operator== (const NoiseSpectrum&) const = default;
};

/// A spectrum for each channel that was heard. Empty when nothing has been learnt.
using NoiseProfile = std::vector<NoiseSpectrum>;
} // namespace sincere
