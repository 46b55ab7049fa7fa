#pragma once

#include "Editor/Bars/PresetPicker.h"
#include "Editor/Bars/UndoBar.h"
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
    UndoBar history { document };
    juce::TextButton copy { "Copy", "Copies the sound being heard to the other side." };
    ChoiceButton bypass;
};
} // namespace sincere
