#include "App/Views/PositionBar.h"

#include "Editor/Widgets/Look.h"

namespace sincere
{
juce::String clockText (double seconds)
{
    const auto whole = static_cast<int> (seconds);
    return whole < 3600 ? juce::String::formatted ("%d:%02d", whole / 60, whole % 60)
                        : juce::String::formatted ("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
}

PositionBar::PositionBar (const juce::String& title) : Slider (LinearBar, NoTextBox)
{
    setTitle (title);
    setRange (0.0, 1.0);
    setWantsKeyboardFocus (true);
    setScrollWheelEnabled (false);
}

void PositionBar::show (const juce::String& newName, const juce::String& newReadout, double share)
{
    if (name != newName || readout != newReadout)
        repaint();
    name = newName;
    readout = newReadout;
    if (! isMouseButtonDown())
        setValue (share, juce::dontSendNotification);
}

void PositionBar::paint (juce::Graphics& g)
{
    const auto bounds = getLocalBounds().toFloat();
    Look::paintField (g, *this, bounds);
    g.setColour (palette::accent.withAlpha (0.3f));
    g.fillRoundedRectangle (bounds.withWidth (bounds.getWidth() * static_cast<float> (getValue())), Look::cornerRadius);

    auto words = bounds.reduced (Look::fieldPadding, 0.0f);
    g.setFont (palette::font());
    g.setColour (palette::text);
    g.drawText (readout, words, juce::Justification::centredRight);
    words.removeFromRight (palette::widthOf (readout, palette::font()) + Look::fieldPadding);
    g.drawText (name, words, juce::Justification::centredLeft);
}
} // namespace sincere
