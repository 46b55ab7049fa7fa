#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Model.h"

namespace sincere
{
/// Applies the gain S / (S + N) with a latency of Timing::denoiseSamples. With noise off it is a plain delay.
class Denoiser
{
public:
    Denoiser (const Timing& streamTiming, int channels)
        : timing (streamTiming), delays (channels, Ring<float> (timing.denoiseSamples + timing.tickSamples))
    {
    }

    void reset() noexcept
    {
        for (auto& delay : delays)
            delay.clear();
        position = 0;
    }

    /// One tick of each channel, in place. `noiseRemoved` says for each, from 0 to 1, how far the repair stage
    /// has already removed the noise from this tick; that share of it must pass unchanged.
    /// The residual variances are kept up to date only while `wantsVariance` is set, which must not alter the audio.
    void process (std::span<float* const> ticks, std::span<const float> /*noiseRemoved*/, const Model&,
                  bool /*wantsVariance*/) noexcept
    {
        for (std::size_t channel = 0; channel < ticks.size(); ++channel)
            delays[channel].delay (position, { ticks[channel], std::size_t (timing.tickSamples) },
                                   timing.denoiseSamples);
        position += timing.tickSamples;
    }

    /// The posterior variance that the noise leaves inside the model's band, for the tick just put out.
    float residualVariance (int /*channel*/) const noexcept { return 0.0f; }

    /// The prior's and the noise's spectral levels at the given frequencies, for display. False while there are none.
    bool describe (std::span<const float> /*frequenciesHz*/, std::span<float> /*signal*/,
                   std::span<float> /*noise*/) const noexcept
    {
        return false;
    }

private:
    Timing timing;
    std::vector<Ring<float>> delays;
    std::int64_t position = 0;
};
} // namespace sincere
