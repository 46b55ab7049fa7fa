#include "Series/Csv/Dates.h"

#include <algorithm>
#include <cmath>

// GCC sees seconds that the library reads only after a successful parse.
#if defined(__GNUC__) && ! defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <date/date.h>
#pragma GCC diagnostic pop
#else
#include <date/date.h>
#endif

namespace sincere::series
{
const std::vector<std::string>& knownDateFormats()
{
    static const std::vector<std::string> formats { "%Y-%m-%d",  "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y",
                                                    "%m/%d/%Y",  "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y",
                                                    "%b %d, %Y", "%b %d %Y", "%d.%m.%y", "%d/%m/%y", "%m/%d/%y",
                                                    "%d-%b-%y",  "%Y-%m",    "%Y/%m",    "%m/%Y",    "%b %Y" };
    return formats;
}

DateParser::DateParser (const std::string& dateFormat) : formats { dateFormat }
{
    for (const auto* clock : { " %H:%M:%S", "T%H:%M:%S", " %H:%M", "T%H:%M", " %I:%M:%S %p", " %I:%M %p" })
        for (const auto* zone : { "", "Z", " UTC", " %Ez", " %z" })
            formats.push_back (dateFormat + clock + zone);
    stream.imbue (std::locale::classic());
}

std::optional<double> DateParser::operator() (std::string_view cell)
{
    for (auto format = formats.begin(); format != formats.end(); ++format)
        if (const auto seconds = parseAs (*format, cell))
        {
            std::iter_swap (formats.begin(), format);
            return seconds;
        }
    return {};
}

std::optional<double> DateParser::parseAs (const std::string& format, std::string_view cell)
{
    // The mark at the end shows that the whole cell was read.
    stream.clear();
    stream.str (std::string (cell) + '|');
    date::fields<std::chrono::nanoseconds> fields;
    std::chrono::minutes offset {};
    date::from_stream (stream, format.c_str(), fields, static_cast<std::string*> (nullptr), &offset);
    if (stream.fail() || stream.get() != '|')
        return {};

    const bool namesDay = format.find_first_of ("dejFD") != std::string::npos;
    const auto day = namesDay ? fields.ymd : fields.ymd.year() / fields.ymd.month() / 1;
    if (! day.ok() || day.year() < date::year (1000) || ! fields.tod.in_conventional_range())
        return {};

    using Seconds = std::chrono::duration<double>;
    return (Seconds (date::sys_days (day).time_since_epoch()) + Seconds (fields.tod.to_duration() - offset)).count();
}

bool looksLikeDate (std::string_view cell)
{
    if (cell.size() < 6 || cell.size() > 48 || cell.find_first_of ("0123456789") == std::string_view::npos)
        return false;

    thread_local std::vector<DateParser> parsers (knownDateFormats().begin(), knownDateFormats().end());
    return std::any_of (parsers.begin(), parsers.end(), [&] (DateParser& parse) { return parse (cell).has_value(); });
}

MonthAndDay monthAndDayOf (double secondsSince1970)
{
    const double days = std::floor (secondsSince1970 / secondsPerDay);
    const date::year_month_day day { date::sys_days (date::days (static_cast<int> (days))) };
    return { 12 * static_cast<int> (day.year()) + static_cast<int> (static_cast<unsigned> (day.month())) - 1,
             static_cast<int> (static_cast<unsigned> (day.day())), secondsSince1970 - days * secondsPerDay };
}

double dateOf (const MonthAndDay& wanted)
{
    const auto month = date::year (wanted.month / 12) / (wanted.month % 12 + 1);
    const date::sys_days day =
        month / std::min (date::day (static_cast<unsigned> (wanted.day)), (month / date::last).day());
    return day.time_since_epoch().count() * secondsPerDay + wanted.secondOfDay;
}

std::string dateText (double secondsSince1970, bool withTimeOfDay)
{
    const date::sys_time<std::chrono::microseconds> time (
        std::chrono::microseconds (std::llround (secondsSince1970 * 1.0e6)));
    auto text = date::format (std::locale::classic(), withTimeOfDay ? "%FT%T" : "%F", time);
    for (const std::string_view zeros : { "000", ".000" })
        if (text.ends_with (zeros))
            text.resize (text.size() - zeros.size());
    return text;
}
} // namespace sincere::series
