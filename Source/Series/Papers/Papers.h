#pragma once

#include "Series/SeriesOutputs.h"

#include <iosfwd>

namespace sincere::series
{
struct PapersJob
{
    std::filesystem::path dataFolder, figureFolder; ///< No figures are drawn without a folder.
    std::string only;                               ///< One experiment's name, or empty for all.
    std::optional<int> runs;
    bool mayReplace = false;
    ChartWriter writeChart;
};

std::vector<std::string> experimentNames();

/// Prints a Markdown table of our results beside the papers'.
void runPapers (const PapersJob&, std::ostream&);
} // namespace sincere::series
