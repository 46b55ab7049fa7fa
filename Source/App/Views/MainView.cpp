#include "App/Views/MainView.h"

#include "App/Paths.h"
#include "App/Views/Recording/RecordingView.h"

namespace sincere
{
namespace
{
using Browser = juce::FileBrowserComponent;

/// A recording wants more room than the plug-in's editor.
constexpr EditorSize firstWindowSize { 1440, 800 };
constexpr int windowFramesPerSecond = 30;
} // namespace

MainView::MainView (Studio& shown) : studio (shown)
{
    setLookAndFeel (&look);
    addChildren (*this, { &bar, &messages, &editor });
    addChildComponent (devices);
    addChildComponent (exporter);
    setWantsKeyboardFocus (true);

    // The window's own frame does the resizing.
    editor.setResizable (false, false);
    const auto size = hasRememberedSize ? EditorSize { editor.getWidth(), editor.getHeight() } : firstWindowSize;
    setSize (size.width, size.height + barsHeight);

    bar.open.onClick = [this] { chooseRecording(); };
    bar.exportFile.onClick = [this] { showExportPanel(); };
    bar.audio.setClickingTogglesState (true);
    bar.audio.onClick = [this] { devices.setVisible (bar.audio.getToggleState()); };
    devices.onChooseFolder = [this]
    {
        choose ("Choose the folder for recordings", studio.recordingFolder(), {},
                Browser::openMode | Browser::canSelectDirectories,
                [this] (const juce::File& folder)
                {
                    studio.setRecordingFolder (folder);
                    devices.refresh();
                });
    };
    exporter.onExport = [this] (const ExportChoices& choices) { studio.startExport (choices); };
    exporter.onBrowse = [this] (const juce::File& start)
    {
        choose ("Export to", start, "*", Browser::saveMode | Browser::canSelectFiles,
                [this] (const juce::File& file) { exporter.setOutput (file); });
    };

    studio.onSourceChanged = [this] { followSource(); };
    followSource();
    startTimerHz (windowFramesPerSecond);
}

MainView::~MainView()
{
    studio.onSourceChanged = nullptr;
    setLookAndFeel (nullptr);
}

void MainView::followSource()
{
    if (recording != nullptr && &recording->workbench() != studio.workbench())
        recording.reset();
    if (recording == nullptr && studio.workbench() != nullptr)
    {
        recording = std::make_unique<RecordingView> (*studio.workbench());
        addChildComponent (*recording, 0);
    }

    if (recording != nullptr)
        recording->setVisible (! studio.isLive());
    editor.setVisible (studio.isLive());
    exporter.setVisible (false);

    // The editor shows the tooltips while it is there.
    if (studio.isLive())
        tooltips.reset();
    else if (! tooltips)
        tooltips.emplace (this);

    resized();
    repaint();
    MainView::timerCallback();
    if (! studio.isLive() && isShowing())
        recording->takeKeys();
}

void MainView::timerCallback()
{
    bar.refresh();
    messages.refresh();
    if (studio.isLive())
        return;
    if (messages.getHeight() != messages.wantedHeight())
        resized();
    recording->refresh();
}

bool MainView::keyPressed (const juce::KeyPress& key)
{
    constexpr auto command = juce::ModifierKeys::commandModifier;
    if (key == juce::KeyPress ('o', command, 0))
        chooseRecording();
    else if (key == juce::KeyPress ('e', command, 0))
        showExportPanel();
    else if (key == juce::KeyPress::escapeKey && devices.isVisible())
        bar.audio.triggerClick();
    else if (key == juce::KeyPress::escapeKey && exporter.isVisible())
        exporter.setVisible (false);
    else if (studio.isLive())
        return bar.keyPressed (key) || editor.keyPressed (key);
    else
        return ! exporter.hasKeyboardFocus (true) && recording->handleKey (key);
    return true;
}

void MainView::resized()
{
    auto bounds = getLocalBounds();
    bar.setBounds (bounds.removeFromTop (SourceBar::height));
    messages.setBounds (studio.isLive() ? bounds.removeFromTop (MessageLine::height)
                                        : bounds.removeFromBottom (messages.wantedHeight()));
    editor.setBounds (getLocalBounds().withTrimmedTop (barsHeight));
    if (recording != nullptr)
        recording->setBounds (bounds);
    devices.setTopRightPosition (bar.audio.getRight(), bar.audio.getBottom() + 4);
    exporter.setTopRightPosition (bar.exportFile.getRight(), bar.exportFile.getBottom() + 4);
}

void MainView::chooseRecording()
{
    // Recorders name their files in capitals, which the patterns of Linux's dialogs tell apart.
    const juce::String patterns =
        "*.wav;*.bwf;*.rf64;*.w64;*.aif;*.aiff;*.caf;*.flac;*.ogg;*.opus;*.mp3;*.m4a;*.mp4;*.mov;*.mkv;*.webm";
    auto* bench = studio.workbench();
    choose ("Open a recording", bench != nullptr ? fileAt (bench->document().path()) : juce::File(),
            patterns + ";" + patterns.toUpperCase(), Browser::openMode | Browser::canSelectFiles,
            [this] (const juce::File& file) { studio.open (file); });
}

void MainView::showExportPanel()
{
    if (studio.isLive() || studio.exportTask() != nullptr)
        return;
    auto& bench = *studio.workbench();
    exporter.showFor (fileAt (bench.document().path()), bench.info(),
                      bench.player().listening().tap == Tap::removed ? Listen::removed : Listen::output);
}

void MainView::choose (const juce::String& title, const juce::File& start, const juce::String& patterns,
                       int browserFlags, std::function<void (const juce::File&)> use)
{
    chooser = std::make_unique<juce::FileChooser> (title, start, patterns);
    chooser->launchAsync (browserFlags,
                          [useChosen = std::move (use)] (const juce::FileChooser& finished)
                          {
                              if (finished.getResult() != juce::File())
                                  useChosen (finished.getResult());
                          });
}
} // namespace sincere
