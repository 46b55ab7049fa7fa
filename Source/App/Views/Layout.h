#pragma once

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/RowLayout.h"

namespace sincere
{
/// A click on one of these leaves the keys with whatever has them, and Tab still reaches it.
inline void addChildren (juce::Component& parent, std::initializer_list<juce::Component*> children)
{
    for (auto* child : children)
    {
        parent.addAndMakeVisible (child);
        if (dynamic_cast<juce::Button*> (child) != nullptr)
            child->setMouseClickGrabsKeyboardFocus (false);
    }
}

inline constexpr int headingHeight = 24;

inline void paintHeading (juce::Graphics& g, const juce::String& words, juce::Rectangle<int> area)
{
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    g.drawText (words, area, juce::Justification::centredLeft);
}

/// For a panel that lies over the window.
inline void paintFloatingPanel (juce::Graphics& g, const juce::Component& panel)
{
    const auto bounds = panel.getLocalBounds().toFloat().reduced (0.5f);
    g.setColour (palette::window);
    g.fillRoundedRectangle (bounds, Look::cornerRadius);
    g.setColour (palette::dimText.withAlpha (0.7f));
    g.drawRoundedRectangle (bounds, Look::cornerRadius, 1.0f);
}
} // namespace sincere
