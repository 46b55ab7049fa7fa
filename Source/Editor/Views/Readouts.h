#pragma once

#include "Editor/Display/Monitor.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// Peak meters for the input and the output, which hold their highest peak until they are clicked.
class Meters final : public juce::Button
{
public:
    explicit Meters (Monitor&);
    void refresh();

private:
    void paintButton (juce::Graphics&, bool isOver, bool isDown) override;
    void paintMeter (juce::Graphics&, const Monitor::Level&, const juce::String& name, juce::Colour,
                     juce::Rectangle<float> bars) const;

    const Monitor& monitor;
    Monitor::Level input, output;
};

/// How many clips, dropouts and clicks have been repaired since it was last clicked, and the hum being removed.
class RepairCounts final : public juce::Button
{
public:
    explicit RepairCounts (Monitor&);
    void refresh (bool removesHum);

private:
    void paintButton (juce::Graphics&, bool isOver, bool isDown) override;

    const Monitor& monitor;
    std::array<juce::String, 3> counts;
    /// Empty while hum is off.
    juce::String hum;
};

/// The demodulated stereo image, and for C-QUAM what the receiver has found.
class Goniometer final : public juce::Component, public juce::SettableTooltipClient
{
public:
    explicit Goniometer (const Monitor&);
    void refresh (bool newAudio, bool hasReceiver);
    void paint (juce::Graphics&) override;

private:
    juce::Rectangle<int> scopeArea() const;
    void paintScope (juce::Graphics&) const;

    const Monitor& monitor;
    std::vector<float> left, right;
    float peak = 0.0f;
    juce::StringPairArray status;
};
} // namespace sincere
