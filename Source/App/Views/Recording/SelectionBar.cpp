#include "App/Views/Recording/SelectionBar.h"

#include "App/Views/Layout.h"
#include "Bounce/Findings.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
constexpr int selectionButtonHeight = 28;

juce::String selectionText (const std::optional<TimeRange>& range)
{
    if (! range)
        return {};
    return dotted (
        { durationText (range->endSeconds - range->startSeconds) + " at " + clockText (range->startSeconds),
          range->band ? hertzText (range->band->lowHz) + " to " + hertzText (range->band->highHz) : juce::String() });
}
} // namespace

SelectionBar::SelectionBar (Workbench& shown) : bench (shown)
{
    addChildren (*this, { &description, &repair, &protect, &learn, &only, &clear });
    description.setBorderSize ({});
    description.setMinimumHorizontalScale (1.0f);
    repair.onClick = [this] { bench.repairSelection(); };
    protect.onClick = [this] { bench.protectSelection(); };
    learn.onClick = [this] { bench.learnNoiseFromSelection(); };
    only.onClick = [this] { bench.processSelection(); };
    clear.onClick = [this] { bench.clearSelectedEdits(); };
}

void SelectionBar::refresh()
{
    const auto hasSelection = bench.selection().has_value();
    const juce::String hint = "Drag to select a time, or a box in the spectrogram";
    const auto showsHint =
        ! hasSelection && palette::widthOf (hint, palette::font()) < static_cast<float> (description.getWidth());
    description.setText (showsHint ? hint : selectionText (bench.selection()), juce::dontSendNotification);
    description.setColour (juce::Label::textColourId, hasSelection ? palette::text : palette::dimText);
    for (auto* button : { &repair, &protect, &learn, &only, &clear })
        button->setEnabled (hasSelection);
}

bool SelectionBar::handleKey (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    const std::initializer_list<std::pair<int, juce::Button*>> shortcuts {
        { 'r', &repair }, { 'p', &protect },          { 'n', &learn },
        { 'o', &only },   { Key::deleteKey, &clear }, { Key::backspaceKey, &clear }
    };
    for (const auto& [code, button] : shortcuts)
    {
        if (key == Key (code))
        {
            button->onClick();
            return true;
        }
    }
    return false;
}

int SelectionBar::heightFor (int width) noexcept
{
    constexpr int narrowestSingleRow = 640, lineHeight = 20;
    return selectionButtonHeight + (width < narrowestSingleRow ? lineHeight : 0);
}

void SelectionBar::resized()
{
    auto above = getLocalBounds();
    RowLayout row { above.removeFromBottom (selectionButtonHeight) };
    row.fromRight (clear, 50);
    row.fromRight (only, 94);
    row.fromRight (learn, 88);
    row.fromRight (protect, 62);
    row.fromRight (repair, 62, 6);
    description.setBounds (above.isEmpty() ? row.rest : above.withTrimmedBottom (4));
}
} // namespace sincere
