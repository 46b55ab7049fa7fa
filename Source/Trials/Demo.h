#pragma once

#include <filesystem>

namespace sincere::trials
{
/// Puts up to a minute of a recording through every job, leaves the results in the folder, and prints each one's
/// measured error and speed.
void runDemo (const std::filesystem::path& recording, const std::filesystem::path& folder);
} // namespace sincere::trials
