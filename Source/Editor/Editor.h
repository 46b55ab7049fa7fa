#pragma once

#include "Plugin/Processor.h"
#include "State/PresetLibrary.h"

namespace sincere
{
/// The plug-in's window, which the app shows too. While it is hidden neither it nor the audio thread works for it.
class Editor final : public juce::AudioProcessorEditor, private juce::Timer
{
public:
    explicit Editor (Processor&, PresetLibrary = PresetLibrary());
    ~Editor() override;

    static constexpr EditorSize smallestSize { 960, 640 }, usualSize { 1100, 740 }, largestSize { 2560, 1600 };
    static constexpr int framesPerSecond = 25;

    /// One frame: catches up with the audio and the controls. A timer calls it while the editor is showing.
    void refresh();

    void resized() override;
    void visibilityChanged() override { followVisibility(); }
    void parentHierarchyChanged() override { followVisibility(); }
    bool keyPressed (const juce::KeyPress&) override;

private:
    class Content;

    void timerCallback() override;
    void followVisibility();

    Processor& owner;
    std::unique_ptr<juce::LookAndFeel> look;
    std::unique_ptr<Content> content;
    std::optional<juce::TooltipWindow> tooltips;
};
} // namespace sincere
