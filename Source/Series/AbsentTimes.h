#pragma once

#include "Series/SeriesReader.h"

namespace sincere::series
{
/// The times that an evenly spaced series skips, in rising order. The spacing may jitter, and may be whole months.
/// Empty if there is no such spacing, or if over ten million are absent.
std::optional<std::vector<double>> absentTimesIn (const Series&);
} // namespace sincere::series
