#pragma once

#include "Engine/Denoise/DenoisingPass.h"

namespace sincere
{
/// Applies the gain S / (S + N) with a latency of Timing::denoiseSamples. With noise off it is a plain delay.
class Denoiser
{
public:
    Denoiser (const Timing&, int channels);

    /// Its passes point to one another.
    Denoiser (const Denoiser&) = delete;
    Denoiser& operator= (const Denoiser&) = delete;

    void reset() noexcept;

    /// One tick of each channel, in place. `noiseRemoved` says for each, from 0 to 1, how far the repair stage
    /// has already removed the noise from this tick; that share of it must pass unchanged.
    /// The residual variances are kept up to date only while `wantsVariance` is set, which must not alter the audio.
    void process (std::span<float* const> ticks, std::span<const float> noiseRemoved, const Model&,
                  bool wantsVariance) noexcept;

    /// The posterior variance that the noise leaves inside the model's band, for the tick just put out.
    float residualVariance (int channel) const noexcept;

    /// The prior's and the noise's spectral levels at the given frequencies, for display. False while there are none.
    bool describe (std::span<const float> frequenciesHz, std::span<float> signal,
                   std::span<float> noise) const noexcept;

private:
    void followSwitch (const Model&) noexcept;
    void putOut (int channel, std::span<float> tick) noexcept;

    Timing timing;
    NoiseTracker tracker;
    std::vector<DenoisingPass> passes;
    std::vector<Ring<float>> inputs;

    /// For each channel, the share that passes unchanged: by the tick as it came in, and as last put out.
    std::vector<Ring<float>> alreadyRemoved;
    std::vector<float> dryShares;

    std::int64_t position = 0;
    bool isRunning = false, isTracking = false;

    /// From 0, bypassed, to Timing::fadeSamples. It is negative while the passes fill up after being switched on.
    int engagedSamples = 0;
};
} // namespace sincere
