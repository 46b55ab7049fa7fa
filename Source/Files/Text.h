#pragma once

#include <algorithm>
#include <cstdint>
#include <locale>
#include <sstream>
#include <string>

namespace sincere
{
/// ASCII only, whatever the locale.
inline std::string upperCased (std::string_view text)
{
    std::string upper (text);
    std::use_facet<std::ctype<char>> (std::locale::classic()).toupper (upper.data(), upper.data() + upper.size());
    return upper;
}

inline std::string_view trimmed (std::string_view text, std::string_view padding)
{
    text.remove_prefix (std::min (text.find_first_not_of (padding), text.size()));
    return text.substr (0, text.find_last_not_of (padding) + 1);
}

inline bool isAnyOf (std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::find (words.begin(), words.end(), text) != words.end();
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
