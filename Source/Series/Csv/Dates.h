#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace sincere::series
{
inline constexpr double secondsPerDay = 86400.0;

/// The ways of writing a date that are recognised without --date-format, as strptime formats.
const std::vector<std::string>& knownDateFormats();

/// Reads dates in one format, each with or without a time of day and an offset from UTC.
class DateParser
{
public:
    explicit DateParser (const std::string& dateFormat);

    /// Seconds since 1970. A time with no offset counts as UTC.
    std::optional<double> operator() (std::string_view cell);

private:
    std::optional<double> parseAs (const std::string& format, std::string_view cell);

    std::vector<std::string> formats; ///< The last that worked comes first.
    std::istringstream stream;
};

/// Whether any known format fits.
bool looksLikeDate (std::string_view cell);

struct MonthAndDay
{
    int month = 0; ///< Counted from January of the year 0.
    int day = 1;   ///< One that the month lacks stands for its last.
    double secondOfDay = 0.0;
};

MonthAndDay monthAndDayOf (double secondsSince1970);
double dateOf (const MonthAndDay&);

/// ISO 8601, to the microsecond where that is needed.
std::string dateText (double secondsSince1970, bool withTimeOfDay);
} // namespace sincere::series
