#pragma once

#include "Plots/Scale.h"

namespace sincere::plot
{
/// For a scale in seconds since 1970: whole years, months, days or parts of a day, as ISO 8601 in UTC.
std::vector<Tick> calendarTicks (const Scale&, int labels);
} // namespace sincere::plot
