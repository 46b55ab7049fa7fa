#pragma once

#include "Files/Text.h"

#include <filesystem>

namespace sincere
{
/// A path in UTF-8, on every platform.
inline std::string pathText (const std::filesystem::path& path)
{
    const auto text = path.u8string();
    return { text.begin(), text.end() };
}

inline std::filesystem::path pathFromText (const std::string& utf8)
{
    return std::u8string (utf8.begin(), utf8.end());
}

/// `-` stands for standard input or output. A file of that name is `./-`.
inline bool isStandardStream (const std::filesystem::path& path)
{
    return path == "-";
}

/// With its dot, such as ".WAV".
inline std::string upperCasedExtension (const std::filesystem::path& path)
{
    return upperCased (pathText (path.extension()));
}
} // namespace sincere
