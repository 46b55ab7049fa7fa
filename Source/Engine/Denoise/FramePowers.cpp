#include "Engine/Denoise/FramePowers.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
constexpr Vectorised includeChannel = [] (const float* y, const float* z, FramePowers::Noise channelNoise, float share,
                                          float kept, FramePowers& powers) noexcept
{
    auto *noisy = powers.noisy.data(), *pilot = powers.pilot.data(), *cross = powers.cross.data();
    auto* noise = powers.noise.data();
    const auto* levels = channelNoise.levels.data();
    const auto noiseShare = share * channelNoise.gain;
    const auto width = powers.noisy.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < width; ++bin)
    {
        const auto yRe = y[2 * bin], yIm = y[2 * bin + 1], zRe = z[2 * bin], zIm = z[2 * bin + 1];
        noisy[bin] = kept * noisy[bin] + share * (yRe * yRe + yIm * yIm);
        pilot[bin] = kept * pilot[bin] + share * (zRe * zRe + zIm * zIm);
        cross[bin] = kept * cross[bin] + share * (yRe * zRe + yIm * zIm);
        noise[bin] = kept * noise[bin] + noiseShare * levels[bin];
    }
};
} // namespace

void FramePowers::include (std::span<const std::complex<float>> noisySpectrum,
                           std::span<const std::complex<float>> pilotSpectrum, Noise channelNoise, float share,
                           bool isFirst) noexcept
{
    includeChannel (reinterpret_cast<const float*> (noisySpectrum.data()),
                    reinterpret_cast<const float*> (pilotSpectrum.data()), channelNoise, share, isFirst ? 0.0f : 1.0f,
                    *this);
}
} // namespace sincere
