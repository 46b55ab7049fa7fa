#pragma once

#include "Plots/Scale.h"

#include <juce_graphics/juce_graphics.h>

namespace sincere::plot
{
/// Where a panel's data lie in a picture, and everything that draws there.
struct Frame
{
    juce::Rectangle<float> area;
    Scale x, y;

    /// Values far outside the area are brought nearer, to where a rasteriser's integers can hold them.
    float xOf (double value) const noexcept;
    float yOf (double value) const noexcept;
    double valueAtX (float position) const noexcept;
    double valueAtY (float position) const noexcept;

    void paintGrid (juce::Graphics&) const;

    /// To the left of the area and below it.
    void paintTickLabels (juce::Graphics&) const;

    /// The axes' names: the vertical one centred on `left`, the horizontal one below the ticks' labels.
    void paintAxisNames (juce::Graphics&, const Panel&, float left) const;

    /// Spans, ribbons and curves, cut to the area. However many points they have, the cost follows the pixels.
    void paintData (juce::Graphics&, const Panel&) const;

    /// The room that the labels of the ticks take.
    float verticalLabelWidth() const;
    static constexpr float labelHeight = 18.0f;

    bool operator== (const Frame&) const = default;
};

/// One row of keys and names, each name once, against the right-hand end of `row`.
void paintLegend (juce::Graphics&, const Panel&, juce::Rectangle<float> row);
float legendWidth (const Panel&);
juce::StringArray legendNames (const Panel&);
} // namespace sincere::plot
