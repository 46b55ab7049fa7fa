#include "Files/Labels/Columns.h"

#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr auto none = std::string_view::npos;

/// The letters of each name, in capitals, less "time": "Start time (ms)" and "start_ms" are both STARTMS.
std::vector<std::string> columnNames (std::string_view heading, char separator)
{
    std::vector<std::string> names;
    for (const auto cell : cellsOf (heading, separator))
    {
        auto name = upperCased (cell);
        std::erase_if (name, [] (char letter) { return letter < 'A' || letter > 'Z'; });
        if (const auto word = name.find ("TIME"); word != none)
            name.erase (word, 4);

        const auto isUnit = cell.starts_with ('(') || cell.starts_with ('[') || name.empty();
        if (separator == ' ' && isUnit && ! names.empty())
            names.back() += name;
        else
            names.push_back (name);
    }
    return names;
}

/// What follows the stem that a name starts with, if that is a unit.
std::optional<std::string_view> unitAfter (std::string_view name, std::initializer_list<std::string_view> stems)
{
    for (const auto stem : stems)
        if (const auto unit = name.substr (std::min (stem.size(), name.size()));
            name.starts_with (stem)
            && (TimeFormat::named (unit, 1.0)
                || isAnyOf (unit, { "FRAME", "FRAMES", "BEAT", "BEATS", "BAR", "BARS", "MIN", "MINUTES", "US", "TC" })))
            return unit;
    return std::nullopt;
}

/// In any format, whether or not it can be read.
bool looksLikeTime (std::string_view cell)
{
    return secondsFromText (cell) || (! cell.empty() && cell.find_first_not_of ("0123456789.,:;") == none);
}

std::string_view cellAt (const std::vector<std::string_view>& cells, std::size_t column)
{
    return column < cells.size() ? cells[column] : std::string_view {};
}

std::invalid_argument unreadable (std::string_view what, std::string_view cell)
{
    constexpr std::size_t longestQuote = 40;
    return std::invalid_argument (textOf ("has '", cell.substr (0, longestQuote), "' for its ", what,
                                          ", which is no time that can be read for certain; export the markers in"
                                          " seconds, or minutes and seconds"));
}
} // namespace

std::vector<std::string_view> cellsOf (std::string_view line, char separator)
{
    const auto separators = separator == ' ' ? std::string_view (" \t") : std::string_view (&separator, 1);
    std::vector<std::string_view> cells;
    while (! (line = trimmed (line, separator == ' ' ? " \t" : " ")).empty())
    {
        // A quote inside quotes is doubled.
        std::size_t afterQuotes = 0;
        while (line.substr (afterQuotes).starts_with ('"') && line.find ('"', afterQuotes + 1) != none)
            afterQuotes = line.find ('"', afterQuotes + 1) + 1;
        const auto cell = line.substr (0, line.find_first_of (separators, afterQuotes));
        line.remove_prefix (std::min (cell.size() + 1, line.size()));
        cells.push_back (trimmed (cell, " \t\""));
    }
    return cells;
}

std::optional<Columns> Columns::namedIn (std::string_view heading, double sampleRateHz)
{
    for (const auto separator : { '\t', ';', ',', ' ' })
    {
        const auto cells = cellsOf (heading, separator);
        const auto isComment = separator == ' ' && heading.starts_with ('#');
        if (std::any_of (cells.begin(), cells.end(), looksLikeTime) || isComment)
            return std::nullopt;

        Columns columns;
        columns.separator = separator;
        columns.sampleRateHz = sampleRateHz;
        columns.isFromReaper = cells.size() > 1 && cells[0] == "#" && cells[1] == "Name";
        if (cells.size() > 1 && columns.take (columnNames (heading, separator)))
            return columns;
    }
    return std::nullopt;
}

bool Columns::take (const std::vector<std::string>& names)
{
    std::string fault;
    bool statesOtherUnit = false, omitsUnit = false;
    const auto find = [&] (const char* what, std::initializer_list<std::string_view> stems)
    {
        std::optional<Time> found;
        for (std::size_t column = 0; column < names.size(); ++column)
            if (const auto unit = unitAfter (names[column], stems))
            {
                const auto format = TimeFormat::named (*unit, sampleRateHz);
                if (found)
                    fault = textOf ("names two columns for the ", what, "; keep one");
                else if (! format)
                    fault = textOf ("gives the ", what, " in a unit other than seconds, ms or samples");
                found = { column, format.value_or (TimeFormat {}) };
                statesOtherUnit = statesOtherUnit || found->format.kind != TimeFormat::Kind::seconds;
                omitsUnit = omitsUnit || unit->empty();
            }
        return found;
    };
    start = find ("start", { "START", "BEGIN", "ONSET", "FROM", "IN", "TMIN", "POSITION" });
    end = find ("end", { "END", "STOP", "OFFSET", "TO", "OUT", "TMAX" });
    duration = find ("duration", { "DURATION", "DUR", "LENGTH" });
    if (fault.empty() && statesOtherUnit && omitsUnit)
        fault = "gives a unit for only some of the times";
    width = names.size();
    if (const auto format = std::find (names.begin(), names.end(), "FORMAT"); format != names.end())
        formatColumn = static_cast<std::size_t> (format - names.begin());

    // Words between spaces are as likely to be a title, such as "From start to end".
    if (separator == ' ')
        return start && (end || duration) && fault.empty();
    if (! start && (end || duration) && ! (end && end->column == 1))
        fault = "names no column for the start; call it Start";
    if (start && ! end && ! duration)
        fault = "names no column for the end; call it End, or Duration";
    if (! fault.empty())
        throw std::invalid_argument (fault);
    return start.has_value();
}

/// A separator in a name that has no quotes, or a decimal comma between commas, moves the cells that follow it.
void Columns::refuseShiftedCells (const std::vector<std::string_view>& cells) const
{
    const auto surplus = cells.begin() + static_cast<std::ptrdiff_t> (std::min (width, cells.size()));
    if (std::all_of (surplus, cells.end(), [] (std::string_view cell) { return cell.empty(); }))
        return;

    std::size_t afterTimes = 0;
    for (const auto& time : { start, end, duration })
        afterTimes = std::max (afterTimes, time ? time->column + 1 : 0);
    const auto times = cells.begin() + static_cast<std::ptrdiff_t> (afterTimes);
    const auto mayBeCut = separator == ',' && secondsFromText (*times) && isWholeNumber (times[-1]);
    if (! std::all_of (cells.begin(), times, secondsFromText) || mayBeCut)
        throw std::invalid_argument ("has more cells than the heading; put quotes round any that holds a separator");
}

TimeRange Columns::rangeIn (std::string_view row) const
{
    const auto cells = cellsOf (row, separator);
    refuseShiftedCells (cells);

    const auto formatName = formatColumn ? cellAt (cells, *formatColumn) : "";
    const auto rowFormat = TimeFormat::named (formatName, sampleRateHz);
    if (! rowFormat)
        throw unreadable ("time format", formatName);

    const auto read = [&] (const char* what, const std::optional<Time>& time) -> std::optional<double>
    {
        const auto cell = time ? cellAt (cells, time->column) : "";
        if (! time || cell.empty())
            return std::nullopt;
        if (const auto seconds = (formatName.empty() ? time->format : *rowFormat).secondsIn (cell))
            return seconds;
        throw unreadable (what, cell);
    };
    const auto from = read ("start", start), to = read ("end", end), length = read ("duration", duration);
    if (! from)
        throw std::invalid_argument ("has no start");

    // Each of the three may have been rounded.
    constexpr double toleranceSeconds = 0.1;
    if (to && length && std::abs (*from + *length - *to) > toleranceSeconds)
        throw std::invalid_argument ("has an end and a duration that disagree");
    return { *from, to.value_or (*from + length.value_or (0.0)) };
}

bool Columns::governs (std::string_view row) const
{
    const auto isSecondsIn = [] (const std::optional<Time>& time, std::size_t column)
    { return time && time->column == column && time->format.kind == TimeFormat::Kind::seconds; };
    const auto cells = cellsOf (row, separator);
    return ! isSecondsIn (start, 0) || ! isSecondsIn (end, 1) || formatColumn
           || (secondsFromText (cellAt (cells, 0)) && (cellAt (cells, 1).empty() || secondsFromText (cells[1])));
}

bool Columns::findsStartIn (std::string_view row) const
{
    return start && looksLikeTime (cellAt (cellsOf (row, separator), start->column));
}

bool Columns::leavesUnitInDoubt (std::string_view row) const
{
    const auto cells = cellsOf (row, separator);
    const auto isBare = [&] (const std::optional<Time>& time)
    {
        return ! time
               || (time->format.kind == TimeFormat::Kind::seconds
                   && cellAt (cells, time->column).find_first_of (".,:") == none);
    };
    return isFromReaper && isBare (start) && isBare (end) && isBare (duration);
}
} // namespace sincere
