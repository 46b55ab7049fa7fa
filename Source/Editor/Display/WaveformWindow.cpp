#include "Editor/Display/WaveformWindow.h"

#include <cmath>

namespace sincere
{
namespace
{
void addColumns (plot::Panel& panel, const WaveformWindow& window, int channel, int mostColumns)
{
    // Columns start at multiples of their length, so that they scroll without shimmering.
    auto length = (window.shown.length() + mostColumns - 1) / mostColumns;
    if (length > 2 * History::summaryLength)
        length += History::summaryLength - 1 - (length - 1) % History::summaryLength;

    const auto kept = window.history.kept();
    const auto visible = window.shown.within (kept);
    const auto first = visible.start / length * length;
    std::vector<plot::WaveColumn> columns;
    for (auto start = first; start < visible.end; start += length)
        columns.push_back (window.history.column (channel, kept.within ({ start, start + length })));

    const auto step = static_cast<double> (length);
    plot::addWaveform (panel, columns,
                       { window.timeOf (static_cast<double> (first) + step / 2.0), step * window.unitsPerSample });
}

/// Flags that would touch on screen are joined, since heavy clipping makes thousands.
void addRepairs (plot::Panel& panel, const WaveformWindow& window, int channel, int columns)
{
    const auto columnLength = window.shown.length() / columns;
    std::vector<SampleRange> flags;
    for (const auto& repair : window.history.repairs())
    {
        if (repair.range.within (window.shown).isEmpty())
            continue;
        flags.push_back (repair.range);
        if (repair.channel == channel && repair.range.length() > columnLength
            && repair.kind != RepairEvent::Kind::thinned)
            panel.spans.push_back (window.spanOf (repair.range, "", plot::Ink::repair));
    }

    std::sort (flags.begin(), flags.end(), [] (SampleRange a, SampleRange b) { return a.start < b.start; });
    for (std::size_t index = 0; index < flags.size();)
    {
        auto joined = flags[index];
        for (++index; index < flags.size() && flags[index].start <= joined.end + columnLength; ++index)
            joined.end = std::max (joined.end, flags[index].end);
        panel.spans.push_back (window.spanOf (joined, "Repair", plot::Ink::repair));
        panel.spans.back().flagOnly = true;
    }
}
} // namespace

plot::Span WaveformWindow::spanOf (SampleRange range, const char* name, plot::Ink ink) const
{
    return { name, ink, timeOf (static_cast<double> (range.start) - 0.5),
             timeOf (static_cast<double> (range.end) - 0.5) };
}

plot::Panel WaveformWindow::panel (int channel, int columns) const
{
    plot::Panel result;
    result.x = { "", timeOf (static_cast<double> (shown.start)), timeOf (static_cast<double> (shown.end)) };
    if (shown.length() > 6 * columns)
    {
        addColumns (result, *this, channel, columns);
    }
    else
    {
        const auto visible = history.kept().within ({ shown.start, shown.end + 1 });
        plot::addWaveform (result, history.samples (channel, visible),
                           { timeOf (static_cast<double> (visible.start)), unitsPerSample },
                           3 * shown.length() < columns);
    }
    addRepairs (result, *this, channel, columns);
    return result;
}

std::vector<TimeRange> timeRangesOf (const History& history, SampleRange positions, double sampleRateHz)
{
    std::vector<TimeRange> ranges;
    for (const auto& stretch : history.stretches())
        if (const auto part = positions.within (stretch.positions); stretch.onTimeline && ! part.isEmpty())
            ranges.push_back ({ static_cast<double> (part.start + stretch.toTimeline) / sampleRateHz,
                                static_cast<double> (part.end + stretch.toTimeline) / sampleRateHz });
    return merged (std::move (ranges));
}

std::vector<SampleRange> positionsOf (const History& history, const std::vector<TimeRange>& times, double sampleRateHz)
{
    std::vector<SampleRange> positions;
    for (const auto range : inSamples (times, sampleRateHz))
    {
        for (const auto& stretch : history.stretches())
        {
            const auto part =
                stretch.positions.within ({ range.start - stretch.toTimeline, range.end - stretch.toTimeline });
            if (stretch.onTimeline && ! part.isEmpty())
                positions.push_back (part);
        }
    }
    return positions;
}
} // namespace sincere
