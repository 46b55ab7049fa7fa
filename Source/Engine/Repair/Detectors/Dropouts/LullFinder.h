#pragma once

#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Follows the level of one channel, and finds its lulls: stretches of up to a dropout's length that are far quieter
/// than the audio before and after. It sees every sample, so it only sums them.
class LullFinder
{
public:
    /// A lull is handed over when this much of the audio after it has arrived.
    static constexpr double sideMs = 20.0;

    /// How far before a lull the levels are still known.
    static constexpr double memoryMs = 250.0;

    struct Lull
    {
        /// It may fall short of the quiet samples by a millisecond or two.
        SampleRange range;

        /// The mean level inside, and the level that ended it.
        float level = 0.0f, threshold = 0.0f;
    };

    explicit LullFinder (ScanFormat);
    void reset() noexcept;

    /// Takes the newest step. After a step that it did not get, it starts afresh.
    std::optional<Lull> next (const Scan&) noexcept;

    struct Levels
    {
        float lowest = 0.0f, mean = 0.0f, quietShare = 0.0f;

        /// The end of the last window that was quiet, or the start of the range.
        std::int64_t latestQuiet = 0;
    };

    /// Of the windows that end in the range. A level is the power about the window's mean, plus a little of the mean's.
    Levels levelsIn (SampleRange, float quietLevel) const noexcept;

    /// The greatest power of the last few seconds.
    float loudest() const noexcept { return loudestProgramme; }

private:
    struct Moments
    {
        float sum = 0.0f, energy = 0.0f;
    };

    void follow (std::int64_t block) noexcept;
    void close (std::int64_t block, float threshold) noexcept;
    bool standsOut (const Lull&) const noexcept;

    int blockSamples, windowBlocks, windowSamples, longestBlocks, sideSamples;
    float programmeShare, loudestDecay;
    Ring<Moments> moments;
    Ring<float> levels;

    /// The recent power; and while a lull is open, what it was before it.
    float programme = 0.0f, programmeBefore = 0.0f, loudestProgramme = 0.0f;
    bool wasQuiet = true;
    std::optional<std::int64_t> openedAt;
    std::int64_t quietestAt = 0, heardEnd = 0;

    /// Lulls that wait for the audio after them.
    Ring<Lull> waiting;
    std::int64_t closedCount = 0, handedCount = 0;
};
} // namespace sincere
