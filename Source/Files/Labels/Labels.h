#pragma once

#include "Files/Labels/TimeText.h"
#include "State/Session.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sincere
{
struct Label
{
    TimeRange time;
    /// Counted from 0, if its text names one as a bounce's labels do: "click, channel 2".
    std::optional<int> channel;

    bool operator== (const Label&) const = default;
};

/// Reads Audacity's labels, as it saves them and as people retype them, and tables whose heading names their columns,
/// such as REAPER's and Audition's markers. The rate is for times in samples. Throws std::invalid_argument, naming the
/// line, for whatever could be read in two ways.
std::vector<Label> parseLabels (std::string text, double sampleRateHz);

/// Throws FileError.
std::vector<Label> readLabels (const std::filesystem::path&, double sampleRateHz);

/// One line, precise enough to name a sample at 384 kHz, and a second if the range has a band.
std::string labelLine (TimeRange, std::string_view text);
} // namespace sincere
