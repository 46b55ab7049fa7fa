#include "Series/Csv/Table.h"

#include "Files/FileError.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sincere::series
{
namespace
{
Table::Kind kindOf (std::string_view cell, DateParser* givenFormat)
{
    if (givenFormat != nullptr && (*givenFormat) (cell))
        return Table::Kind::dates;
    return looksLikeNumber (cell) ? Table::Kind::numbers
           : looksLikeDate (cell) ? Table::Kind::dates
                                  : Table::Kind::text;
}

/// Short, and on one line.
std::string quotedCell (std::string_view cell)
{
    const auto shown = cell.substr (0, std::min<size_t> (40, cell.find ('\n')));
    return '"' + std::string (shown) + (shown.size() < cell.size() ? "...\"" : "\"");
}

std::optional<DateParser> parserFor (const TextFormat& format)
{
    return format.dateFormat.empty() ? std::nullopt : std::optional (DateParser (format.dateFormat));
}
} // namespace

Table::Table (std::filesystem::path file, TextFormat textFormat)
    : path (std::move (file)), format (std::move (textFormat)), grid (path, format.decimalMark == ',')
{
    for (size_t row = 0; row < grid.rowCount(); ++row)
        if (grid.widthOf (row) > 0 && ! isComment (row))
            rows.push_back (row);
    if (rows.empty())
        fail ("the file is empty");

    classifyColumns();
    const auto first = findFirstRow();
    rows.erase (rows.begin(), std::lower_bound (rows.begin(), rows.end(), first));
    readHeader (first);
    checkWidths();
}

bool Table::isComment (size_t gridRow) const
{
    // Not a spreadsheet's #N/A or #DIV/0!.
    const auto first = grid.cell (gridRow, 0);
    return first.starts_with ('#') && ! isMissing (first) && ! first.ends_with ('!');
}

/// By a vote among cells from the later rows, where there are no titles.
void Table::classifyColumns()
{
    const auto later = rows.size() / 2;
    std::vector<size_t> widths;
    for (auto i = later; i < rows.size(); ++i)
        widths.push_back (grid.widthOf (rows[i]));
    constexpr size_t mostColumns = 1000;
    layout.resize (std::min (mostColumns, *std::max_element (widths.begin(), widths.end())));

    auto given = parserFor (format);
    for (size_t column = 0; column < layout.size(); ++column)
    {
        std::array<int, 3> votes {};
        int voters = 0;
        for (auto i = rows.size(); i-- > 0 && voters < 15 && (i >= later || (voters == 0 && i > 0));)
            if (! isMissing (cell (i, column)))
            {
                ++votes[static_cast<size_t> (kindOf (cell (i, column), given ? &*given : nullptr))];
                ++voters;
            }

        if (votes[1] + votes[2] > 0 && votes[1] + votes[2] >= votes[0])
            layout[column].kind = votes[2] > votes[1] ? Kind::dates : Kind::numbers;
    }
}

size_t Table::findFirstRow() const
{
    auto given = parserFor (format);
    const auto countCells = [&] (size_t gridRow, bool fitting)
    {
        size_t count = 0;
        for (size_t column = 0; column < layout.size(); ++column)
            if (const auto text = grid.cell (gridRow, column); layout[column].kind != Kind::text && ! isMissing (text))
                count += (kindOf (text, given ? &*given : nullptr) == layout[column].kind) == fitting ? 1 : 0;
        return count;
    };

    // A title may be a lone number, such as a year; a header then follows it.
    const auto isClean = [&] (size_t row) { return countCells (row, true) > 0 && countCells (row, false) == 0; };
    const auto isHeader = [&] (size_t row) { return countCells (row, true) == 0 && countCells (row, false) > 1; };
    auto first = std::find_if (rows.begin(), rows.end(), isClean);
    if (first != rows.end() && first + 1 != rows.end() && grid.widthOf (*first) == 1 && isHeader (first[1]))
        first = std::find_if (first + 1, rows.end(), isClean);
    if (first == rows.end())
        fail ("no rows of numbers were found");

    // Rows just above that are partly data must be reported as faulty, not dropped as headings.
    const auto isAllMissing = [&] (size_t row)
    { return countCells (row, true) + countCells (row, false) == 0 && isMissing (grid.cell (row, 0)); };
    while (first != rows.begin() && first[-1] + 1 == *first
           && (countCells (first[-1], true) > 0 || isAllMissing (first[-1])))
        --first;
    return *first;
}

void Table::readHeader (size_t firstRow)
{
    auto row = firstRow;
    while (row > 0 && grid.widthOf (row - 1) == 0 && grid.isBlankLine (row - 1))
        --row;

    // Names, with perhaps a row of units below them or of groups above.
    for (int count = 0; count < 3 && row-- > 0; ++count)
    {
        const size_t skipped = grid.cell (row, 0) == "#" && grid.separator() == ' ' ? 1 : 0;
        const auto width = grid.widthOf (row) - skipped;
        if (width == 0 || (width == 1 && layout.size() > 1) || (count > 0 && isComment (row)))
            break;

        headerWidth = std::max (headerWidth, width);
        for (size_t column = 0; column < layout.size(); ++column)
        {
            auto heading = grid.cell (row, column + skipped);
            heading.remove_prefix (std::min (heading.size(), heading.find_first_not_of ("# ")));
            if (! heading.empty())
                layout[column].headings.emplace (layout[column].headings.begin(), heading);
        }
    }
}

/// A cell too many is most often a decimal comma that was taken for a separator.
void Table::checkWidths() const
{
    const auto expected = headerWidth > 0 ? headerWidth : layout.size();
    for (size_t i = 0; i < rows.size(); ++i)
        if (const auto width = grid.widthOf (rows[i]); width > expected)
            failAt (i, "there are " + std::to_string (width) + " cells where the table has " + std::to_string (expected)
                           + " columns; with decimal commas, separate cells by semicolons");
}

void Table::keepEmptyRows()
{
    auto first = rows.front();
    while (first > 0 && grid.widthOf (first - 1) == 0 && ! grid.isBlankLine (first - 1))
        --first;
    auto last = rows.back();
    while (layout.size() == 1 && last + 1 < grid.rowCount() && grid.widthOf (last + 1) == 0
           && ! grid.isBlankLine (last + 1))
        ++last;

    rows.clear();
    for (auto row = first; row <= last; ++row)
    {
        if (isComment (row) || (grid.isBlankLine (row) && layout.size() > 1))
            continue;
        rows.push_back (row);
        if (grid.isBlankLine (row))
            failAt (rows.size() - 1,
                    "it is empty, which could be a missing value or nothing; write NA there or delete it");
    }
}

std::string Table::nameOf (size_t column) const
{
    std::string name;
    for (const auto& heading : layout[column].headings)
        name += (name.empty() ? "" : " ") + heading;
    std::replace (name.begin(), name.end(), '\n', ' ');
    return name.empty() ? "column " + std::to_string (column + 1) : name;
}

size_t Table::find (const std::string& nameOrPosition) const
{
    const auto wanted = upperCased (nameOrPosition);
    std::vector<size_t> matches;
    std::string names;
    for (size_t column = 0; column < layout.size(); ++column)
    {
        auto headings = layout[column].headings;
        headings.push_back (nameOf (column));
        if (std::any_of (headings.begin(), headings.end(),
                         [&] (const auto& text) { return upperCased (text) == wanted; }))
            matches.push_back (column);
        appendToList (names, quotedCell (nameOf (column)));
    }

    if (matches.size() > 1)
        fail ("several columns are named " + quotedCell (nameOrPosition) + "; give a position instead, counted from 1");
    for (size_t column = 0; column < layout.size() && matches.empty(); ++column)
        if (wanted == std::to_string (column + 1))
            return column;
    if (matches.empty())
        fail ("no column with values is named " + quotedCell (nameOrPosition) + "; there are " + names);
    return matches[0];
}

std::vector<double> Table::read (size_t column) const
{
    return layout[column].kind == Kind::dates ? readDates (column) : readNumbers (column);
}

/// Settled by the first cell that can be read only one way, in this column or else in another.
char Table::decimalMarkFor (size_t column) const
{
    if (format.decimalMark)
        return *format.decimalMark;

    std::optional<size_t> doubtfulRow;
    for (size_t other = 0; other < layout.size() && (other == 0 || doubtfulRow); ++other)
    {
        const auto source = (column + other) % layout.size();
        for (size_t i = 0; i < rows.size() && layout[source].kind == Kind::numbers; ++i)
        {
            const auto withPoint = parseNumber (cell (i, source), '.'), withComma = parseNumber (cell (i, source), ',');
            if (withPoint.has_value() != withComma.has_value())
                return withPoint ? '.' : ',';

            // 1.234 is in doubt only where semicolons hint at decimal commas.
            const bool couldBeEither = grid.separator() == ';' || cell (i, source).find (',') != std::string_view::npos;
            if (other == 0 && withPoint != withComma && couldBeEither && ! doubtfulRow)
                doubtfulRow = i;
        }
    }

    if (doubtfulRow)
        failAt (*doubtfulRow,
                quotedCell (cell (*doubtfulRow, column))
                    + " could have a decimal mark or a thousands mark; give --decimal point or --decimal comma");
    return '.';
}

std::vector<double> Table::readNumbers (size_t column) const
{
    const char decimalMark = decimalMarkFor (column);
    std::vector<double> values (rows.size(), NAN);
    for (size_t i = 0; i < rows.size(); ++i)
        if (const auto text = cell (i, column); const auto number = parseNumber (text, decimalMark))
            values[i] = *number;
        else if (! isMissing (text))
            failAt (i, quotedCell (text) + " in " + nameOf (column)
                           + (looksLikeNumber (text) ? " has another decimal mark than the rest"
                                                     : " is not a finite number"));
    return values;
}

std::vector<double> Table::readDates (size_t column) const
{
    std::vector<double> chosen;
    std::string chosenFormat;
    size_t furthest = 0;
    for (const auto& candidate : format.dateFormat.empty() ? knownDateFormats() : std::vector { format.dateFormat })
    {
        DateParser parse (candidate);
        std::vector<double> seconds;
        for (size_t i = 0; i < rows.size() && seconds.size() == i; ++i)
            if (const auto time = isMissing (cell (i, column)) ? NAN : parse (cell (i, column)))
                seconds.push_back (*time);

        furthest = std::max (furthest, seconds.size());
        if (seconds.size() < rows.size())
            continue;

        for (size_t i = 0; i < chosen.size(); ++i)
            if (std::abs (chosen[i] - seconds[i]) > 0.0)
                failAt (i, quotedCell (cell (i, column)) + " could have its day or its month first; give --date-format "
                               + chosenFormat.append (" or ").append (candidate));
        chosen = std::move (seconds);
        chosenFormat = candidate;
    }

    if (chosen.empty())
        failAt (furthest,
                quotedCell (cell (furthest, column)) + " in " + nameOf (column) + " is not a date like the others");
    return chosen;
}

void Table::fail (const std::string& cause) const
{
    throw FileError (path, cause);
}

void Table::failAt (size_t tableRow, const std::string& cause) const
{
    fail ("line " + std::to_string (grid.lineOf (rows[tableRow])) + ": " + cause);
}
} // namespace sincere::series
