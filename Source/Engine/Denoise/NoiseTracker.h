#pragma once

#include "Engine/Denoise/FloorNetwork.h"

namespace sincere
{
/// Follows the noise floor under programme, for `auto`: a smooth spectrum, and the steady lines that are noise too.
class NoiseTracker
{
public:
    NoiseTracker (const Timing&, int channelCount);

    int frameSamples() const noexcept { return channels.front().features.frameSamples(); }

    void reset() noexcept;
    void resume (std::span<const float> recentPeaks) noexcept;

    /// Once a tick for each channel, with `end` just past the newest input.
    void advance (int index, const Ring<float>& input, std::int64_t end) noexcept;

    /// Changes whenever the channel's floor does.
    int revision (int channel) const noexcept { return channels[channel].revision; }

    /// The floor's spectral levels in bins from 0 Hz to the Nyquist frequency. Zero until something was heard.
    void fillLevels (int channel, std::span<float> levels) const noexcept;

private:
    struct Channel
    {
        explicit Channel (const Timing&);

        FloorFeatures features;
        FloorNetwork network;

        /// As logarithms by band, and as levels by bin of the features' frames.
        Buffer<float> bandFloors, floor;

        /// The running mean of the features' lines.
        Buffer<float> meanLines;
        int revision = 0;
    };

    static void stateFloor (Channel&) noexcept;

    int tick, framesPerStatement;
    std::vector<Channel> channels;

    /// Between the floor's bins, from 0 to 1 at the Nyquist frequency.
    std::vector<float> binEdges;
};
} // namespace sincere
