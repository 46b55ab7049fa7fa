#pragma once

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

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

/// Its message is the user's one line: the file's name, then the cause.
class FileError : public std::runtime_error
{
public:
    FileError (const std::filesystem::path& path, const std::string& cause)
        : std::runtime_error (pathText (path) + ": " + cause)
    {
    }
};

inline void requireOrdinaryFile (const std::filesystem::path& path, const std::filesystem::file_status& status)
{
    if (! std::filesystem::is_regular_file (status))
        throw FileError (path, std::filesystem::is_directory (status) ? "is a folder, not a file"
                                                                      : "is a device or a pipe, not a file");
}

/// Why the last call to the C library failed.
inline std::string systemCause()
{
    return std::generic_category().message (errno);
}
} // namespace sincere
