#pragma once

#include "Engine/Dsp/SampleRate.h"
#include "Engine/Dsp/SlidingBuffer.h"
#include "Engine/Repair/Detectors/Clips/Plateau.h"

#include <cstdint>

namespace sincere
{
/// Picks out the positive peaks of a stream that come near its recent maximum.
class PeakFinder
{
public:
    explicit PeakFinder (SampleRate);
    void reset() noexcept;

    struct Taken
    {
        std::span<const float> samples;

        /// The highest of them, or zero.
        float highest = 0.0f;
        bool endsPeak = false;
    };

    /// Takes the first of these samples, and stops no later than at the end of a peak.
    Taken take (std::span<const float>) noexcept;

    /// The peak that has just ended, or that is under way.
    Peak peak() const noexcept;
    bool isInPeak() const noexcept { return hasStarted; }

    /// Positions count the samples that were taken.
    std::int64_t position() const noexcept { return count; }
    std::int64_t peakStart() const noexcept { return top.start; }

    /// Up to the longest peak's worth.
    std::span<const float> latest (int samples) const noexcept { return recent.last (samples); }

    /// The recent maximum is that of the last one or two periods of memory.
    const int memorySamples, longestPeakSamples;

private:
    struct Period
    {
        /// The smallest step is a share of its sample.
        float highest = 0.0f, smallestStep = 1.0f;
    };

    struct Summit
    {
        /// Where the peak came near the recent maximum, and where it ends unless it comes near its height again.
        std::int64_t start = 0, end = 0;

        /// Its highest sample: the last of the longest run of them.
        std::int64_t position = 0;
        float height = 0.0f;
        int longestRun = 0, run = 0;
    };

    std::ptrdiff_t follow (std::span<const float>) noexcept;
    float recentMaximum() const noexcept { return std::max (current.highest, previous.highest); }

    SlidingBuffer recent;
    std::int64_t count = 0, periodEnd = 0;
    Period current, previous;
    Summit top;
    bool hasStarted = false;
};
} // namespace sincere
