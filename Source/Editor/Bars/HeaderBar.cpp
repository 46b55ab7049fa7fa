#include "Editor/Bars/HeaderBar.h"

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
    for (auto* child :
         std::initializer_list<Component*> { &mode, &presets, &undo, &redo, &sideA, &sideB, &copy, &bypass })
        addAndMakeVisible (child);

    undo.onClick = [this] { document.undo(); };
    redo.onClick = [this] { document.redo(); };
    copy.onClick = [this] { document.copyToOtherSide(); };
    for (auto* side : { &sideA, &sideB })
    {
        side->setToggleable (true);
        side->onClick = [this, side]
        {
            if (document.isOnSideB() != (side == &sideB))
                document.switchSides();
        };
    }
    bypass.setColour (juce::TextButton::buttonOnColourId, palette::warning);
}

void HeaderBar::refresh()
{
    mode.refresh();
    presets.refresh();
    bypass.refresh();
    undo.setEnabled (document.canUndo());
    redo.setEnabled (document.canRedo());

    const auto onSideB = document.isOnSideB();
    sideA.setToggleState (! onSideB, juce::dontSendNotification);
    sideB.setToggleState (onSideB, juce::dontSendNotification);
    copy.setButtonText (onSideB ? "B to A" : "A to B");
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
    auto row = getLocalBounds().withTrimmedLeft (wordmarkWidth);
    mode.setBounds (row.removeFromLeft (330));

    const auto place = [&] (Component& child, int width, int gap)
    {
        child.setBounds (row.removeFromRight (width));
        row.removeFromRight (gap);
    };
    place (bypass, 62, 12);
    place (copy, 54, 2);
    place (sideB, 26, 2);
    place (sideA, 26, 12);
    place (redo, 28, 2);
    place (undo, 28, 12);
    place (presets, std::min (280, row.getWidth() - 16), 0);
}
} // namespace sincere
