#pragma once

#include "Engine/Repair/Detectors/Clips/PeakFinder.h"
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

    /// The audio has been searched before, and has no rail.
    bool isRuledOut = false;
};

/// The positive one and the negative one.
struct ChannelRails : std::array<RailBelief, 2>
{
};

/// Learns the level at which a stream's peaks on one side are cut off. Flat tops at one level add up their evidence
/// until it is enough; a sample beyond the rail puts it in doubt, and a convincing top elsewhere replaces it.
/// It is believed only once enough of its tops have corners, and the audio around one of them is loud too.
/// Tops that are not flat go to a RaggedRailFinder. A height is a sample with the sign that makes the rail positive.
class RailFinder
{
public:
    /// `sideSign` is 1 for the positive rail and -1 for the negative.
    RailFinder (SampleRate, float sideSign);
    void reset() noexcept;

    /// Takes the next samples that are not missing. True if they have made a rail known, or moved it.
    bool push (std::span<const float> samples) noexcept;

    /// Judges the peak that is still under way, if it has lasted this long. Returns as push() does.
    bool judgeUnfinishedPeak (int shortestSamples) noexcept;

    /// A peak is judged after this long at most.
    int longestPeak() const noexcept { return peaks.longestPeakSamples; }

    RailBelief belief() const noexcept { return { rail, challenger, cornerVotes, raggedRail() }; }
    void resume (const RailBelief&) noexcept;

    /// None is known while there is a flat rail that dither or a fade could have roughened.
    RaggedRail raggedRail() const noexcept;
    void consult (const RailFinder& opposite) noexcept { ragged.setOpposite (opposite.raggedRail()); }
    const TopSet& tops() const noexcept { return ragged.tops(); }

    bool isKnown() const noexcept { return RailBelief::isKnown (rail); }
    bool isExact() const noexcept { return rail.isExact(); }

    /// Heights on the flat rail lie from the first of these to the second.
    float foot() const noexcept { return rail.lowest - rail.width(); }
    float ceiling() const noexcept { return rail.highest + rail.width(); }
    bool isOnRail (float height) const noexcept { return height >= foot() && height <= ceiling(); }

private:
    bool pushHeights (std::span<const float>) noexcept;
    bool isCredible (const Plateau&) noexcept;
    bool proveLoneTop (std::span<const float> latestHeights) noexcept;
    bool weigh (Plateau) noexcept;

    float sign;
    int longestPopSamples;
    Buffer<float> heights;
    PeakFinder peaks;

    Plateau rail, challenger;
    float cornerVotes = 0.0f, lastShortEvidence = 0.0f;

    /// A top that came out of quiet audio: a pop, unless loud audio follows within `proof`.
    Plateau loneTop;
    SampleRange proof;

    RaggedRailFinder ragged;
};
} // namespace sincere
