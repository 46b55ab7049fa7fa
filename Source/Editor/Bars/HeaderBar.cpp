#include "Editor/Bars/HeaderBar.h"

#include "Editor/Widgets/RowLayout.h"
#include "Gp/Sinc.h"

namespace sincere
{
namespace
{
constexpr int wordmarkWidth = 122;

/// The sinc kernel.
juce::Path emblem (juce::Rectangle<float> bounds)
{
    juce::Path path;
    for (int step = -40; step <= 40; ++step)
    {
        const auto height = static_cast<float> (gp::sinc (0.075 * step));
        const auto point = bounds.getRelativePoint (0.5f + static_cast<float> (step) / 80.0f, 0.82f * (1.0f - height));
        if (step == -40)
            path.startNewSubPath (point);
        else
            path.lineTo (point);
    }
    return path;
}
} // namespace

HeaderBar::HeaderBar (Processor& processor, PresetLibrary library)
    : document (processor.document()),
      mode (processor.parameters(), "mode",
            { { "filter", "Restore" }, { "reconstruct" }, { "demodulate" }, { "modulate" } }),
      presets (document, std::move (library)), bypass (processor.parameters(), "bypass")
{
    for (auto* child : std::initializer_list<Component*> { &mode, &presets, &history, &copy, &bypass })
        addAndMakeVisible (child);

    copy.onClick = [this] { document.copyToOtherSide(); };
    bypass.setColour (juce::TextButton::buttonOnColourId, palette::warning);
}

void HeaderBar::refresh()
{
    mode.refresh();
    presets.refresh();
    bypass.refresh();
    history.refresh();
    copy.setButtonText (document.isOnSideB() ? "B to A" : "A to B");
}

void HeaderBar::paint (juce::Graphics& g)
{
    auto wordmark = getLocalBounds().removeFromLeft (wordmarkWidth).toFloat();
    g.setColour (palette::accent);
    g.strokePath (emblem (wordmark.removeFromLeft (34.0f).reduced (1.0f, 4.0f)),
                  { 1.8f, juce::PathStrokeType::curved, juce::PathStrokeType::rounded });
    g.setColour (palette::text);
    g.setFont (palette::boldFont (20.0f));
    g.drawText ("Sincere", wordmark.withTrimmedLeft (7.0f), juce::Justification::centredLeft);
}

void HeaderBar::resized()
{
    RowLayout row { getLocalBounds().withTrimmedLeft (wordmarkWidth) };
    row.fromLeft (mode, 330, 16);
    row.fromRight (bypass, 62, RowLayout::apart);
    row.fromRight (copy, 54);
    row.fromRight (history, UndoBar::width, RowLayout::apart);
    row.fromRight (presets, std::min (280, row.rest.getWidth()));
}
} // namespace sincere
