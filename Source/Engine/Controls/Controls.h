#pragma once

#include "Engine/Controls/Settings.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sincere
{
/// The one declaration of a control, read by the host's parameters, the editor, presets and the command line.
/// Every value travels as a double: a number in its unit, the index of a choice, or 0 and 1 for a switch.
struct Control
{
    // clang-format off
    enum class Kind { number, choice, toggle };
    // clang-format on

    /// Permanent: sessions, presets and scripts depend on it.
    std::string_view id;
    std::string_view name;
    std::string_view help;

    double (*get) (const Settings&) noexcept = nullptr;
    void (*set) (Settings&, double) noexcept = nullptr;

    Kind kind = Kind::number;
    std::vector<std::string_view> choices;
    /// One more, after those, that only a file can take. Hosts and sessions never see it, so their values keep their
    /// meaning.
    std::string_view choiceForFiles;
    std::string_view unit;
    double minimum = 0.0;
    double maximum = 1.0;
    /// The grid that a host's single-precision value is snapped to.
    double step = 1.0;
    /// The value at half a slider's travel, where that is not linear.
    std::optional<double> centre;
    /// The word that the maximum stands for, such as "full".
    std::string_view maximumWord;

    /// The release that brought it, counted from 1. Hosts list parameters by this first, so that none ever moves.
    int release = 1;

    bool automatable = true;
    bool inPresets = true;

    double defaultValue() const noexcept { return get ({}); }

    /// The nearest value in range and on the grid: the same double that parsing its decimal text gives.
    double snap (double value) const noexcept;

    /// For display, with the unit: "3.4 kHz", "-60 dB", "full", "on".
    std::string toText (double value) const;

    /// Reads what people type: "3.4k", "-60 dB", "Full", "yes". Empty unless it names a value; numbers may be out of
    /// range.
    std::optional<double> fromText (std::string_view text) const;

    /// What the control takes, in words: "0 to 80 dB", "qam or cquam".
    std::string describeValues() const;
};

/// In a fixed order. The first call allocates, so make it before audio starts.
std::span<const Control> allControls();

/// Throws std::invalid_argument for an unknown identifier.
const Control& controlWithId (std::string_view id);

/// Sets a control from text, as on the command line. `noise` also takes a level in dBFS, and `repair` takes
/// "none", "all" or a list. Throws std::invalid_argument with a line that names the cause.
void applyControlText (Settings& settings, std::string_view id, std::string_view text);
} // namespace sincere
