#pragma once

#include "Engine/Dsp/Buffer.h"

#include <complex>
#include <span>

namespace sincere
{
/// Rows of bins are padded to whole vectors, so that loops over them need no remainder.
inline constexpr int binsPerVector = 16;

inline int paddedBinCount (int bins) noexcept
{
    return (bins + binsPerVector - 1) / binsPerVector * binsPerVector;
}

/// What a prior may know of one frame: spectral levels by bin, averaged over the channels that share their gains.
/// Y is the noisy spectrum. Z is the pilot, an estimate from the previous pass or from earlier frames.
struct FramePowers
{
    explicit FramePowers (int binCount)
        : bins (binCount), noisy (paddedBinCount (bins)), pilot (noisy), cross (noisy), noise (noisy)
    {
    }

    /// A channel's noise is its levels times the gain.
    struct Noise
    {
        std::span<const float> levels;
        float gain = 1.0f;
    };

    /// Adds a channel's share to the averages; the first one replaces them. Each row is padded.
    void include (std::span<const std::complex<float>> noisySpectrum,
                  std::span<const std::complex<float>> pilotSpectrum, Noise, float share, bool isFirst) noexcept;

    int bins;

    /// |Y|^2, |Z|^2, Re (Y* Z) and N.
    Buffer<float> noisy, pilot, cross, noise;
};
} // namespace sincere
