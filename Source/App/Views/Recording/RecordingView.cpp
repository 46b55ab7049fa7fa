#include "App/Views/Recording/RecordingView.h"

#include "App/Views/Layout.h"

namespace sincere
{
namespace
{
constexpr int sideScrollBarWidth = 8, barRowHeight = 28;
}

RecordingView::RecordingView (Workbench& shown) : bench (shown)
{
    setOpaque (true);
    addChildren (side, { &findings, &controls });
    sideScroller.setViewedComponent (&side, false);
    sideScroller.setScrollBarsShown (true, false);
    sideScroller.setScrollBarThickness (sideScrollBarWidth);
    sideScroller.setWantsKeyboardFocus (false);
    for (auto* bar : { &sideScroller.getVerticalScrollBar(), &table.scrollBar() })
        bar->setColour (juce::ScrollBar::thumbColourId, palette::outline);
    addChildren (*this, { &tools, &sideScroller, &timeline, &selection, &table, &detail });
}

void RecordingView::refresh()
{
    tools.refresh();
    findings.refresh();
    controls.refresh();
    layOutSide();
    // Until there can be repairs to review, the picture has their room.
    const auto settings = bench.document().controls().parameters().settings();
    if (const auto reviews = settings.findsDamage() || ! bench.repairs().empty(); reviews != table.isVisible())
    {
        table.setVisible (reviews);
        detail.setVisible (reviews);
        resized();
    }
    timeline.refresh();
    selection.refresh();
    table.refresh();
    detail.refresh();
}

bool RecordingView::handleKey (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    if (key == Key::upKey || key == Key::downKey)
        table.step (key == Key::upKey ? -1 : 1);
    else if (key == Key ('x'))
        bench.toggleChosenRefusal();
    else if (key == Key ('c'))
        bench.compareChosenRepair();
    else if (key == Key ('s'))
        bench.applySuggestion();
    else
        return tools.handleKey (key) || selection.handleKey (key) || timeline.handleKey (key);
    return true;
}

void RecordingView::paint (juce::Graphics& g)
{
    g.fillAll (palette::window);
    g.setColour (palette::field);
    g.fillRect (0, tools.getBottom() + 8, getWidth(), 1);
}

void RecordingView::resized()
{
    constexpr auto margin = RowLayout::apart;
    auto bounds = getLocalBounds().reduced (margin, 8);
    const auto sideWidth = std::clamp (getWidth() / 5, 220, 264);
    tools.setPresetWidth (sideWidth);
    tools.setBounds (bounds.removeFromTop (barRowHeight));
    bounds.removeFromTop (2 * 8 + 1);

    sideScroller.setBounds (bounds.removeFromLeft (sideWidth + sideScrollBarWidth + 2));
    layOutSide();

    auto review = bounds.removeFromRight (table.isVisible() ? std::clamp (getWidth() / 4, 250, 310) : 0);
    detail.setBounds (review.removeFromBottom (std::min (review.getHeight() / 2, 320)));
    table.setBounds (review.withTrimmedBottom (8));

    bounds.removeFromRight (table.isVisible() ? margin : 0);
    const auto selectionWidth = bounds.getWidth() - TimelineGeometry::gutterWidth;
    selection.setBounds (
        bounds.removeFromBottom (SelectionBar::heightFor (selectionWidth)).removeFromRight (selectionWidth));
    timeline.setBounds (bounds.withTrimmedBottom (8));
}

void RecordingView::layOutSide()
{
    const auto width = std::max (sideScroller.getWidth() - sideScrollBarWidth - 2, 1);
    findings.setBounds (0, 0, width, findings.heightFor (width));
    controls.setBounds (0, findings.getBottom() + 8, width, controls.neededHeight());
    side.setSize (width, controls.getBottom());
}
} // namespace sincere
