#pragma once

#include "Series/Csv/Table.h"

namespace sincere::series
{
struct ReadOptions
{
    std::string timeColumn, valueColumn; ///< Found from the file when empty.
    std::optional<double> step;          ///< For values with no time column.
    TextFormat format;

    /// Each value's standard deviation. Found from the file only if the values are too.
    std::string errorColumn;
};

/// In the file's order, with NaN for a missing value.
struct Series
{
    std::vector<double> times, values; ///< Dates are in seconds since 1970.
    std::string timeName, valueName;
    bool hasDates = false;

    /// Empty if the file has none. Above 0 wherever there is a value.
    std::vector<double> errors;
    std::string errorName;

    /// Those that are not missing.
    size_t valueCount() const;
};

/// Both throw FileError, which names the line.
Series readSeries (const std::filesystem::path&, const ReadOptions& = {});
Series readTimes (const std::filesystem::path&, const ReadOptions&);
} // namespace sincere::series
