#include "Series/Csv/Numbers.h"

#include "Files/Text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace sincere::series
{
namespace
{
std::optional<double> parsePlainNumber (std::string_view text, char decimalMark)
{
    if (text.starts_with ('+'))
        text.remove_prefix (1);

    double value = 0.0;
    const auto* end = text.data() + text.size();
    const fast_float::parse_options options (fast_float::chars_format::general, decimalMark);
    const auto result = fast_float::from_chars_advanced (text.data(), end, value, options);
    return result.ec == std::errc() && result.ptr == end && std::isfinite (value) ? std::optional (value)
                                                                                  : std::nullopt;
}

/// With a plain space for each mark that can only group digits, and a plain minus sign.
std::string withPlainMarks (std::string_view cell)
{
    // The no-break, narrow no-break and thin spaces, the Swiss apostrophes, and Windows-1252's no-break space.
    constexpr std::array<std::pair<std::string_view, char>, 7> marks { { { "\xC2\xA0", ' ' },
                                                                         { "\xE2\x80\xAF", ' ' },
                                                                         { "\xE2\x80\x89", ' ' },
                                                                         { "\xE2\x80\x99", ' ' },
                                                                         { "'", ' ' },
                                                                         { "\xA0", ' ' },
                                                                         { "\xE2\x88\x92", '-' } } };
    std::string text (cell);
    for (const auto& [mark, plain] : marks)
        for (auto at = text.find (mark); at != std::string::npos; at = text.find (mark, at))
            text.replace (at, mark.size(), 1, plain);
    return text;
}

std::optional<double> parseGroupedNumber (std::string_view text, char decimalMark)
{
    const size_t first = text.starts_with ('-') || text.starts_with ('+') ? 1 : 0;
    const auto end = std::min (text.find (decimalMark), text.size());
    if (end < first + 5 || text[first] == '0' || (end - first) % 4 == 0)
        return {};

    std::string plain (text.substr (0, first));
    for (auto i = first; i < text.size(); ++i)
        if (i >= end || (end - i) % 4 != 0)
            plain += text[i];
        else if (text[i] != (decimalMark == '.' ? ',' : '.') && text[i] != ' ')
            return {};
    return parsePlainNumber (plain, decimalMark);
}
} // namespace

bool isMissing (std::string_view cell)
{
    return cell.size() <= 4 && isAnyOf (upperCased (cell), { "", "NA", "N/A", "#N/A", "NAN", "NULL" });
}

std::optional<double> parseNumber (std::string_view cell, char decimalMark)
{
    if (const auto number = parsePlainNumber (cell, decimalMark))
        return number;
    const auto text = withPlainMarks (cell);
    const auto ungrouped = parsePlainNumber (text, decimalMark);
    return ungrouped ? ungrouped : parseGroupedNumber (text, decimalMark);
}

std::string numberText (double value, int digits)
{
    std::array<char, 48> text {};
    auto *const begin = text.data(), *const end = begin + text.size();
    const bool isEveryday = std::abs (value) >= 1.0e-4 && std::abs (value) < 1.0e16;
    return { begin, (digits > 0   ? std::to_chars (begin, end, value, std::chars_format::general, digits)
                     : isEveryday ? std::to_chars (begin, end, value, std::chars_format::fixed)
                                  : std::to_chars (begin, end, value))
                        .ptr };
}
} // namespace sincere::series
