#pragma once

#include "Engine/Denoise/DenoisingPass.h"
#include "Engine/Denoise/StereoLink.h"
#include "Engine/Dsp/Ticks.h"
#include "Engine/StreamFormat.h"
#include "Engine/Voice/VoicePass.h"

namespace sincere
{
/// Applies the gain S / (S + N) with a latency of Timing::denoiseSamples. With noise off it is a plain delay.
class Denoiser
{
public:
    /// For each channel's tick. A stand-in is read only if its SolvedNoise has one.
    struct Solved
    {
        std::span<const SolvedNoise> noises;
        const Ticks& standIns;
    };

    Denoiser (const Timing&, int channels, Pace = Pace::realTime);

    /// Its passes point to one another.
    Denoiser (const Denoiser&) = delete;
    Denoiser& operator= (const Denoiser&) = delete;

    void reset() noexcept;

    /// See FloorFeatures::resume. One for each channel, or none.
    void resume (std::span<const float> recentPeaks) noexcept { tracker.resume (recentPeaks); }

    /// The output is not wanted before this position of the input, so until shortly before it only the noise is
    /// tracked.
    void wantFrom (std::int64_t start) noexcept;

    /// One tick of each channel, in place.
    /// The residual variances are kept up to date only while `wantsVariance` is set, which must not alter the audio.
    /// At Pace::offline it makes its passes when they are first wanted.
    void process (std::span<float* const> ticks, Solved, const Model&, bool wantsVariance);

    /// The posterior variance that the noise leaves inside the model's band, for the tick just put out.
    /// It is zero where a solver has accounted for it.
    float residualVariance (int channel) const noexcept;

    /// The prior's and the noise's spectral levels at the given frequencies, for display. False while there are none.
    bool describe (std::span<const float> frequenciesHz, std::span<float> signal,
                   std::span<float> noise) const noexcept;

private:
    void equip (bool forVoice);
    void followSwitch (const Model&);
    bool followLink (Solved, const Model&) noexcept;
    std::span<const float> noiseLevels (int channel) const noexcept;
    SolvedNoise solvedNoiseOfOutput (int channel) const noexcept;
    void putOut (int channel, std::span<float> tick) noexcept;

    Timing timing;
    NoiseTracker tracker;
    StereoLink link;
    std::vector<DenoisingPass> passes;
    std::optional<VoicePass> voicePass;

    /// The passes see the inputs with any stand-ins in their place. `solvedNoises` goes by the number of the tick.
    std::vector<Ring<float>> inputs, passInputs;
    std::vector<Ring<SolvedNoise>> solvedNoises;

    /// For each channel, the share of the last tick that was put out unchanged.
    std::vector<float> dryShares;

    std::int64_t position = 0, passesStart = 0;
    bool isRunning = false, isTracking = false;

    /// Whether `voicePass` runs in place of `passes`. It changes only while nothing runs.
    bool isVoice = false;

    /// From 0, bypassed, to Timing::fadeSamples. It is negative while the passes fill up after being switched on.
    int engagedSamples = 0;
};
} // namespace sincere
