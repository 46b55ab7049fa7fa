#pragma once

#include "Engine/Denoise/Framing.h"
#include "Engine/Model.h"
#include "Engine/Voice/QuietRoom.h"
#include "Engine/Voice/VoiceNetwork.h"

namespace sincere
{
/// The posterior mean of the voice in every channel, with the kernel's heights from VoiceNetwork. It trails the input
/// by no more than Timing::denoiseSamples. Positions are those of the input.
class VoicePass
{
public:
    struct Inputs
    {
        /// They hold at least the latency and a tick, and a long frame.
        std::span<const Ring<float>> noisy;
        const Model& model;
        bool wantsVariance = false, isLinked = false;
    };

    VoicePass (const Timing&, int channelCount);

    void reset() noexcept;

    /// Once a tick, with `end` just past the newest input.
    void advance (const Inputs&, std::int64_t end) noexcept;

    const Ring<float>& estimate (int channel) const noexcept { return lanes[channel].estimate; }

    /// The posterior variance inside the band, around a position that is finished.
    float varianceAt (int channel, std::int64_t position) const noexcept;

    /// Recent means of the heights, from 0 Hz to the Nyquist frequency. The signal's are the first channel's.
    std::span<const float> signalLevels() const noexcept { return std::span (signal).first (shape.bins()); }
    std::span<const float> noiseLevels (int channel) const noexcept
    {
        return std::span (lanes[channel].noise).first (shape.bins());
    }

private:
    struct Lane
    {
        VoiceNetwork network;
        QuietRoom room;
        Stft::Spectrum spectrum;

        /// By rectangle: S + N, S / (S + N), and the running means of S and N.
        Buffer<float> levels, shares, meanSignal, meanNoise;

        /// By bin.
        Buffer<float> noise;
        Ring<float> estimate;

        /// By the number of the frame.
        Ring<float> variances;
    };

    /// The controls whose change must not be heard as a step.
    struct Glided
    {
        float leastGain, linkShare;
    };

    void encodeLongFrame (const Inputs&, std::int64_t end) noexcept;
    void filterFrame (const Inputs&, std::int64_t frameEnd) noexcept;
    Glided followControls (const Inputs&) noexcept;
    void findHeights (Lane&) noexcept;
    void findJointShares() noexcept;
    float varianceOf (const Lane&, const Model&) noexcept;

    Timing timing;

    /// The network takes long frames. The filtered ones are the same, except in `live`.
    FrameShape longShape, shape;

    /// From the end of a filtered frame until it is filtered.
    int lagSamples;
    Stft longStft, stft;
    Rectangles rectangles;
    std::vector<Lane> lanes;

    Stft::Spectrum longSpectrum;
    Buffer<float> jointShares, gains, scratch, perBin, signal;

    /// Counted only as far as it matters.
    int longFramesEncoded = 0;

    std::optional<Glided> controls;
};
} // namespace sincere
