#pragma once

#include "Files/Paths.h"
#include "Plots/Chart.h"
#include "Series/SeriesJob.h"

namespace sincere::series
{
/// Empty in a build that cannot draw.
using ChartWriter = std::function<void (const plot::Chart&, const std::filesystem::path&)>;

struct SeriesOutputs
{
    std::filesystem::path table, report, plot; ///< The last two are optional, and the first two may be `-`.
    bool mayReplace = false;
    ChartWriter writeChart;

    bool usesStandardOutput() const { return isStandardStream (table) || isStandardStream (report); }
};

/// Runs the job and writes every output, or none. Returns a summary for the user.
std::string runSeriesToFiles (const SeriesJob&, const SeriesOutputs&);

std::string seriesReport (const SeriesJob&, const SeriesResult&);
plot::Chart seriesChart (const SeriesJob&, const SeriesResult&);
} // namespace sincere::series
