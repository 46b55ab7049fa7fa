#pragma once

#include "Files/Paths.h"

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace sincere
{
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
