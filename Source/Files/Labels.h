#pragma once

#include "State/Session.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sincere
{
/// Reads "1.5", "1,5", "1.5s", "2:01.5" and "1:02:01.5".
std::optional<double> secondsFromText (std::string_view);

/// Reads Audacity labels, as it saves them and as people retype them. Throws std::invalid_argument, naming the line.
std::vector<TimeRange> parseLabels (std::string text);

/// Throws FileError.
std::vector<TimeRange> readLabels (const std::filesystem::path&);

/// One line, precise enough to name a sample at 384 kHz.
std::string labelLine (TimeRange, std::string_view text);
} // namespace sincere
