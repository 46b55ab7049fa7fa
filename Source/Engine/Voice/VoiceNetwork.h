#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Voice/VoiceFeatures.h"

namespace sincere
{
/// The network of Training/voice/network.py on one channel, a frame at a time. It gives the voice's share
/// S / (S + N) of each rectangle's height.
class VoiceNetwork
{
public:
    /// After encode(), a long frame takes so many calls of runStep(), which cost about the same.
    static constexpr int stepsPerFrame = voice::blocks + 1;

    /// By how many long frames the shares trail the newest.
    static int framesAhead (Window window) noexcept { return window == Window::master ? voice::framesAhead.back() : 0; }

    explicit VoiceNetwork (Window);

    void reset() noexcept;

    /// Digital silence says nothing about the noise, so the network sleeps through it.
    void encode (std::span<const std::complex<float>> longSpectrum) noexcept;
    void runStep (int step) noexcept;

    /// Once for each frame that is filtered, given the levels of its modelled rectangles. That is a long frame after
    /// the last step, or in `live` a short frame at any time.
    void findShares (std::span<const float> levels, std::span<float> shares) noexcept;

private:
    /// What is kept of a long frame while the head looks beyond it. The features have margins of zeros, and the rest
    /// are [band, channel].
    struct Frame
    {
        Buffer<float> features, encoded, activations, summary;
        bool isSilent = true;
    };

    Frame& frameAgo (int count) noexcept;

    void runBlock (int index) noexcept;
    void mixBands (const VoiceWeights::Mixer&, std::span<float> activations) noexcept;
    void summarise() noexcept;
    void addLookAhead() noexcept;
    void decode (const VoiceWeights::Decoder&) noexcept;
    void findLongLogRatios (std::span<float> logRatios) noexcept;
    void findShortLogRatios (std::span<const float> levels, std::span<float> logRatios) noexcept;

    const VoiceWeights* weights;
    Window window;
    VoiceFeatures features;

    std::vector<Frame> frames;
    int newest = 0;
    std::vector<LstmLayer::State> lstmStates;
    Buffer<float> scratch, gates;

    /// The decoder's output, [band, term].
    Buffer<float> terms;

    LstmLayer::State liveState;
    Buffer<float> liveFloors, liveInput;
};
} // namespace sincere
