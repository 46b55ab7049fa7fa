#pragma once

#include "Editor/Widgets/Look.h"
#include "Plugin/Document.h"

namespace sincere
{
/// Undo, redo and A/B.
class UndoBar final : public juce::Component
{
public:
    static constexpr int width = 124;

    explicit UndoBar (Document&);

    void refresh();
    void resized() override;

private:
    Document& document;
    IconButton undo { IconButton::Icon::undo, "Undo", "Undo (Ctrl or Cmd and Z)." };
    IconButton redo { IconButton::Icon::redo, "Redo", "Redo (Ctrl or Cmd, Shift and Z)." };
    juce::TextButton sideA { "A", "The first of two sounds to compare." };
    juce::TextButton sideB { "B", "The second of two sounds to compare. It starts as a copy of A." };
};

/// False if the key is neither undo's nor redo's.
bool handleUndoKey (Document&, const juce::KeyPress&);
} // namespace sincere
