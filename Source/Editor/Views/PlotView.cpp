#include "Editor/Views/PlotView.h"

#include "Plots/Palette.h"

namespace sincere::view
{
void paintTag (juce::Graphics& g, const juce::String& text, juce::Colour colour, juce::Rectangle<float> within,
               juce::Justification justification)
{
    const auto font = palette::font (13.0f);
    const auto tag =
        justification.appliedToRectangle (juce::Rectangle (palette::widthOf (text, font) + 12.0f, 18.0f), within);
    g.setColour (palette::well.withAlpha (0.85f));
    g.fillRoundedRectangle (tag, 3.0f);
    g.setColour (colour);
    g.setFont (font);
    g.drawText (text, tag, juce::Justification::centred, false);
}

void paintUnit (juce::Graphics& g, const juce::Component& component, const juce::String& unit)
{
    const auto plot = plotAreaOf (component);
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (12.5f));
    g.drawText (unit, 0, plot.getBottom(), leftMargin - 12, component.getHeight() - plot.getBottom(),
                juce::Justification::centredRight);
}

} // namespace sincere::view
