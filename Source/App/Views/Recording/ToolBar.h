#pragma once

#include "App/Views/Recording/Timeline.h"
#include "Editor/Bars/PresetPicker.h"
#include "Editor/Bars/UndoBar.h"
#include "Editor/Widgets/LevelBar.h"

namespace sincere
{
/// Presets, the transport, what is heard and seen, the zoom, undo and A/B.
class ToolBar final : public juce::Component
{
public:
    ToolBar (Workbench&, Timeline&);

    void setPresetWidth (int width) noexcept { presetWidth = width; }
    void refresh();
    bool handleKey (const juce::KeyPress&);
    void resized() override;

private:
    static constexpr float silentDb = -60.0f;

    void offerChannels();
    void showPeak();

    Workbench& bench;
    Document& document { bench.document().controls().document() };
    int presetWidth = 0;

    PresetPicker presets { document, PresetLibrary() };
    juce::TextButton play { "Play", "Play from the cursor, or the selection alone, and pause (Space)." };
    juce::TextButton loop { "Loop", "Repeat the selection, or the whole file (L)." };
    juce::Label clock { "Position" };
    juce::TextButton input { "Input", "See and hear the file as it came (1)." };
    juce::TextButton result { "Result", "See and hear exactly what an export would hold (2)." };
    juce::TextButton removed { "Removed", "See and hear only what is taken away (3)." };
    std::array<juce::TextButton*, 3> taps { &input, &result, &removed };
    juce::ComboBox channel;

    IconButton zoomOut { IconButton::Icon::minus, "Zoom out", "Zoom out (minus, or the wheel)." };
    IconButton zoomIn { IconButton::Icon::plus, "Zoom in", "Zoom in (plus, or the wheel)." };
    juce::TextButton fit { "Fit", "Show the selection, or else the whole file (F)." };
    LevelBar meter { "Peak", "The highest sample since Play. Above 0 dBFS it is played turned down, never clipped.",
                     plot::Ink::output };
    float meterDb = silentDb, heldDb = silentDb;
    bool wasPlaying = false;

    UndoBar history { document };
};
} // namespace sincere
