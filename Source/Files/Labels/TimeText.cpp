#include "Files/Labels/TimeText.h"

#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr double longestSeconds = 1e9;

/// "1,250" may be a thousand and more, or one and a quarter.
bool mayHoldThousandsMark (std::string_view text)
{
    const auto mark = text.find_first_of (".,");
    return mark >= 1 && mark <= 3 && text.size() == mark + 4 && text.front() != '0';
}

/// Timecode counts a whole number of frames to its second, though at NTSC's rates they take 0.1% longer.
std::optional<double> secondsInTimecode (std::string text, double rateHz, bool dropsFrames)
{
    std::replace (text.begin(), text.end(), ';', ':');
    const auto colon = text.rfind (':');
    const auto clock = secondsFromText (text.substr (0, colon)), frame = secondsFromText (text.substr (colon + 1));
    const auto countedRateHz = std::round (rateHz);
    if (colon == std::string::npos || text.find_first_of (".,") != std::string::npos || ! clock || ! frame
        || *frame >= countedRateHz)
        return std::nullopt;

    // At 29.97, two numbers are skipped in each minute but every tenth.
    const auto minutes = std::floor (*clock / 60.0);
    const auto skipped = dropsFrames ? countedRateHz / 15.0 * (minutes - std::floor (minutes / 10.0)) : 0.0;
    return (*clock * countedRateHz + *frame - skipped) / (rateHz == countedRateHz ? rateHz : countedRateHz / 1.001);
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

std::optional<TimeFormat> TimeFormat::named (std::string_view text, double sampleRateHz)
{
    auto name = upperCased (text);
    std::erase_if (name, [] (char letter) { return letter == ' ' || letter == '-'; });
    const auto unitStart = std::min (name.find_first_not_of ("0123456789.,"), name.size());
    const auto unit = std::string_view (name).substr (unitStart);
    const auto rateHz = secondsFromText (name.substr (0, unitStart)).value_or (0.0);

    if (isAnyOf (name, { "", "S", "SEC", "SECS", "SECOND", "SECONDS", "DECIMAL", "MMSS", "HHMMSS" }))
        return TimeFormat {};
    if (isAnyOf (name, { "MS", "MSEC", "MILLISECONDS" }))
        return TimeFormat { Kind::milliseconds };
    if (isAnyOf (name, { "SAMPLE", "SAMPLES" }))
        return TimeFormat { Kind::samples, sampleRateHz };
    if (rateHz < 1.0)
        return std::nullopt;
    if (unit == "HZ")
        return TimeFormat { Kind::samples, rateHz };
    if (isAnyOf (unit, { "FPS", "FPSNONDROP", "FPSDROP" }))
        return TimeFormat { unit == "FPSDROP" ? Kind::dropFrameTimecode : Kind::timecode, rateHz };
    return std::nullopt;
}

std::optional<double> TimeFormat::secondsIn (std::string_view text) const
{
    if (kind == Kind::seconds)
        return secondsFromText (text);
    if (kind == Kind::timecode || kind == Kind::dropFrameTimecode)
        return secondsInTimecode (std::string (text), rateHz, kind == Kind::dropFrameTimecode);
    if (kind == Kind::samples)
        return isWholeNumber (text) && text.size() <= 15 ? std::optional (std::stod (std::string (text)) / rateHz)
                                                         : std::nullopt;

    const auto count = secondsFromText (text);
    const auto isPlain = text.find_first_of (":s") == std::string_view::npos && ! mayHoldThousandsMark (text);
    return count && isPlain ? std::optional (*count / 1000.0) : std::nullopt;
}

bool isWholeNumber (std::string_view text)
{
    return ! text.empty() && text.find_first_not_of ("0123456789") == std::string_view::npos;
}
} // namespace sincere
