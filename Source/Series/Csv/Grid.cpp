#include "Series/Csv/Grid.h"

#include "Files/FileError.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <algorithm>
#include <csv.h>
#include <fstream>
#include <iostream>

namespace sincere::series
{
namespace
{
constexpr size_t largestFileBytes = size_t { 1 } << 30;

/// With every line ending in one line feed.
std::string readText (const std::filesystem::path& path)
{
    std::ifstream named;
    if (! isStandardStream (path))
    {
        if (std::filesystem::is_directory (path))
            throw FileError (path, "is a folder, not a CSV file");
        named.open (path, std::ios::binary);
    }
    auto& file = isStandardStream (path) ? std::cin : named;
    if (! file)
        throw FileError (path, systemCause());

    std::string text, chunk (1 << 16, '\0');
    for (char previous = 0; file.read (chunk.data(), std::ssize (chunk)) || file.gcount() > 0;)
    {
        const std::string_view bytes (chunk.data(), static_cast<size_t> (file.gcount()));
        if (bytes.find ('\0') != std::string_view::npos)
            throw FileError (path, "is binary or UTF-16; save it as CSV in UTF-8");
        if (text.size() > largestFileBytes)
            throw FileError (path, "is larger than the limit of 1 GB");

        for (const char byte : bytes)
        {
            if (byte != '\n' || previous != '\r')
                text += byte == '\r' ? '\n' : byte;
            previous = byte;
        }
    }

    if (const std::string_view byteOrderMark = "\xEF\xBB\xBF"; text.starts_with (byteOrderMark))
        text.erase (0, byteOrderMark.size());
    if (! text.ends_with ('\n'))
        text += '\n';
    return text;
}

/// Whole lines from the end, clear of any title.
std::string_view lastLines (std::string_view text)
{
    text = text.substr (0, text.find_last_of ("0123456789") + 1);
    constexpr size_t sampleBytes = 1024;
    const auto start = text.size() > sampleBytes ? text.rfind ('\n', text.size() - sampleBytes) : 0;
    return text.substr (start == std::string_view::npos ? text.size() - sampleBytes : start);
}
} // namespace

bool looksLikeNumber (std::string_view cell)
{
    return parseNumber (cell, '.') || parseNumber (cell, ',');
}

Grid::Grid (const std::filesystem::path& path, bool commaIsDecimalMark)
{
    const auto text = readText (path);
    size_t mostData = 0;
    bool isSettled = false;
    for (const char candidate : std::string_view (commaIsDecimalMark ? ";\t| " : ";\t|, "))
    {
        // Commas and spaces also occur inside numbers, and cutting there finds more numbers than there are.
        const bool cutsNumbers = candidate == ',' || candidate == ' ';
        if (cutsNumbers && isSettled)
            break;

        // A separator that never occurs leaves one column, which is right only if no other does as well.
        const auto sample = lastLines (text);
        const Grid trial (sample, candidate);
        const auto score = 2 * trial.countData() + (sample.find (candidate) != sample.npos ? 2 : 1);
        if (score > mostData)
            std::tie (mostData, delimiter) = std::pair (score, candidate);
        isSettled = isSettled || (! cutsNumbers && trial.isTable());
    }

    *this = Grid (text, delimiter);
    if (hasOpenQuote)
        throw FileError (path, "line " + std::to_string (rows.back().line) + ": a quote is never closed");
}

Grid::Grid (std::string_view text, char separator) : delimiter (separator)
{
    const auto onCell = [] (void* data, size_t size, void* self)
    {
        auto& grid = *static_cast<Grid*> (self);
        if (size == 0 && grid.delimiter == ' ')
            return;
        grid.characters.append (std::string_view (static_cast<const char*> (data), size));
        grid.cellStarts.push_back (grid.characters.size());
        ++grid.current.cellCount;
    };

    const auto onRowEnd = [] (int, void* self)
    {
        auto& grid = *static_cast<Grid*> (self);
        const auto rowText = std::string_view (grid.characters).substr (grid.cellStarts[grid.current.firstCell]);
        const auto lines = 1 + static_cast<size_t> (std::count (rowText.begin(), rowText.end(), '\n'));
        grid.rows.push_back (grid.current);
        grid.current = { grid.cellStarts.size() - 1, 0, grid.current.line + lines };
    };

    csv_parser parser {};
    csv_init (&parser, CSV_REPALL_NL);
    csv_set_delim (&parser, static_cast<unsigned char> (separator));
    csv_set_blk_size (&parser, 1 << 20);
    const bool parsedAll = csv_parse (&parser, text.data(), text.size(), onCell, onRowEnd, this) == text.size();

    hasOpenQuote = current.cellCount > 0 || parser.quoted != 0;
    csv_fini (&parser, onCell, onRowEnd, this);
    csv_free (&parser);
    if (! parsedAll)
        throw std::bad_alloc();
}

size_t Grid::countDataIn (size_t row) const
{
    size_t count = 0;
    for (size_t column = 0; column < rows[row].cellCount; ++column)
    {
        // Where spaces or apostrophes group the thousands, a comma after them is the decimal mark.
        const auto text = cell (row, column);
        if (delimiter == ',' && text.find_first_of (".,") == text.npos
            && text.find_first_not_of ("+-0123456789eE") != text.npos && looksLikeNumber (text)
            && column + 2 == rows[row].cellCount
            && cell (row, column + 1).find_first_not_of ("0123456789") == text.npos)
            return 0;
        count += looksLikeNumber (text) || looksLikeDate (text) ? 1 : 0;
    }
    return count;
}

size_t Grid::countData() const
{
    size_t count = 0;
    for (size_t row = 0; row < rowCount(); ++row)
        count += countDataIn (row);
    return count;
}

bool Grid::isTable() const
{
    size_t withText = 0, withCells = 0;
    for (size_t row = 0; row < rowCount(); ++row)
    {
        // A tab after a comma is only padding.
        withText += widthOf (row) > 0 ? 1 : 0;
        withCells += widthOf (row) > 1 && countDataIn (row) > 0 && ! cell (row, 0).ends_with (',') ? 1 : 0;
    }
    return 2 * withCells >= withText && withCells > 0;
}

size_t Grid::widthOf (size_t row) const
{
    auto width = rows[row].cellCount;
    while (width > 0 && cell (row, width - 1).empty())
        --width;
    return width;
}

std::string_view Grid::cell (size_t row, size_t column) const
{
    if (column >= rows[row].cellCount)
        return {};

    const auto index = rows[row].firstCell + column;
    return trimmed (std::string_view (characters).substr (cellStarts[index], cellStarts[index + 1] - cellStarts[index]),
                    " \t");
}
} // namespace sincere::series
