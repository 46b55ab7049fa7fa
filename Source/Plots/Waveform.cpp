#include "Plots/Waveform.h"

#include <algorithm>
#include <cmath>

namespace sincere::plot
{
namespace
{
constexpr auto inputName = "Input", outputName = "Output", bandName = "95% band";
constexpr float bandOpacity = 0.36f;

std::vector<double> positionsOf (std::size_t count, Spacing spacing)
{
    std::vector<double> positions (count);
    for (std::size_t index = 0; index < count; ++index)
        positions[index] = spacing.first + spacing.step * static_cast<double> (index);
    return positions;
}

template <typename Item, typename Read>
std::vector<double> valuesOf (std::span<const Item> items, Read read)
{
    std::vector<double> values (items.size());
    std::transform (items.begin(), items.end(), values.begin(), read);
    return values;
}

/// Drawing a band that the output hides altogether would be wasted.
bool bandShows (const WaveColumn& column)
{
    return column.band.high - column.output.high > 0.01f * (column.output.high - column.output.low);
}
} // namespace

void WaveColumn::include (const WaveSample& sample) noexcept
{
    if (std::isfinite (sample.input))
        input.include (sample.input, sample.input);
    output.include (sample.output, sample.output);
    band.include (sample.output - sample.margin(), sample.output + sample.margin());
}

void WaveColumn::include (const WaveColumn& other) noexcept
{
    input.include (other.input.low, other.input.high);
    output.include (other.output.low, other.output.high);
    band.include (other.band.low, other.band.high);
}

void addWaveform (Panel& panel, std::span<const WaveColumn> columns, Spacing spacing)
{
    const auto add = [&] (const char* name, Ink ink, float opacity, WaveColumn::Extremes WaveColumn::*part)
    {
        panel.ribbons.push_back ({ name, ink, positionsOf (columns.size(), spacing),
                                   valuesOf (columns, [&] (const WaveColumn& column) { return (column.*part).low; }),
                                   valuesOf (columns, [&] (const WaveColumn& column) { return (column.*part).high; }),
                                   opacity });
    };

    add (bandName, Ink::repair, bandOpacity, &WaveColumn::band);
    if (std::none_of (columns.begin(), columns.end(), bandShows))
        panel.ribbons.back().x.clear();
    add (outputName, Ink::output, 1.0f, &WaveColumn::output);

    // The input goes on top, where it can be seen inside rebuilt peaks as well as outside a filtered signal.
    add (inputName, Ink::input, 0.55f, &WaveColumn::input);
}

void addWaveform (Panel& panel, std::span<const WaveSample> samples, Spacing spacing, bool withPoints)
{
    const auto x = positionsOf (samples.size(), spacing);
    const auto input = valuesOf (samples, [] (const WaveSample& sample) { return sample.input; });
    const auto output = valuesOf (samples, [] (const WaveSample& sample) { return sample.output; });

    panel.ribbons.push_back (
        { bandName, Ink::repair, x, valuesOf (samples, [] (const WaveSample& s) { return s.output - s.margin(); }),
          valuesOf (samples, [] (const WaveSample& s) { return s.output + s.margin(); }), bandOpacity });
    panel.curves.push_back ({ inputName, Ink::input, Curve::Style::thin, x, input });
    panel.curves.push_back ({ outputName, Ink::output, Curve::Style::line, x, output });
    if (withPoints)
        panel.curves.push_back ({ "", Ink::input, Curve::Style::points, x, input });
}
} // namespace sincere::plot
