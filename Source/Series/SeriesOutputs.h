#pragma once

#include "Files/FileError.h"
#include "Plots/Chart.h"
#include "Series/SeriesJob.h"

#include <iostream>

namespace sincere::series
{
/// Empty in a build that cannot draw.
using ChartWriter = std::function<void (const plot::Chart&, const std::filesystem::path&)>;

struct SeriesOutputs
{
    std::filesystem::path table, report, plot; ///< The last two are optional.
    bool mayReplace = false;
    ChartWriter writeChart;

    /// Takes the table or the report if its name is "-".
    std::ostream* standardOutput = &std::cout;
    bool usesStandardOutput() const { return isStandardStream (table) || isStandardStream (report); }
};

/// Runs the job and writes every output, or none. Returns a summary for the user.
std::string runSeriesToFiles (const SeriesJob&, const SeriesOutputs&);

std::string seriesReport (const SeriesJob&, const SeriesResult&);
plot::Chart seriesChart (const SeriesJob&, const SeriesResult&);
} // namespace sincere::series
