#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <locale>
#include <sstream>
#include <string>

namespace sincere
{
inline std::string upperCased (std::string text)
{
    std::transform (text.begin(), text.end(), text.begin(),
                    [] (unsigned char letter) { return std::toupper (letter); });
    return text;
}

/// Joins words and numbers into a message, whatever the locale.
template <typename... Parts>
std::string textOf (const Parts&... parts)
{
    std::ostringstream stream;
    stream.imbue (std::locale::classic());
    stream.precision (7);
    (stream << ... << parts);
    return stream.str();
}

/// "1 clip", "2 clips".
inline std::string counted (std::int64_t count, std::string_view noun)
{
    return textOf (count, ' ', noun, count == 1 ? "" : "s");
}

inline void appendToList (std::string& list, const std::string& item)
{
    list += (list.empty() ? "" : ", ") + item;
}
} // namespace sincere
