#pragma once

#include "Editor/Display/History.h"
#include "State/Session.h"

namespace sincere
{
/// The part of the history that the waveform shows, as panels whose horizontal axis is time.
struct WaveformWindow
{
    const History& history;
    double sampleRateHz;
    SampleRange shown;

    /// The position at which the axis reads zero, and the length of a sample in the axis's unit.
    std::int64_t origin;
    double unitsPerSample;

    double timeOf (double position) const noexcept
    {
        return (position - static_cast<double> (origin)) * unitsPerSample;
    }

    /// One channel's waveform, with flags on every channel's repairs. Zoomed out, it has no more than `columns` points.
    plot::Panel panel (int channel, int columns) const;

    /// From half a sample before the range to half a sample short of its end.
    plot::Span spanOf (SampleRange, const char* name, plot::Ink) const;
};

/// The parts of the timeline that these positions hold. Where the clock ran free there are none.
std::vector<TimeRange> timeRangesOf (const History&, SampleRange positions, double sampleRateHz);

/// Every place in the history where these parts of the timeline were played.
std::vector<SampleRange> positionsOf (const History&, const std::vector<TimeRange>&, double sampleRateHz);
} // namespace sincere
