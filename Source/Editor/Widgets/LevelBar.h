#pragma once

#include "Plots/Chart.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// A meter the size of a field: its name, a reading, and a bar behind them.
class LevelBar final : public juce::Component, public juce::SettableTooltipClient
{
public:
    LevelBar (const juce::String& name, const juce::String& tooltip, plot::Ink = plot::Ink::noise);

    /// `share` of the width, from 0 to 1. The bar glides there over a few calls.
    void show (const juce::String& reading, float share);
    void paint (juce::Graphics&) override;

private:
    plot::Ink ink;
    float shownShare = 0.0f;
};
} // namespace sincere
