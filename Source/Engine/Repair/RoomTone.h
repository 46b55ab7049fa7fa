#pragma once

#include "Engine/Dsp/PackedFft.h"
#include "Engine/Repair/Region.h"

#include <optional>

namespace sincere
{
/// Fills the gaps of one channel that are too long to infer with the room's noise: a draw from the floor of the
/// quietest recent excerpt. The draw is fixed by the position on the timeline. Only the constructor allocates.
class RoomTone
{
public:
    RoomTone (SampleRate, int channelIndex, int longestGapSamples, int lookAheadSamples);
    void reset() noexcept;

    /// Once a tick.
    void listen (const Region& region) noexcept
    {
        if ((region.extent.end & (fft.size() - 1)) == 0)
            considerExcerpt (region);
    }

    /// Adds the noise to the mean, and its power to the variance. Ranges must follow one another. An edited mute or a
    /// dropout gets none: only samples that are known to be missing do.
    void fill (Region&, SampleRange, std::int64_t timelineOffset) noexcept;

private:
    struct Excerpt
    {
        Buffer<float> samples;
        float energy = 0.0f;
    };

    void considerExcerpt (const Region&) noexcept;
    void learnFloor() noexcept;
    void draw (std::int64_t hopIndex) noexcept;

    int channel, longestSamples, fadeSamples;
    PackedFft fft;

    /// The quietest of the present and of the last few seconds.
    Excerpt present, earlier;
    int excerptsSeen = 0;

    Buffer<float> taper, frame, hop;
    Buffer<std::complex<float>> floor, spectrum;
    float floorPower = 0.0f;
    std::optional<std::int64_t> drawnHop;

    /// The latest run of missing samples, as far as it is known, and where its noise began.
    SampleRange gap;
    std::optional<std::int64_t> filledFrom;
};
} // namespace sincere
