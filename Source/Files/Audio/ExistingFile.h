#pragma once

#include <cstdio>
#include <filesystem>

namespace sincere
{
/// As fopen with "rb" or "r+b", but on Windows too the file can be renamed or removed while it is open.
std::FILE* openExistingFile (const std::filesystem::path&, bool forWriting) noexcept;
} // namespace sincere
