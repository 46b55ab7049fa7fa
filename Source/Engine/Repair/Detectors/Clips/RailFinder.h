#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Repair/Detectors/Clips/Plateau.h"
#include "Engine/Repair/Detectors/Clips/RaggedRailFinder.h"

#include <array>

namespace sincere
{
/// All that a RailFinder remembers for longer than a moment.
struct RailBelief
{
    static constexpr float enoughEvidence = 16.0f;
    static bool isKnown (const Plateau& level) noexcept { return level.evidence >= enoughEvidence && level.isCredible; }
    bool isKnown() const noexcept { return isKnown (rail); }

    Plateau rail, challenger;

    /// A fading count of the tops with corners, less those without.
    float cornerVotes = 0.0f;

    RaggedRail ragged;
};

/// The positive one and the negative one.
struct ChannelRails : std::array<RailBelief, 2>
{
};

/// Learns the level at which a stream's positive peaks are cut off. Flat tops at one level add up their evidence
/// until it is enough; a sample beyond the rail puts it in doubt, and a convincing top elsewhere replaces it.
/// It is believed only once enough of its tops have corners, and the audio around one of them is loud too.
/// Tops that are not flat go to a RaggedRailFinder.
class RailFinder
{
public:
    explicit RailFinder (double sampleRateHz);
    void reset() noexcept;

    /// Takes the next sample that is not missing. True if it has just made a rail known, or moved it.
    bool push (float sample) noexcept;

    /// Judges the peak that is still under way, if it has lasted this long. Returns as push() does.
    bool judgeUnfinishedPeak (int shortestSamples) noexcept;

    /// A peak is judged after this long at most.
    int longestPeak() const noexcept { return longestPeakSamples; }

    RailBelief belief() const noexcept { return { rail, challenger, cornerVotes, raggedRail() }; }
    void resume (const RailBelief&) noexcept;

    /// None is known while there is a flat rail that dither or a fade could have roughened.
    RaggedRail raggedRail() const noexcept;
    const TopSet& tops() const noexcept { return ragged.tops(); }

    bool isKnown() const noexcept { return RailBelief::isKnown (rail); }
    bool isExact() const noexcept { return rail.isExact(); }
    bool isOnRail (float sample) const noexcept
    {
        return sample >= rail.lowest - rail.width() && ! isBeyondRail (sample);
    }
    bool isBeyondRail (float sample) const noexcept { return sample > rail.highest + rail.width(); }

private:
    /// Over the last one or two periods of memory.
    struct Extremes
    {
        float peak = 0.0f, relativeStep = 1.0f;
    };

    void remember (float sample) noexcept;
    Plateau plateauOfPeak (bool mayBeUnfinished) noexcept;
    bool isCredible (const Plateau&) noexcept;
    bool proveLoneTop (float sample) noexcept;
    bool weigh (Plateau) noexcept;

    int memorySamples, longestPeakSamples, longestPopSamples;
    Ring<float> recent;
    Buffer<float> peakSamples;

    std::int64_t count = 0, memoryEnd = 0;
    Extremes current, previous;

    /// The peak under way: where it came near the recent maximum, its highest sample (negative if there is no peak)
    /// and the last one near that.
    std::int64_t peakStart = 0, peakTop = -1, peakLast = 0;

    /// How many equal samples end at the newest one, and at the peak's top, which is the longest such run.
    int equalRun = 0, topRun = 0;

    Plateau rail, challenger;
    float cornerVotes = 0.0f, lastShortEvidence = 0.0f;

    /// A top that came out of quiet audio: a pop, unless loud audio follows within `proof`.
    Plateau loneTop;
    SampleRange proof;

    RaggedRailFinder ragged;
};
} // namespace sincere
