#pragma once

#include "Engine/Denoise/NoiseProfile.h"
#include "Engine/Dsp/Ring.h"
#include "Engine/Prior/Periodogram.h"

namespace sincere
{
/// Measures a noise profile from audio that holds only noise. Only the constructor allocates.
/// The result does not depend on the block sizes. Call it from one thread at a time.
class NoiseLearner
{
public:
    NoiseLearner (double sampleRateHz, int channelCount);

    void reset() noexcept;

    /// A pointer for each channel. Non-finite samples are ignored.
    void push (const float* const* channels, int samples) noexcept;

    /// False until some channel has had at least 5 ms that were not digital silence.
    bool heardAnything() const noexcept;

    /// A spectrum for each channel, from all that was pushed since the last reset. Valid until the next call.
    std::span<const NoiseSpectrum> profile() noexcept;

private:
    struct Channel
    {
        Ring<float> input;
        /// Summed over frames; divided by `weight` it is a spectral level.
        Buffer<float> power;
        double weight = 0.0;
        int frames = 0;
        std::int64_t audibleSamples = 0;
    };

    /// Adds the latest samples, under the given taper, to a sum of spectra and returns their weight.
    double addFrame (const Channel&, std::span<const float> frameTaper, std::span<float> sum) noexcept;
    void summarise (const Channel&, NoiseSpectrum&) noexcept;

    double rateHz;
    Periodogram periodogram;
    int hop;
    Buffer<float> taper, frame, scratch;
    std::vector<Channel> heard;
    NoiseProfile spectra;
    std::int64_t position = 0;
};
} // namespace sincere
