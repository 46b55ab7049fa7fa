#pragma once

#include "Series/Csv/Table.h"

namespace sincere::series
{
struct ReadOptions
{
    std::string timeColumn, valueColumn; ///< Found from the file when empty.
    std::optional<double> step;          ///< For values with no time column.
    TextFormat format;
};

/// In the file's order, with NaN for a missing value.
struct Series
{
    std::vector<double> times, values; ///< Dates are in seconds since 1970.
    std::string timeName, valueName;
    bool hasDates = false;
};

/// Both throw FileError, which names the line.
Series readSeries (const std::filesystem::path&, const ReadOptions& = {});
Series readTimes (const std::filesystem::path&, const ReadOptions&);
} // namespace sincere::series
