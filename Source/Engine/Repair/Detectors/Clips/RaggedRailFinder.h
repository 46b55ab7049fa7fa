#pragma once

#include "Engine/Repair/Detectors/Clips/TopSet.h"

namespace sincere
{
/// A rail as it looks after a codec, a resampler or a high-pass. Clipped samples lie about `level`, with a standard
/// deviation of `spread`, once `droop` times the audio's running integral is added to them.
struct RaggedRail
{
    bool isKnown() const noexcept { return verdicts > 0; }

    /// Whether it has held for long enough to be trusted in audio that has not shown it.
    bool isSettled() const noexcept;

    /// Clipped samples lie between these.
    float foot() const noexcept;
    float ceiling() const noexcept;

    float level = 0.0f, spread = 0.0f, droop = 0.0f;

    /// How many have been in its favour.
    int verdicts = 0;
};

/// Learns a rail from tops that are not flat enough to prove one singly. A fitted network judges them as a set: broad
/// tops between steep flanks that share a level, however much their breadths differ.
class RaggedRailFinder
{
public:
    explicit RaggedRailFinder (SampleRate rate) : set (rate) {}
    void reset() noexcept;

    /// While it is not wanted it only follows the audio, which costs little.
    void push (std::span<const float> heights, bool isWanted) noexcept;

    /// What is known of the other side, where audio is mostly clipped at the same level.
    void setOpposite (const RaggedRail& known) noexcept { opposite = known; }

    const RaggedRail& rail() const noexcept { return belief; }
    void resume (const RaggedRail& known) noexcept { belief = known; }
    const TopSet& tops() const noexcept { return set; }

private:
    void judge() noexcept;
    bool isContradicted() const noexcept;

    TopSet set;
    RaggedRail belief, opposite;
    float lastLogOdds = 0.0f, highestLevel = 0.0f;
};
} // namespace sincere
