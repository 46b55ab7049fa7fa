#include "Plots/Frame.h"
#include "Plots/Palette.h"

namespace sincere::plot
{
namespace
{
constexpr float legendFontHeight = 13.0f, keyWidth = 14.0f, keyGap = 5.0f, entryGap = 14.0f;

struct LegendEntry
{
    juce::String name;
    juce::Colour colour;
    Curve::Style style;
    float keyHeight = 9.0f;

    float width() const
    {
        return entryGap + keyWidth + keyGap + std::ceil (palette::widthOf (name, palette::font (legendFontHeight)));
    }
};

std::vector<LegendEntry> legendEntries (const Panel& panel)
{
    std::vector<LegendEntry> entries;
    const auto add = [&] (const std::string& name, Ink ink, float opacity, Curve::Style style, float keyHeight)
    {
        const auto words = palette::fromUtf8 (name);
        const auto isSame = [&] (const LegendEntry& entry) { return entry.name == words; };
        if (! name.empty() && std::none_of (entries.begin(), entries.end(), isSame))
            entries.push_back ({ words, palette::colourOf (ink).withAlpha (opacity), style, keyHeight });
    };

    for (const auto& curve : panel.curves)
    {
        const auto filled = curve.style == Curve::Style::filled;
        add (curve.name, curve.ink, filled ? 0.5f : 1.0f, curve.style, filled ? 9.0f : 2.0f);
    }
    for (const auto& ribbon : panel.ribbons)
        add (ribbon.name, ribbon.ink, std::max (ribbon.opacity, 0.4f), Curve::Style::filled, 9.0f);
    for (const auto& span : panel.spans)
        add (span.name, span.ink, 1.0f, Curve::Style::filled, 4.0f);
    return entries;
}

void paintKey (juce::Graphics& g, const LegendEntry& entry, juce::Rectangle<float> cell)
{
    auto key = cell.withSizeKeepingCentre (keyWidth, entry.keyHeight).toNearestInt().toFloat();
    g.setColour (entry.colour);
    if (entry.style == Curve::Style::points)
    {
        g.fillEllipse (cell.withSizeKeepingCentre (5.0f, 5.0f));
    }
    else if (entry.style == Curve::Style::dashed)
    {
        g.fillRect (key.removeFromLeft (5.0f));
        g.fillRect (key.removeFromRight (5.0f));
    }
    else
    {
        g.fillRect (key);
    }
}
} // namespace

float legendWidth (const Panel& panel)
{
    float width = 0.0f;
    for (const auto& entry : legendEntries (panel))
        width += entry.width();
    return width;
}

juce::StringArray legendNames (const Panel& panel)
{
    juce::StringArray names;
    for (const auto& entry : legendEntries (panel))
        names.add (entry.name);
    return names;
}

void paintLegend (juce::Graphics& g, const Panel& panel, juce::Rectangle<float> row)
{
    row = row.removeFromRight (legendWidth (panel));
    g.setFont (palette::font (legendFontHeight));
    for (const auto& entry : legendEntries (panel))
    {
        auto cell = row.removeFromLeft (entry.width()).withTrimmedLeft (entryGap);
        paintKey (g, entry, cell.removeFromLeft (keyWidth));
        g.setColour (palette::dimText);
        g.drawText (entry.name, cell.withTrimmedLeft (keyGap), juce::Justification::centredLeft, false);
    }
}
} // namespace sincere::plot
