#pragma once

#include "Plots/Chart.h"

#include <limits>
#include <span>

namespace sincere::plot
{
/// One sample of one channel: what came in, and the posterior of what goes out. The input may be not a number.
struct WaveSample
{
    float input = 0.0f, output = 0.0f, standardDeviation = 0.0f;

    /// Half the width of the 95% band.
    float margin() const noexcept { return 1.96f * standardDeviation; }
};

/// The extremes of a stretch of samples: one column of a waveform that is zoomed out.
struct WaveColumn
{
    struct Extremes
    {
        float low = std::numeric_limits<float>::infinity(), high = -std::numeric_limits<float>::infinity();

        /// What is not a number is left out.
        void include (float least, float most) noexcept
        {
            low = least < low ? least : low;
            high = most > high ? most : high;
        }
    };

    Extremes input, output, band;

    void include (const WaveSample&) noexcept;
    void include (const WaveColumn&) noexcept;
};

/// Where a run of samples or columns lies on a panel's horizontal axis.
struct Spacing
{
    double first = 0.0, step = 1.0;
};

/// Each adds the input, the output and the output's 95% band to a panel.
void addWaveform (Panel&, std::span<const WaveColumn>, Spacing);
void addWaveform (Panel&, std::span<const WaveSample>, Spacing, bool withPoints);
} // namespace sincere::plot
