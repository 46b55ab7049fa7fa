#pragma once

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// "3:07", or "1:03:07" past an hour.
juce::String clockText (double seconds);

/// A field that fills from the left, with a name and a readout. It is a slider, so it can be dragged and stepped.
class PositionBar final : public juce::Slider
{
public:
    explicit PositionBar (const juce::String& title);

    /// `share` is from 0 to 1, and is ignored while the bar is being dragged.
    void show (const juce::String& newName, const juce::String& newReadout, double share);

    juce::String getTextFromValue (double) override { return readout; }
    void paint (juce::Graphics&) override;

private:
    juce::String name, readout;
};
} // namespace sincere
