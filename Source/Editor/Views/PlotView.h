#pragma once

#include "Plots/Frame.h"

#include <juce_gui_basics/juce_gui_basics.h>

/// What the spectrum and the waveform share, so that their plots line up.
namespace sincere::view
{
inline constexpr int headingHeight = 30, leftMargin = 58;
inline constexpr float axisNameX = 11.0f;

inline juce::Rectangle<int> plotAreaOf (const juce::Component& component)
{
    return component.getLocalBounds()
        .withTrimmedTop (headingHeight)
        .withTrimmedLeft (leftMargin)
        .withTrimmedBottom (static_cast<int> (plot::Frame::labelHeight));
}

/// Most frames repaint only the plot, and laying out the text around it would cost as much again.
inline bool isPaintingMargins (const juce::Graphics& g, const juce::Component& component)
{
    return ! plotAreaOf (component).contains (g.getClipBounds());
}

/// A short text on a dark tag, readable over a plot.
void paintTag (juce::Graphics&, const juce::String&, juce::Colour, juce::Rectangle<float> within, juce::Justification);

/// The unit of the horizontal axis, in the corner to the left of its labels.
void paintUnit (juce::Graphics&, const juce::Component&, const juce::String&);

} // namespace sincere::view
