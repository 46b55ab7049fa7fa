#pragma once

#include "Editor/Bars/PresetPicker.h"
#include "Editor/Widgets/ChoiceControls.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// The mode, presets, undo, A/B and bypass.
class HeaderBar final : public juce::Component
{
public:
    HeaderBar (Processor&, PresetLibrary);

    void refresh();
    void paint (juce::Graphics&) override;
    void resized() override;

private:
    Document& document;
    ChoiceRow mode;
    PresetPicker presets;
    IconButton undo { IconButton::Icon::undo, "Undo", "Undo (Ctrl or Cmd and Z)." };
    IconButton redo { IconButton::Icon::redo, "Redo", "Redo (Ctrl or Cmd, Shift and Z)." };
    juce::TextButton sideA { "A", "The first of two sounds to compare." };
    juce::TextButton sideB { "B", "The second of two sounds to compare. It starts as a copy of A." };
    juce::TextButton copy { "Copy", "Copies the sound being heard to the other side." };
    ChoiceButton bypass;
};
} // namespace sincere
