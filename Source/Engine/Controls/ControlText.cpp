#include "Engine/Controls/Controls.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace sincere
{
namespace
{
std::string lowerCaseWithoutSpaces (std::string_view text)
{
    std::string result;
    for (const unsigned char character : text)
        if (std::isspace (character) == 0)
            result += static_cast<char> (std::tolower (character));
    return result;
}

/// Hosts set the process's locale, so neither direction may depend on it.
std::string decimalText (double value)
{
    std::ostringstream stream;
    stream.imbue (std::locale::classic());
    stream.precision (7);
    stream << value + 0.0;
    return stream.str();
}

std::optional<double> numberWithUnit (const std::string& text, const std::string& unit)
{
    // Split by hand, because libc++ would take the letters of "dB" for part of a hexadecimal number.
    const auto numberLength = std::min (text.find_first_not_of ("+-.0123456789e"), text.size());
    std::istringstream stream (text.substr (0, numberLength));
    stream.imbue (std::locale::classic());
    double value = 0.0;
    if (! (stream >> value) || ! stream.eof())
        return std::nullopt;

    const auto suffix = text.substr (numberLength);
    if (unit == "hz" && (suffix == "k" || suffix == "khz"))
        return value * 1e3;
    if (unit == "hz" && (suffix == "m" || suffix == "mhz"))
        return value * 1e6;
    if (suffix.empty() || suffix == unit || (unit == "dbfs" && suffix == "db") || (unit == "deg" && suffix == "\u00b0"))
        return value;
    return std::nullopt;
}

std::invalid_argument refusal (std::string_view id, const std::string& values, std::string_view text)
{
    return std::invalid_argument (std::string (id) + " takes " + values + ", not '" + std::string (text) + "'");
}

bool trySetting (Settings& settings, const Control& control, std::string_view text)
{
    const auto value = control.fromText (text);
    if (! value || *value < control.minimum || (*value > control.maximum && control.kind == Control::Kind::number))
        return false;
    control.set (settings, *value);
    return true;
}

void applyRepairList (Settings& settings, std::string_view text)
{
    bool clips = false, dropouts = false, clicks = false;
    std::istringstream list (lowerCaseWithoutSpaces (text) + ",");
    for (std::string word; std::getline (list, word, ',');)
    {
        if (word == "all")
            clips = dropouts = clicks = true;
        else if (word == "clips")
            clips = true;
        else if (word == "dropouts")
            dropouts = true;
        else if (word == "clicks")
            clicks = true;
        else if (word != "none")
            throw refusal ("repair", "none, all, or any of clips,dropouts,clicks", text);
    }
    settings.repairClips = clips;
    settings.repairDropouts = dropouts;
    settings.repairClicks = clicks;
}
} // namespace

std::string Control::toText (double value) const
{
    if (! choiceForFiles.empty() && value == maximum + 1.0)
        return std::string (choiceForFiles);

    value = snap (value);
    if (kind != Kind::number)
        return std::string (choices[static_cast<std::size_t> (value)]);
    if (! maximumWord.empty() && value == maximum)
        return std::string (maximumWord);
    if (unit == "Hz" && std::abs (value) >= 1000.0)
        return decimalText (value / 1000.0) + " kHz";
    return decimalText (value) + (unit.empty() ? "" : " ") + std::string (unit);
}

std::optional<double> Control::fromText (std::string_view text) const
{
    const auto word = lowerCaseWithoutSpaces (text);
    if (kind == Kind::number)
        return ! word.empty() && word == maximumWord ? maximum : numberWithUnit (word, lowerCaseWithoutSpaces (unit));

    const std::string_view choice = word == "true" || word == "yes" || word == "1"   ? "on"
                                    : word == "false" || word == "no" || word == "0" ? "off"
                                                                                     : word.c_str();
    if (! choiceForFiles.empty() && choice == choiceForFiles)
        return maximum + 1.0;
    const auto found = std::find (choices.begin(), choices.end(), choice);
    return found == choices.end() ? std::nullopt : std::optional (static_cast<double> (found - choices.begin()));
}

std::string Control::describeValues() const
{
    if (kind == Kind::number)
        return (maximumWord.empty() ? "" : std::string (maximumWord) + ", or ") + decimalText (minimum) + " to "
               + decimalText (maximum) + (unit.empty() ? "" : " ") + std::string (unit);

    auto words = choices;
    if (! choiceForFiles.empty())
        words.push_back (choiceForFiles);
    std::string text;
    for (const auto& choice : words)
        text += (text.empty() ? "" : &choice == &words.back() ? " or " : ", ") + std::string (choice);
    return text;
}

void applyControlText (Settings& settings, std::string_view id, std::string_view text)
{
    if (id == "repair")
    {
        applyRepairList (settings, text);
    }
    else if (id == "noise")
    {
        const auto& level = controlWithId ("noise-level");
        if (trySetting (settings, level, text))
            settings.noise = NoiseSource::level;
        else if (! trySetting (settings, controlWithId (id), text))
            throw refusal (id, "off, auto, voice, learnt, or " + level.describeValues(), text);
    }
    else if (const auto& control = controlWithId (id); ! trySetting (settings, control, text))
    {
        throw refusal (id, control.describeValues(), text);
    }
}
} // namespace sincere
