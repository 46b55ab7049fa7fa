#pragma once

#include "Editor/Widgets/Look.h"

namespace sincere
{
/// Places children side by side, from either end of a row.
struct RowLayout
{
    static constexpr int close = 2, apart = 12;

    void fromLeft (juce::Component& child, int width, int gapAfter = close)
    {
        child.setBounds (rest.removeFromLeft (width));
        rest.removeFromLeft (gapAfter);
    }

    void fromRight (juce::Component& child, int width, int gapBefore = close)
    {
        child.setBounds (rest.removeFromRight (width));
        rest.removeFromRight (gapBefore);
    }

    juce::Rectangle<int> rest;
};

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

inline void setLit (juce::Button& button, bool isLit)
{
    button.setToggleable (true);
    button.setToggleState (isLit, juce::dontSendNotification);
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
