#include "Plots/CalendarTicks.h"

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace sincere::plot
{
namespace
{
constexpr double secondsInHour = 3600.0, secondsInDay = 24.0 * secondsInHour, secondsInMonth = 30.436875 * secondsInDay;

std::chrono::year_month_day calendarDayOf (double seconds)
{
    return std::chrono::sys_days (std::chrono::days (static_cast<int> (std::floor (seconds / secondsInDay))));
}

/// The first letters of "2024-03-25 06:30:00".
std::string calendarText (double seconds, std::size_t letters)
{
    const auto day = calendarDayOf (seconds);
    const auto second = static_cast<int> (seconds - std::floor (seconds / secondsInDay) * secondsInDay);
    std::array<char, 64> text {};
    std::snprintf (text.data(), text.size(), "%04d-%02u-%02u %02d:%02d:%02d", static_cast<int> (day.year()),
                   static_cast<unsigned> (day.month()), static_cast<unsigned> (day.day()), second / 3600,
                   second / 60 % 60, second % 60);
    return { text.data(), letters };
}

std::vector<Tick> monthTicks (const Scale& scale, double leastMonths)
{
    auto months = 0;
    for (const auto round : { 1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 60000 })
        months = months < leastMonths ? round : months;

    std::vector<Tick> ticks;
    for (auto month = static_cast<int> (calendarDayOf (scale.minimum).year()) * 12 / months * months;; month += months)
    {
        const std::chrono::sys_days day (std::chrono::year (month / 12) / (month % 12 + 1) / 1);
        const auto seconds = static_cast<double> (day.time_since_epoch().count()) * secondsInDay;
        if (seconds > scale.maximum)
            return ticks;
        if (seconds >= scale.minimum)
            ticks.push_back ({ seconds, calendarText (seconds, months < 12 ? 7 : 4) });
    }
}
} // namespace

std::vector<Tick> calendarTicks (const Scale& scale, int labels)
{
    constexpr auto hour = secondsInHour, day = secondsInDay, firstMonday = 4.0 * day;
    const auto least = (scale.maximum - scale.minimum) / labels;
    for (const auto step :
         { 1.0,  2.0,        5.0,        15.0,       30.0,        60.0, 120.0,     300.0,     900.0,     1800.0,
           hour, 2.0 * hour, 3.0 * hour, 6.0 * hour, 12.0 * hour, day,  2.0 * day, 4.0 * day, 7.0 * day, 14.0 * day })
    {
        if (step < least)
            continue;

        std::vector<Tick> ticks;
        const auto first = firstMonday + std::ceil ((scale.minimum - firstMonday) / step) * step;
        for (int index = 0; first + index * step <= scale.maximum; ++index)
            ticks.push_back ({ first + index * step, calendarText (first + index * step, step < 60.0  ? 19
                                                                                         : step < day ? 16
                                                                                                      : 10) });
        return ticks;
    }
    return monthTicks (scale, least / secondsInMonth);
}
} // namespace sincere::plot
