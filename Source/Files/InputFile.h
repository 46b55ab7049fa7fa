#pragma once

#include "Files/FileError.h"

#include <fstream>

namespace sincere
{
/// Messages speak of `name`, which differs from `path` for a temporary copy.
struct InputPath
{
    std::filesystem::path path, name;
};

/// Throws for anything but an ordinary file that can be read. Opening a pipe would wait for ever.
inline std::ifstream openInputFile (const std::filesystem::path& path)
{
    std::error_code error;
    const auto status = std::filesystem::status (path, error);
    if (error)
        throw FileError (path, "cannot be read: " + error.message());
    requireOrdinaryFile (path, status);

    std::ifstream stream (path, std::ios::binary);
    if (! stream)
        throw FileError (path, "cannot be read: " + systemCause());
    return stream;
}
} // namespace sincere
