#pragma once

#include <optional>
#include <string_view>

namespace sincere
{
/// Reads "1.5", "1,5", "1.5s", "2:01.5" and "1:02:01.5".
std::optional<double> secondsFromText (std::string_view);

/// How the times of a column, or of a row, are written.
struct TimeFormat
{
    // clang-format off
    enum class Kind { seconds, milliseconds, samples, timecode, dropFrameTimecode };
    // clang-format on

    Kind kind = Kind::seconds;

    /// Of samples or of frames.
    double rateHz = 0.0;

    /// From a unit, or one of Audition's formats: "ms", "samples", "decimal", "48000 Hz", "25 fps", "29.97 fps drop".
    static std::optional<TimeFormat> named (std::string_view, double sampleRateHz);

    /// Empty if the text is no such time, or could be two.
    std::optional<double> secondsIn (std::string_view) const;
};

/// Digits and nothing else.
bool isWholeNumber (std::string_view);
} // namespace sincere
