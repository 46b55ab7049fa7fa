#pragma once

#include "Engine/Model.h"
#include "Engine/Repair/Sparse/FrameShrinker.h"

#include <array>

namespace sincere
{
/// Chooses the frames in which the adaptive prior is learnt. Long ones resolve tones, and short ones take half the
/// weight for the sake of attacks. A stereo AM signal is split into its two channels and the rest, since each
/// channel alone is sparser than their mixture. Only the constructor allocates.
class FramePosterior
{
public:
    static constexpr int hopsInFrame = FrameShrinker::hopsInFrame;

    /// A long frame's worth of a signal in white noise, from the start of a hop.
    struct Frame
    {
        std::int64_t hopIndex = 0, timelinePosition = 0;
        const float* noisy = nullptr;
        std::array<float, hopsInFrame> noiseVariances {};
        Band support;

        /// Short frames add nothing that is wanted when the next hop is final.
        bool wantsShortFrames = true;
    };

    FramePosterior (int hopSamples, int hopsInSweep, double sampleRate);
    void reset() noexcept;

    /// Whether the two channels of stereo AM each get their own prior, which the denoiser could not give them.
    static bool splitsChannels (const Model& model) noexcept
    {
        return model.settings.mode == Mode::demodulate && ! model.settings.iq;
    }

    /// Adds the part of the posterior mean that comes from the frames starting in this hop. Returns their mean gain.
    float add (const Frame&, const Model&, float* mean) noexcept;

private:
    float addSidebands (const Frame&, const Model&, float noiseVariance, float* mean) noexcept;

    double sampleRateHz, carrierHz = -1.0;
    FrameShrinker longFrames, shortFrames;
    std::array<FrameShrinker, 2> channelFrames;

    /// The carrier from a phase of zero; then, for one frame and channel, the carrier, its input and its mean.
    Buffer<float> cosines, sines, wave, mixed, channelMean;
};
} // namespace sincere
