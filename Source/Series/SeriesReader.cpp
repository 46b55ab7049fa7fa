#include "Series/SeriesReader.h"

#include "Files/Text.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sincere::series
{
namespace
{
using Columns = std::vector<size_t>;

template <typename Predicate>
Columns columnsWhere (const Table& table, Predicate predicate)
{
    Columns found;
    for (size_t column = 0; column < table.columns().size(); ++column)
        if (table.columns()[column].kind != Table::Kind::text && predicate (column))
            found.push_back (column);
    return found;
}

bool holdsDates (const Table& table, size_t column)
{
    return table.columns()[column].kind == Table::Kind::dates;
}

/// A unit in brackets does not count: "Rain (mm/day)" is not named by "day".
bool isNamedBy (const Table& table, size_t column, std::string_view words)
{
    for (const auto& heading : table.columns()[column].headings)
    {
        std::string word (1, ' ');
        for (const char letter : upperCased (heading.substr (0, heading.find_first_of ("([/"))) + ' ')
        {
            if (letter >= 'A' && letter <= 'Z')
                word += letter;
            else if (word.size() > 1 && words.find (word + ' ') != std::string_view::npos)
                return true;
            else
                word.resize (1);
        }
    }
    return false;
}

/// Whether two columns are one clock in different units, like a date and a decimal year.
bool runTogether (const std::vector<double>& a, const std::vector<double>& b)
{
    double count = 0.0, meanA = 0.0, meanB = 0.0, aa = 0.0, bb = 0.0, ab = 0.0;
    for (size_t i = 0; i < a.size(); ++i)
        if (! std::isnan (a[i] + b[i]))
        {
            const double fromA = a[i] - meanA, fromB = b[i] - meanB;
            meanA += fromA / ++count;
            meanB += fromB / count;
            aa += fromA * (a[i] - meanA);
            bb += fromB * (b[i] - meanB);
            ab += fromA * (b[i] - meanB);
        }

    // To within a fifth of the average step between rows.
    return ab > 0.0 && 1.0 - ab * ab / (aa * bb) < std::max (1.0e-12, 0.5 / (count * count));
}

[[noreturn]] void askForColumn (const Table& table, const Columns& candidates, const std::string& role)
{
    std::string names;
    for (const auto column : candidates)
        appendToList (names, table.nameOf (column));
    table.fail ("the " + role + " could be in any of " + names + "; choose with --" + role);
}

Columns timeLikeColumns (const Table& table)
{
    constexpr std::string_view words = " TIME TIMES T DATE DATETIME TIMESTAMP YEAR YEARS MONTH MONTHS WEEK DAY DAYS "
                                       "HOUR HOURS MINUTE MINUTES SECOND SECONDS SEC JD MJD HJD BJD ";
    return columnsWhere (table, [&] (size_t column)
                         { return holdsDates (table, column) || isNamedBy (table, column, words); });
}

/// Row numbers as written by pandas or R, under an empty heading.
bool isRowLabel (const Table& table, size_t column)
{
    const auto& columns = table.columns();
    return column == 0 && columns.size() > 2 && columns[0].headings.empty() && ! columns[1].headings.empty();
}

size_t findTimeColumn (const Table& table, std::optional<size_t> valueColumn, std::optional<size_t> errorColumn = {})
{
    auto candidates = timeLikeColumns (table);
    std::erase (candidates, valueColumn);
    std::erase (candidates, errorColumn);
    if (candidates.empty())
    {
        candidates =
            columnsWhere (table, [&] (size_t column)
                          { return column != valueColumn && column != errorColumn && ! isRowLabel (table, column); });
        if (candidates.empty())
            table.fail ("there is no column of times; give the spacing with --step");
        return candidates[0];
    }

    // Numbers are preferred to dates because they say what the unit of time is.
    const auto numbers = std::stable_partition (candidates.begin(), candidates.end(),
                                                [&] (size_t c) { return ! holdsDates (table, c); });
    const bool agree =
        std::all_of (candidates.begin() + 1, candidates.end(),
                     [&] (size_t other) { return runTogether (table.read (candidates[0]), table.read (other)); });
    if (! agree || numbers - candidates.begin() > 1)
        askForColumn (table, candidates, "time");
    return candidates[0];
}

Columns numbersBeside (const Table& table, std::optional<size_t> timeColumn)
{
    return columnsWhere (
        table, [&] (size_t column)
        { return column != timeColumn && ! holdsDates (table, column) && ! isRowLabel (table, column); });
}

/// Among more than two columns it could belong to another value than the one that is read.
std::optional<size_t> findErrorColumn (const Table& table, std::optional<size_t> timeColumn)
{
    constexpr std::string_view words = " ERROR ERR YERR MAGERR FLUXERR STDERR SIGMA STD STDEV STDDEV UNC UNCERTAINTY ";
    auto columns = numbersBeside (table, timeColumn);
    for (const auto column : timeLikeColumns (table))
        std::erase (columns, column);
    if (columns.size() != 2)
        return std::nullopt;
    std::erase_if (columns, [&] (size_t column) { return ! isNamedBy (table, column, words); });
    return columns.size() == 1 ? std::optional (columns[0]) : std::nullopt;
}

size_t findValueColumn (const Table& table, std::optional<size_t> timeColumn, std::optional<size_t> errorColumn)
{
    auto candidates = numbersBeside (table, timeColumn);
    std::erase (candidates, errorColumn);

    // With no numbers anywhere, reading the last column says which cell is not one.
    if (const auto last = table.columns().size() - 1;
        candidates.empty() && table.columns()[last].kind == Table::Kind::text)
        table.read (last);
    if (candidates.empty())
        table.fail (timeColumn ? "there is no column of values beside " + table.nameOf (*timeColumn)
                                     + "; if that holds the values, give their spacing with --step"
                               : "there is no column of numbers");

    for (const auto column : timeLikeColumns (table))
        if (candidates.size() > 1)
            std::erase (candidates, column);

    const auto named = columnsWhere (
        table, [&] (size_t column)
        { return column != timeColumn && column != errorColumn && isNamedBy (table, column, " VALUE VALUES "); });
    if (candidates.size() > 1 && named.size() != 1)
        askForColumn (table, candidates, "value");
    return candidates.size() > 1 ? named[0] : candidates[0];
}

/// A date beside a time of day would silently put all of a day's readings at midnight.
void refuseSeparateClock (const Table& table)
{
    for (size_t column = 0; column < table.columns().size(); ++column)
        if (table.columns()[column].kind == Table::Kind::text && isNamedBy (table, column, " TIME "))
            table.fail (
                table.nameOf (column)
                + " holds neither numbers nor whole dates; join it to the date, or choose a column with --time");
}

/// As numbers, 20240131 and 20240201 would be 70 days apart. Empty unless every number is such a date.
std::vector<double> asCompactDates (const std::vector<double>& numbers)
{
    DateParser parse ("%Y%m%d");
    std::vector<double> seconds;
    for (const double number : numbers)
        if (std::isnan (number))
            seconds.push_back (number);
        else if (const auto date = number > 1.6e7 && number < 2.3e7 ? parse (numberText (number)) : std::nullopt)
            seconds.push_back (*date);
        else
            return {};
    return seconds;
}

void readTimeColumn (Series& series, const Table& table, size_t column)
{
    series.times = table.read (column);
    series.timeName = table.nameOf (column);
    series.hasDates = holdsDates (table, column);
    if (auto dates = series.hasDates ? std::vector<double>() : asCompactDates (series.times); ! dates.empty())
    {
        series.times = std::move (dates);
        series.hasDates = true;
    }
}

/// With --step a row's position is its time, which the file's own times would contradict. Evenly spaced numbers only
/// get another unit, and a time in several columns of numbers, such as year and month, can be read in no other way.
void refuseStepBesideTimes (const Table& table, size_t valueColumn)
{
    auto columns = timeLikeColumns (table);
    std::erase (columns, valueColumn);
    for (const auto column : columns)
    {
        Series own;
        if (! holdsDates (table, column))
            readTimeColumn (own, table, column);

        std::vector<double> positions (own.times.size());
        std::iota (positions.begin(), positions.end(), 0.0);
        if (holdsDates (table, column) || own.hasDates || (columns.size() == 1 && ! runTogether (own.times, positions)))
            table.fail ("--step is for values with no times, and " + table.nameOf (column)
                        + " holds times; leave it out, or give --at START:END:STEP for evenly spaced output");
    }
}

void readErrorColumn (Series& series, const Table& table, size_t column)
{
    series.errors = table.read (column);
    series.errorName = table.nameOf (column);
    for (size_t i = 0; i < series.errors.size(); ++i)
        if (const double error = series.errors[i];
            ! std::isnan (series.values[i]) && ! (error > 1.0e-50 && error < 1.0e50))
            table.failAt (i, "the value needs an error above 0 in " + series.errorName
                                 + "; to leave the errors out, give --value without --error");
}

void dropRowsWithoutTime (Series& series, const Table& table)
{
    size_t kept = 0;
    for (size_t i = 0; i < series.times.size(); ++i)
        if (! std::isnan (series.times[i]))
        {
            series.times[kept] = series.times[i];
            if (! series.errors.empty())
                series.errors[kept] = series.errors[i];
            series.values[kept++] = series.values[i];
        }
        else if (! std::isnan (series.values[i]))
        {
            table.failAt (i, "the value has no time in " + series.timeName);
        }
    series.times.resize (kept);
    series.values.resize (kept);
    series.errors.resize (std::min (kept, series.errors.size()));
}
} // namespace

size_t Series::valueCount() const
{
    return static_cast<size_t> (std::ranges::count_if (values, [] (double value) { return ! std::isnan (value); }));
}

Series readSeries (const std::filesystem::path& path, const ReadOptions& options)
{
    Table table (path, options.format);
    std::optional<size_t> timeColumn, valueColumn, errorColumn;
    if (! options.valueColumn.empty())
        valueColumn = table.find (options.valueColumn);
    if (! options.errorColumn.empty())
        errorColumn = table.find (options.errorColumn);

    if (options.step)
        table.keepEmptyRows();
    else if (options.timeColumn.empty())
        refuseSeparateClock (table);
    if (! options.step)
        timeColumn = options.timeColumn.empty() ? findTimeColumn (table, valueColumn, errorColumn)
                                                : table.find (options.timeColumn);
    if (! valueColumn && ! errorColumn)
        errorColumn = findErrorColumn (table, timeColumn);
    if (! valueColumn)
        valueColumn = findValueColumn (table, timeColumn, errorColumn);
    if (errorColumn && (errorColumn == timeColumn || errorColumn == valueColumn || holdsDates (table, *errorColumn)))
        table.fail (table.nameOf (*errorColumn) + " holds the times or the values, not their errors");
    if (valueColumn == timeColumn || holdsDates (table, *valueColumn))
        table.fail (table.nameOf (*valueColumn) + " holds times, not values");
    if (options.step)
        refuseStepBesideTimes (table, *valueColumn);

    Series series { .values = table.read (*valueColumn), .timeName = "time", .valueName = table.nameOf (*valueColumn) };
    if (timeColumn)
        readTimeColumn (series, table, *timeColumn);
    for (size_t i = 0; i < series.values.size() && options.step; ++i)
        series.times.push_back (*parseNumber (numberText (*options.step * static_cast<double> (i), 15)));

    if (errorColumn)
        readErrorColumn (series, table, *errorColumn);
    dropRowsWithoutTime (series, table);
    if (series.valueCount() == 0)
        table.fail ("every value in " + series.valueName + " is missing");
    return series;
}

Series readTimes (const std::filesystem::path& path, const ReadOptions& options)
{
    const Table table (path, options.format);
    const auto named = columnsWhere (table, [&] (size_t column)
                                     { return upperCased (table.nameOf (column)) == upperCased (options.timeColumn); });

    Series series;
    readTimeColumn (series, table, named.empty() ? findTimeColumn (table, {}) : named[0]);
    std::erase_if (series.times, [] (double time) { return std::isnan (time); });
    return series;
}
} // namespace sincere::series
