#include "Series/Csv/Grid.h"

#include "Files/FileError.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <algorithm>
#include <csv.h>
#include <fstream>

namespace sincere::series
{
namespace
{
constexpr size_t largestFileBytes = size_t { 1 } << 30;

/// With every line ending in one line feed.
std::string readText (const std::filesystem::path& path)
{
    if (std::filesystem::is_directory (path))
        throw FileError (path, "is a folder, not a CSV file");
    std::ifstream file (path, std::ios::binary);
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
    for (const char candidate : std::string_view (commaIsDecimalMark ? ";\t| " : ";\t,| "))
    {
        // A separator that never occurs leaves one column, which is right only if no other does as well.
        const auto sample = lastLines (text);
        const auto score = 2 * Grid (sample, candidate).countData() + (sample.find (candidate) != sample.npos ? 2 : 1);
        if (score > mostData)
            std::tie (mostData, delimiter) = std::pair (score, candidate);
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

size_t Grid::countData() const
{
    size_t count = 0;
    for (size_t row = 0; row < rowCount(); ++row)
        for (size_t column = 0; column < rows[row].cellCount; ++column)
            count += looksLikeNumber (cell (row, column)) || looksLikeDate (cell (row, column)) ? 1 : 0;
    return count;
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
    auto text = std::string_view (characters).substr (cellStarts[index], cellStarts[index + 1] - cellStarts[index]);
    text = text.substr (0, text.find_last_not_of (" \t") + 1);
    return text.substr (std::min (text.size(), text.find_first_not_of (" \t")));
}
} // namespace sincere::series
