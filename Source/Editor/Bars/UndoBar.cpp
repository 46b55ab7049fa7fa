#include "Editor/Bars/UndoBar.h"

#include "Editor/Widgets/RowLayout.h"

namespace sincere
{
UndoBar::UndoBar (Document& edited) : document (edited)
{
    for (auto* child : std::initializer_list<Component*> { &undo, &redo, &sideA, &sideB })
        addAndMakeVisible (child);

    undo.onClick = [this] { document.undo(); };
    redo.onClick = [this] { document.redo(); };
    for (auto* side : { &sideA, &sideB })
        side->onClick = [this, side]
        {
            if (document.isOnSideB() != (side == &sideB))
                document.switchSides();
        };
}

void UndoBar::refresh()
{
    undo.setEnabled (document.canUndo());
    redo.setEnabled (document.canRedo());
    setLit (sideA, ! document.isOnSideB());
    setLit (sideB, document.isOnSideB());
}

void UndoBar::resized()
{
    RowLayout row { getLocalBounds() };
    row.fromLeft (undo, 28);
    row.fromLeft (redo, 28, RowLayout::apart);
    row.fromLeft (sideA, 26);
    row.fromLeft (sideB, 26);
}

bool handleUndoKey (Document& document, const juce::KeyPress& key)
{
    constexpr auto command = juce::ModifierKeys::commandModifier, shift = juce::ModifierKeys::shiftModifier;
    if (key == juce::KeyPress ('z', command, 0))
        document.undo();
    else if (key == juce::KeyPress ('z', command | shift, 0) || key == juce::KeyPress ('y', command, 0))
        document.redo();
    else
        return false;
    return true;
}
} // namespace sincere
