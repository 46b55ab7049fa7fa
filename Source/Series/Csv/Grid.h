#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sincere::series
{
/// A text file cut into cells, one row for each line that is not inside quotes.
class Grid
{
public:
    /// The separator is whichever gives the most numbers and dates of semicolon, tab and bar, or, if none of them cuts
    /// the lines into a table, also of comma and space. Throws FileError.
    Grid (const std::filesystem::path&, bool commaIsDecimalMark);

    size_t rowCount() const { return rows.size(); }
    size_t lineOf (size_t row) const { return rows[row].line; }
    char separator() const { return delimiter; }

    /// Up to the last cell that has any text.
    size_t widthOf (size_t row) const;

    /// No cell at all, not even an empty one in quotes.
    bool isBlankLine (size_t row) const { return rows[row].cellCount == 0; }

    /// Empty beyond the row's end.
    std::string_view cell (size_t row, size_t column) const;

private:
    Grid (std::string_view text, char separator);
    size_t countDataIn (size_t row) const;
    size_t countData() const;

    /// Whether most lines have several cells, with a number or a date among them.
    bool isTable() const;

    struct Row
    {
        size_t firstCell, cellCount, line;
    };

    char delimiter = ',';
    bool hasOpenQuote = false;
    std::string characters;
    std::vector<size_t> cellStarts { 0 };
    std::vector<Row> rows;
    Row current { 0, 0, 1 };
};

/// A number, with either decimal mark.
bool looksLikeNumber (std::string_view cell);
} // namespace sincere::series
