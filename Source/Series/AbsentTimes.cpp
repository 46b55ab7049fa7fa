#include "Series/AbsentTimes.h"

#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <algorithm>
#include <cmath>

namespace sincere::series
{
namespace
{
constexpr double mostAbsentTimes = 1.0e7;

/// A logger's clock and the rounding of decimal years stay within this share of a step. Random times do so in two
/// cases of five.
constexpr double jitterInSteps = 0.2, leastShareInStep = 0.9;

/// The usual one among the shortest, so that neither a few extra readings nor many absences change it.
double usualStepOf (const std::vector<double>& times)
{
    std::vector<double> steps;
    for (size_t i = 1; i < times.size(); ++i)
        steps.push_back (times[i] - times[i - 1]);
    std::ranges::sort (steps);
    const auto shortStep = steps.begin() + std::ssize (steps) / 10;
    return shortStep[(std::ranges::lower_bound (steps, 1.5 * *shortStep) - shortStep) / 2];
}

/// Of distinct times in rising order.
std::optional<std::vector<double>> absentBetween (const std::vector<double>& times)
{
    const double step = usualStepOf (times);
    if ((times.back() - times.front()) / step > mostAbsentTimes + static_cast<double> (times.size()))
        return std::nullopt;

    const auto stepsBefore = [&] (size_t i) { return (times[i] - times[i - 1]) / step; };
    double inStep = 0.0;
    for (size_t i = 1; i < times.size(); ++i)
        inStep += std::abs (stepsBefore (i) - std::round (stepsBefore (i))) <= jitterInSteps ? 1.0 : 0.0;
    if (inStep < leastShareInStep * static_cast<double> (times.size() - 1))
        return std::nullopt;

    std::vector<double> absent;
    for (size_t i = 1; i < times.size(); ++i)
        for (long part = 1, parts = std::lround (stepsBefore (i)); part < parts; ++part)
            absent.push_back (
                std::lerp (times[i - 1], times[i], static_cast<double> (part) / static_cast<double> (parts)));
    return absent;
}

/// Empty unless all are at one time of day, on one day of the month or on its last.
std::optional<std::vector<double>> absentMonthsIn (const std::vector<double>& dates)
{
    constexpr int lastDay = 31;
    const auto first = monthAndDayOf (dates.front());
    for (const auto day : { first.day, lastDay })
    {
        std::vector<double> months;
        for (const double date : dates)
            if (const auto month = monthAndDayOf (date).month; dateOf ({ month, day, first.secondOfDay }) == date)
                months.push_back (month);
        if (months.size() < dates.size())
            continue;

        auto absent = absentBetween (months);
        for (size_t i = 0; absent && i < absent->size(); ++i)
            (*absent)[i] = dateOf ({ static_cast<int> (std::lround ((*absent)[i])), day, first.secondOfDay });
        return absent;
    }
    return std::nullopt;
}

/// The coarsest unit of the clock that all the dates are whole numbers of, in seconds.
double resolutionOf (const std::vector<double>& dates)
{
    for (const double unit : { secondsPerDay, 60.0, 1.0 })
        if (std::ranges::all_of (dates, [unit] (double date) { return std::fmod (date, unit) == 0.0; }))
            return unit;
    return 1.0e-6;
}
} // namespace

std::optional<std::vector<double>> absentTimesIn (const Series& series)
{
    auto times = series.times;
    std::ranges::sort (times);
    times.erase (std::unique (times.begin(), times.end()), times.end());
    if (times.size() < 2)
        return std::nullopt;
    if (auto months = series.hasDates ? absentMonthsIn (times) : std::nullopt)
        return months;

    // No finer than the times that are there, so that a date gains no time of day and 0.3 no seventeenth digit.
    auto absent = absentBetween (times);
    const double unit =
        series.hasDates ? resolutionOf (times) : std::pow (10.0, std::floor (std::log10 (usualStepOf (times))) - 6.0);
    for (size_t i = 0; absent && i < absent->size(); ++i)
    {
        const double rounded = std::round ((*absent)[i] / unit) * unit;
        (*absent)[i] = series.hasDates ? rounded : parseNumber (numberText (rounded, 15)).value_or (rounded);
    }
    return absent;
}
} // namespace sincere::series
