#pragma once

#include "Engine/Denoise/FramePowers.h"

namespace sincere
{
/// How far the power around each bin stands above the noise, over several reaches in time and frequency.
/// Narrow reaches follow attacks and partials. Wide ones are steady, and tell a weak partial from a chance peak.
/// All are ratios to the noise, so nothing depends on the level.
class Evidence
{
public:
    /// The pilot's clues come last, and only passes that have a pilot use them.
    enum Clue
    {
        now,
        beside,
        nearby,
        region,
        previous,
        recent,
        sustained,
        lasting,
        recentRegion,
        decided,
        pilotNow,
        pilotNearby,
        pilotRecent,
        unexplained,
        unexplainedNearby,
        clueCount
    };
    static constexpr int cluesWithoutPilot = pilotNow;

    /// What one channel, or one set of linked channels, remembers of earlier frames.
    struct Memory
    {
        explicit Memory (int bins);
        void reset() noexcept;

        Buffer<float> rows;
    };

    Evidence (int binCount, bool withPilot);

    int clues() const noexcept { return hasPilot ? clueCount : cluesWithoutPilot; }

    void gather (const FramePowers&, Memory&) noexcept;

    /// The clues as base-2 logarithms: one padded row of bins after another.
    const float* logarithms() const noexcept { return logs.data(); }

private:
    /// A row with a margin on each side.
    float* ratios (int row) noexcept;
    void sumOfThree (float* row, int spacing, float* sums) const noexcept;
    void sumOfNine (float* row, float* sums) noexcept;

    int bins, width;
    bool hasPilot;
    Buffer<float> ratioRows, logs;
};
} // namespace sincere
