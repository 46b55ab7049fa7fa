#pragma once

#include <juce_gui_basics/juce_gui_basics.h>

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
} // namespace sincere
