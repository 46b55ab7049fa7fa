#include "Editor/Display/History.h"

namespace sincere
{
namespace
{
constexpr double historySeconds = 10.0, longestRepairWaitSeconds = 2.5;
constexpr unsigned mostHistorySamples = 1u << 22;
constexpr std::size_t mostRepairsKept = 16384;
} // namespace

History::History (double sampleRateHz, int channelCount)
    : longestWait (static_cast<std::int64_t> (longestRepairWaitSeconds * sampleRateHz))
{
    const auto length =
        static_cast<int> (std::min (std::bit_ceil (static_cast<unsigned> (historySeconds * sampleRateHz)),
                                    std::bit_floor (mostHistorySamples / channelCount)));
    for (int channel = 0; channel < channelCount; ++channel)
        lanes.push_back ({ Ring<plot::WaveSample> (length), Ring<plot::WaveColumn> (length / summaryLength) });
}

void History::add (const DisplayAudio& audio)
{
    for (int channel = 0; channel < channels(); ++channel)
    {
        auto& lane = lanes[channel];
        for (int index = 0; index < audio.samples; ++index)
        {
            const auto position = end + index;
            auto& summary = lane.summaries[position / summaryLength];
            if (position % summaryLength == 0)
                summary = {};
            summary.include (lane.samples[position] = { audio.input[channel][index], audio.output[channel][index],
                                                        audio.standardDeviation[channel][index] });
        }
    }

    followTimeline (audio);
    end += audio.samples;
    placeRepairs ({ end - audio.samples, end });

    while (unbroken.front().positions.end < kept().start)
        unbroken.pop_front();
    while (! placed.empty() && (placed.front().range.end < kept().start || placed.size() > mostRepairsKept))
        placed.pop_front();
}

void History::expect (const RepairEvent& event)
{
    if (expected.size() < mostRepairsKept)
        expected.push_back ({ event, end + longestWait });
}

void History::followTimeline (const DisplayAudio& audio)
{
    const auto toTimeline = audio.timelinePosition - end;
    if (unbroken.empty() || unbroken.back().toTimeline != toTimeline || unbroken.back().onTimeline != audio.onTimeline)
        unbroken.push_back ({ { end, end }, toTimeline, audio.onTimeline });
    unbroken.back().positions.end = end + audio.samples;
}

void History::placeRepairs (SampleRange added)
{
    // An event comes up to a latency ahead of its audio, or a little behind it if more damage might have joined it.
    const auto& stretch = unbroken.back();
    const auto recent = stretch.positions.within ({ added.start - longestWait / 16, added.end });
    std::erase_if (expected,
                   [&] (const Expected& waiting)
                   {
                       auto event = waiting.event;
                       event.range = { event.range.start - stretch.toTimeline, event.range.end - stretch.toTimeline };
                       const auto isHere = event.range.end > recent.start && event.range.end <= recent.end;
                       if (isHere)
                       {
                           event.range = event.range.within (stretch.positions);
                           placed.push_back (event);
                       }
                       return isHere || waiting.givenUpAt < end;
                   });
}

std::vector<plot::WaveSample> History::samples (int channel, SampleRange range) const
{
    std::vector<plot::WaveSample> result (static_cast<std::size_t> (std::max<std::int64_t> (0, range.length())));
    lanes[channel].samples.read (range.start, result);
    return result;
}

plot::WaveColumn History::column (int channel, SampleRange range) const
{
    const auto& lane = lanes[channel];
    plot::WaveColumn result;
    for (auto position = range.start; position < range.end;)
    {
        if (position % summaryLength == 0 && position + summaryLength <= range.end)
        {
            result.include (lane.summaries[position / summaryLength]);
            position += summaryLength;
        }
        else
        {
            result.include (lane.samples[position++]);
        }
    }
    return result;
}
} // namespace sincere
