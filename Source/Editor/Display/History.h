#pragma once

#include "Engine/Dsp/Ring.h"
#include "Handoff/DisplayFeed.h"
#include "Plots/Waveform.h"

#include <deque>

namespace sincere
{
/// The last ten seconds or so of audio and repairs, in the order in which they were heard. Its positions count
/// the samples added and never go back, whereas the timeline jumps when the host loops or locates.
class History
{
public:
    History (double sampleRateHz, int channelCount);

    /// Positions that follow each other on the timeline as well.
    struct Stretch
    {
        SampleRange positions;
        std::int64_t toTimeline = 0;
        bool onTimeline = false;
    };

    void add (const DisplayAudio&);

    /// The repair appears once its audio has been added.
    void expect (const RepairEvent&);

    int channels() const noexcept { return static_cast<int> (lanes.size()); }
    int capacity() const noexcept { return lanes.front().samples.capacity() - summaryLength; }
    SampleRange kept() const noexcept { return { std::max<std::int64_t> (0, end - capacity()), end }; }

    /// With positions in place of the timeline, oldest first.
    const std::deque<RepairEvent>& repairs() const noexcept { return placed; }
    const std::deque<Stretch>& stretches() const noexcept { return unbroken; }

    /// `range` must lie within kept().
    std::vector<plot::WaveSample> samples (int channel, SampleRange range) const;
    plot::WaveColumn column (int channel, SampleRange range) const;

    /// column() is quickest for ranges that start and end at multiples of this.
    static constexpr int summaryLength = 32;

private:
    struct Lane
    {
        Ring<plot::WaveSample> samples;
        Ring<plot::WaveColumn> summaries;
    };

    void followTimeline (const DisplayAudio&);
    void placeRepairs (SampleRange added);

    std::vector<Lane> lanes;
    std::int64_t end = 0;
    std::deque<Stretch> unbroken;
    std::deque<RepairEvent> placed;

    struct Expected
    {
        RepairEvent event;
        std::int64_t givenUpAt = 0;
    };
    std::vector<Expected> expected;
    std::int64_t longestWait;
};
} // namespace sincere
