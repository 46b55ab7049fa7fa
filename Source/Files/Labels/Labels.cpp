#include "Files/Labels/Labels.h"

#include "Files/InputFile.h"
#include "Files/Labels/Columns.h"
#include "Files/Text.h"

#include <charconv>
#include <iomanip>

namespace sincere
{
namespace
{
constexpr std::uintmax_t maximumLabelBytes = 256 << 20;

/// A start and an end in the first two cells, as Audacity writes them.
std::optional<TimeRange> leadingTimesIn (std::string_view line)
{
    // Commas come last, because they are more often decimal marks than separators.
    for (const auto separator : { '\t', ';', ' ', ',' })
    {
        auto cells = cellsOf (trimmed (line, " \t"), separator);
        cells.resize (3);
        const auto start = secondsFromText (cells[0]), end = secondsFromText (cells[1]);
        if (! start || ! end)
            continue;

        // "1;5;6" may be a numbered row, and "0:01,5,0:02,5" may have decimal commas.
        const auto lacksPoint = textOf (cells[0], cells[1]).find_first_of (".,") == std::string::npos;
        if (secondsFromText (cells[2]) && (isWholeNumber (cells[0]) || (separator == ',' && lacksPoint)))
            throw std::invalid_argument (
                "starts with three numbers; name the columns in a heading, as in No,Start,End");
        return TimeRange { *start, *end };
    }
    return std::nullopt;
}

/// A title or column names, as opposed to a label whose start is misspelt.
bool isHeading (std::string_view line)
{
    for (const auto separator : { '\t', ';', ',', ' ' })
        if (const auto cells = cellsOf (line, separator);
            cells.size() > 1 && secondsFromText (cells[1]) && (separator != ' ' || ! isWholeNumber (cells[1])))
            return false;
    return std::isalpha (line.front(), std::locale::classic());
}

/// As opposed to a label that starts with a spreadsheet's error, such as #N/A.
bool isComment (std::string_view line)
{
    const auto mayBeError = line.size() > 1 && std::isupper (line[1], std::locale::classic());
    return line.starts_with ('#') && (! mayBeError || isHeading (line.substr (1)));
}

/// Only times and the names of columns are read and they are ASCII, which every encoding spells alike once marks and
/// zeros are gone.
void reduceToPlainLines (std::string& text)
{
    std::erase (text, '\0');
    text.erase (0, text.find_first_not_of ("\xef\xbb\xbf\xfe\xff"));
    if (text.find ('\n') == std::string::npos)
        std::replace (text.begin(), text.end(), '\r', '\n');
}

/// Audacity's line below a spectral label: a backslash and two frequencies, of which an open side is negative.
std::optional<FrequencyBand> bandIn (std::string_view line)
{
    line = trimmed (line.substr (1), " \t\",;");
    for (const auto separator : { '\t', ';', ' ', ',' })
    {
        const auto cells = cellsOf (line, separator);
        const auto isOpen = [&] (int cell) { return std::string_view (cells[cell]).starts_with ("-1"); };
        const auto hertz = [&] (int cell, double open) { return isOpen (cell) ? open : secondsFromText (cells[cell]); };
        if (cells.size() != 2)
            continue;
        const auto low = hertz (0, 0.0), high = hertz (1, fullBandwidthHz);
        if (! low || ! high)
            continue;
        if (isOpen (0) && isOpen (1))
            return std::nullopt;
        if (*high <= *low)
            throw std::invalid_argument ("gives no band: its second frequency must be the higher");
        return FrequencyBand { *low, *high };
    }
    throw std::invalid_argument ("starts with a backslash, but two frequencies in hertz do not follow");
}

/// A cell, or a part of one between commas, that is only the word and a number.
std::optional<int> channelNamedIn (std::string_view line)
{
    auto text = upperCased (line);
    std::erase_if (text, [] (char letter) { return letter == ' ' || letter == '\xc2' || letter == '\xa0'; });
    std::ranges::replace_if (
        text, [] (char letter) { return letter == ';' || letter == '\t' || letter == '"'; }, ',');

    constexpr std::string_view word = "CHANNEL";
    for (const auto cell : cellsOf (text, ','))
        if (int number = 0; cell.starts_with (word) && isWholeNumber (cell.substr (word.size())))
        {
            std::from_chars (cell.data() + word.size(), cell.data() + cell.size(), number);
            return number > 0 ? std::optional (number - 1) : std::nullopt;
        }
    return std::nullopt;
}

class LabelParser
{
public:
    explicit LabelParser (double rateHz) : sampleRateHz (rateHz) {}

    void take (std::string_view line, int number)
    {
        const auto content = trimmed (line, " \t\",;");
        if (content.empty())
            return;
        try
        {
            if (content.starts_with ('\\'))
                takeBand (content);
            else if (const auto named = Columns::namedIn (line, sampleRateHz))
                startTable (*named);
            else
                takeRow (line, content);
        }
        catch (const std::invalid_argument& error)
        {
            if (fault.empty() && (! isComment (content) || (columns && columns->findsStartIn (line))))
                fault = textOf ("line ", number, ' ', error.what());
        }
    }

    std::vector<Label> finish()
    {
        if (! fault.empty())
            throw std::invalid_argument (fault);
        if (labels.empty() && hasTitle && ! columns)
            throw std::invalid_argument ("holds no labels: each line needs a start and an end in seconds");
        if (! labels.empty() && rowsInDoubt == labels.size())
            throw std::invalid_argument (
                "its times are whole numbers, which may be seconds, samples or frames; export "
                "them as minutes and seconds, or head each time with its unit: Start (samples)");
        return std::move (labels);
    }

private:
    void startTable (const Columns& named)
    {
        // Whatever stood above the first heading was a title.
        if (labels.empty() && ! columns)
            fault.clear();
        columns = named;
    }

    void takeBand (std::string_view content)
    {
        if (labels.empty())
            throw std::invalid_argument ("gives frequencies, but no label stands above it");
        labels.back().time.band = bandIn (content);
    }

    void takeRow (std::string_view line, std::string_view content)
    {
        const auto range = columns && columns->governs (line) ? columns->rangeIn (line) : leadingTimesIn (line);
        if (range && range->endSeconds < range->startSeconds)
            throw std::invalid_argument ("ends before it starts");
        if (range)
            labels.push_back ({ *range, channelNamedIn (line) });
        else if (labels.empty() && isHeading (content))
            hasTitle = true;
        else
            throw std::invalid_argument ("does not start with two times in seconds, separated by a tab");
        rowsInDoubt += columns && columns->leavesUnitInDoubt (line) ? 1 : 0;
    }

    double sampleRateHz;
    std::optional<Columns> columns;
    std::vector<Label> labels;
    std::size_t rowsInDoubt = 0;
    bool hasTitle = false;
    std::string fault;
};
} // namespace

std::vector<Label> parseLabels (std::string text, double sampleRateHz)
{
    reduceToPlainLines (text);
    std::istringstream lines (text);
    LabelParser parser (sampleRateHz);
    int number = 0;
    for (std::string line; std::getline (lines, line);)
        parser.take (trimmed (line, " \r\x1a"), ++number);
    return parser.finish();
}

std::vector<Label> readLabels (const std::filesystem::path& path, double sampleRateHz)
{
    auto stream = openInputFile (path);
    if (std::filesystem::file_size (path) > maximumLabelBytes)
        throw FileError (path, "is larger than 256 MB, the limit for labels");
    try
    {
        return parseLabels ({ std::istreambuf_iterator<char> (stream), {} }, sampleRateHz);
    }
    catch (const std::invalid_argument& error)
    {
        throw FileError (path, error.what());
    }
}

std::string labelLine (TimeRange range, std::string_view text)
{
    const auto pair = [] (double a, double b) { return textOf (std::fixed, std::setprecision (6), a, '\t', b); };
    return textOf (pair (range.startSeconds, range.endSeconds), '\t', text, '\n',
                   range.band ? textOf ("\\\t", pair (range.band->lowHz, range.band->highHz), '\n') : "");
}
} // namespace sincere
