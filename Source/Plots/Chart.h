#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// What a plot shows, with no drawing in it. The editor and the PNG files draw these with the same code.
/// Text is UTF-8. Whatever has a name appears in its panel's legend.
namespace sincere::plot
{
/// A role, which the palette turns into a colour. No two differ only as red does from green.
enum class Ink
{
    /// Grey: what came in, observations, the truth.
    input,
    /// Blue: the result, a posterior mean and its band.
    output,
    /// Violet: the prior, or a second result.
    prior,
    /// Orange: noise.
    noise,
    /// White: a filter's response.
    response,
    /// Yellow: repairs and errors.
    repair
};

struct Axis
{
    /// With the unit: "Frequency (Hz)".
    std::string label;

    /// Each is fitted to the data when not given.
    std::optional<double> minimum, maximum;
    bool logarithmic = false;

    /// Its values are seconds since 1970, and are shown as dates.
    bool calendar = false;
};

/// A value that is not finite leaves a gap.
struct Curve
{
    // clang-format off
    enum class Style { line, thin, dashed, filled, points };
    // clang-format on

    std::string name;
    Ink ink = Ink::output;
    Style style = Style::line;
    std::vector<double> x, y;
};

/// The area between two curves: an error band, or a waveform's envelope. `x` must rise.
struct Ribbon
{
    std::string name;
    Ink ink = Ink::output;
    std::vector<double> x, low, high;
    float opacity = 0.3f;
};

/// A stretch of the horizontal axis, drawn the panel's full height and at least a pixel wide.
struct Span
{
    std::string name;
    Ink ink = Ink::repair;
    double start = 0.0, end = 0.0;

    /// Draws only a flag along the top edge, for when there are many.
    bool flagOnly = false;
};

/// Drawn from back to front: spans, ribbons, curves.
struct Panel
{
    std::string title;
    Axis x, y;
    std::vector<Span> spans;
    std::vector<Ribbon> ribbons;
    std::vector<Curve> curves;

    /// Shares a row with the panel before it instead of starting a new one.
    bool besidePrevious = false;
};

struct Chart
{
    std::string title;
    std::vector<Panel> panels;
};

/// Needs no display. Replaces the file, and throws std::runtime_error if it cannot be written.
void writeChartPng (const Chart&, const std::filesystem::path&);
} // namespace sincere::plot
