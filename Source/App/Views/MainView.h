#pragma once

#include "App/Views/DevicePanel.h"
#include "App/Views/ExportPanel.h"
#include "App/Views/MessageLine.h"
#include "App/Views/SourceBar.h"
#include "Editor/Editor.h"
#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
class RecordingView;

/// The window's content: the app's bars, and the plug-in's editor for the live input or a recording's own view. It
/// takes dropped recordings.
class MainView final : public juce::Component,
                       public juce::FileDragAndDropTarget,
                       public NoticeBoard,
                       private juce::Timer
{
public:
    static constexpr int barsHeight = SourceBar::height + MessageLine::height;

    explicit MainView (Studio&);
    ~MainView() override;

    bool isInterestedInFileDrag (const juce::StringArray& files) override { return files.size() == 1; }
    void filesDropped (const juce::StringArray& files, int, int) override { studio.open (files[0]); }
    void showNotice (const juce::String& notice) override { studio.announce ({ notice }); }

    bool keyPressed (const juce::KeyPress&) override;
    void resized() override;

private:
    void timerCallback() override;
    void followSource();
    void chooseRecording();
    void showExportPanel();
    void choose (const juce::String& title, const juce::File& start, const juce::String& patterns, int browserFlags,
                 std::function<void (const juce::File&)> use);

    Studio& studio;
    bool hasRememberedSize { studio.processor().document().editorSize() != EditorSize() };
    Look look;
    SourceBar bar { studio };
    MessageLine messages { studio };
    Editor editor { studio.processor() };
    std::unique_ptr<RecordingView> recording;
    DevicePanel devices { studio };
    ExportPanel exporter;
    std::optional<juce::TooltipWindow> tooltips;
    std::unique_ptr<juce::FileChooser> chooser;
};
} // namespace sincere
