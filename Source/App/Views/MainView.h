#pragma once

#include "App/Views/DevicePanel.h"
#include "App/Views/TransportBar.h"
#include "Editor/Editor.h"

namespace sincere
{
/// The window's content: the app's controls above the plug-in's editor. It takes dropped recordings.
class MainView final : public juce::Component, public juce::FileDragAndDropTarget
{
public:
    explicit MainView (Studio&);

    bool isInterestedInFileDrag (const juce::StringArray& files) override { return files.size() == 1; }
    void filesDropped (const juce::StringArray& files, int, int) override { studio.open (files[0]); }

    bool keyPressed (const juce::KeyPress&) override;
    void resized() override;

private:
    void chooseRecording();
    void chooseBounceFile();
    void choose (const juce::String& title, const juce::File& start, const juce::String& patterns, int browserFlags,
                 std::function<void (const juce::File&)> use);

    Studio& studio;
    TransportBar transport { studio };
    Editor editor { studio.processor() };
    DevicePanel devices { studio };
    std::unique_ptr<juce::FileChooser> chooser;
};
} // namespace sincere
