#pragma once

#include "Series/Csv/Grid.h"

#include <optional>

namespace sincere::series
{
/// What the user may say about a file that is ambiguous without it.
struct TextFormat
{
    std::optional<char> decimalMark;
    std::string dateFormat;
};

/// The table in a CSV file, without its titles, comments and empty rows. Every fault is a FileError with its line.
class Table
{
public:
    enum class Kind
    {
        text,
        numbers,
        dates
    };

    struct Column
    {
        Kind kind = Kind::text;
        std::vector<std::string> headings; ///< From each row of the header.
    };

    Table (std::filesystem::path, TextFormat);

    const std::vector<Column>& columns() const { return layout; }
    std::string nameOf (size_t column) const;

    /// By heading, in any case, or by position from 1.
    size_t find (const std::string& nameOrPosition) const;

    /// One value for each row, NaN where it is missing. Dates are in seconds since 1970.
    std::vector<double> read (size_t column) const;

    /// For when the position of a row is its time: an empty line between values could then mean two things.
    void keepEmptyRows();

    [[noreturn]] void fail (const std::string& cause) const;
    [[noreturn]] void failAt (size_t tableRow, const std::string& cause) const;

private:
    void classifyColumns();
    size_t findFirstRow() const;
    void readHeader (size_t firstRow);
    void checkWidths() const;
    bool isComment (size_t gridRow) const;
    char decimalMarkFor (size_t column) const;
    std::vector<double> readNumbers (size_t column) const;
    std::vector<double> readDates (size_t column) const;
    std::string_view cell (size_t tableRow, size_t column) const { return grid.cell (rows[tableRow], column); }

    std::filesystem::path path;
    TextFormat format;
    Grid grid;
    std::vector<Column> layout;
    std::vector<size_t> rows;
    size_t headerWidth = 0;
};
} // namespace sincere::series
