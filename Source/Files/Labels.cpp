#include "Files/Labels.h"

#include "Files/InputFile.h"
#include "Files/Text.h"

#include <cmath>
#include <iomanip>

namespace sincere
{
namespace
{
constexpr std::uintmax_t maximumLabelBytes = 256 << 20;
constexpr double longestSeconds = 1e9;

std::string_view trimmed (std::string_view text, std::string_view padding)
{
    text.remove_prefix (std::min (text.find_first_not_of (padding), text.size()));
    return text.substr (0, text.find_last_not_of (padding) + 1);
}

/// Takes the next field off the front of a line. A separator inside quotes does not count.
std::string_view takeField (std::string_view& line, std::string_view separators)
{
    line = trimmed (line, " \t");
    const auto closingQuote = line.starts_with ('"') ? line.find ('"', 1) : 0;
    const auto field = line.substr (0, line.find_first_of (separators, closingQuote));
    line.remove_prefix (std::min (field.size() + 1, line.size()));
    return trimmed (field, " \"");
}

std::optional<TimeRange> timesIn (std::string_view line)
{
    // Commas come last, because they are more often decimal marks than separators.
    for (const std::string_view separators : { "\t", ";", " \t", "," })
    {
        auto rest = line;
        const auto start = secondsFromText (takeField (rest, separators));
        const auto end = secondsFromText (takeField (rest, separators));
        if (! start || ! end)
            continue;

        // "1,5,2,5" may be 1.5 to 2.5, or 1 to 5.
        const auto isAmbiguous = separators == "," && line.find_first_of (".\"") >= line.size() - rest.size()
                                 && secondsFromText (takeField (rest, separators));
        return isAmbiguous ? std::nullopt : std::optional<TimeRange> ({ *start, *end });
    }
    return std::nullopt;
}

/// A title or column names, as opposed to a label whose start is misspelt.
bool isHeading (std::string_view line)
{
    for (const std::string_view separators : { "\t;,", " " })
    {
        auto rest = line;
        takeField (rest, separators);
        const auto second = takeField (rest, separators);
        if (secondsFromText (second) && (separators != " " || second.find_first_of (".,") != std::string_view::npos))
            return false;
    }
    return std::isalpha (line.front(), std::locale::classic());
}

/// As opposed to a label that starts with a spreadsheet's error, such as #N/A.
bool isComment (std::string_view line)
{
    const auto mayBeError = line.size() > 1 && std::isupper (line[1], std::locale::classic());
    return line.starts_with ('#') && (! mayBeError || isHeading (line.substr (1)));
}

/// Only the times are read and they are ASCII, which every encoding spells alike once marks and zeros are gone.
void reduceToPlainLines (std::string& text)
{
    std::erase (text, '\0');
    text.erase (0, text.find_first_not_of ("\xef\xbb\xbf\xfe\xff"));
    if (text.find ('\n') == std::string::npos)
        std::replace (text.begin(), text.end(), '\r', '\n');
}
} // namespace

std::optional<double> secondsFromText (std::string_view text)
{
    std::string spelling (trimmed (text.substr (0, text.size() - (text.ends_with ('s') ? 1 : 0)), " "));
    if (spelling.empty() || spelling.find_first_not_of ("0123456789.,:eE+-") != std::string::npos
        || std::count (spelling.begin(), spelling.end(), ':') > 2)
        return std::nullopt;
    std::replace (spelling.begin(), spelling.end(), ',', '.');

    std::istringstream stream (spelling);
    stream.imbue (std::locale::classic());
    double seconds = 0.0;
    for (double part = 0.0; stream >> part && part >= 0.0;)
    {
        seconds = 60.0 * seconds + part;
        if (stream.eof())
            return seconds < longestSeconds ? std::optional (seconds) : std::nullopt;
        if (stream.get() != ':' || part != std::floor (part))
            break;
    }
    return std::nullopt;
}

std::vector<TimeRange> parseLabels (std::string text)
{
    reduceToPlainLines (text);
    std::istringstream lines (text);
    std::vector<TimeRange> ranges;
    bool hasHeading = false;
    int number = 0;
    for (std::string whole; std::getline (lines, whole);)
    {
        ++number;
        // A line that starts with a backslash gives the frequencies of the label above it.
        const auto line = trimmed (whole, " \t\r\x1a"), content = trimmed (line, " \t\",;");
        if (content.empty() || content.starts_with ('\\') || isComment (content))
            continue;

        const auto range = timesIn (line);
        if (range && range->endSeconds < range->startSeconds)
            throw std::invalid_argument (textOf ("line ", number, " ends before it starts"));
        if (range)
            ranges.push_back (*range);
        else if (ranges.empty() && isHeading (content))
            hasHeading = true;
        else
            throw std::invalid_argument (
                textOf ("line ", number, " does not start with two times in seconds, separated by a tab"));
    }
    if (ranges.empty() && hasHeading)
        throw std::invalid_argument ("holds no labels: each line needs a start and an end in seconds");
    return ranges;
}

std::vector<TimeRange> readLabels (const std::filesystem::path& path)
{
    auto stream = openInputFile (path);
    if (std::filesystem::file_size (path) > maximumLabelBytes)
        throw FileError (path, "is larger than 256 MB, the limit for labels");
    try
    {
        return parseLabels ({ std::istreambuf_iterator<char> (stream), {} });
    }
    catch (const std::invalid_argument& error)
    {
        throw FileError (path, error.what());
    }
}

std::string labelLine (TimeRange range, std::string_view text)
{
    return textOf (std::fixed, std::setprecision (6), range.startSeconds, '\t', range.endSeconds, '\t', text, '\n');
}
} // namespace sincere
