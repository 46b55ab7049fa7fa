#include "Editor/Widgets/LevelBar.h"

#include "Editor/Widgets/Look.h"

namespace sincere
{
LevelBar::LevelBar (const juce::String& name, const juce::String& tooltip, plot::Ink barInk) : ink (barInk)
{
    setName (name);
    setTitle (name);
    setTooltip (tooltip);
}

void LevelBar::show (const juce::String& reading, float share)
{
    constexpr float glidePerFrame = 0.5f, leastMovePixels = 0.2f;
    const auto move = glidePerFrame * (std::clamp (share, 0.0f, 1.0f) - shownShare);
    shownShare += move;
    if (reading != getDescription() || std::abs (move) * static_cast<float> (getWidth()) > leastMovePixels)
    {
        setDescription (reading);
        repaint();
    }
}

void LevelBar::paint (juce::Graphics& g)
{
    const auto bounds = getLocalBounds().toFloat();
    g.setColour (palette::well);
    g.fillRect (bounds);
    g.setColour (palette::colourOf (ink).withAlpha (0.38f));
    g.fillRect (bounds.withWidth (shownShare * bounds.getWidth()));

    const auto textArea = bounds.reduced (Look::fieldPadding, 0.0f);
    g.setFont (palette::font());
    g.setColour (palette::text);
    g.drawText (getDescription(), textArea, juce::Justification::centredRight);
    if (palette::widthOf (getName() + " " + getDescription(), palette::font()) < textArea.getWidth())
        g.drawText (getName(), textArea, juce::Justification::centredLeft);
}
} // namespace sincere
