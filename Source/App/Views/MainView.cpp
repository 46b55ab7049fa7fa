#include "App/Views/MainView.h"

#include "Files/FileError.h"

namespace sincere
{
namespace
{
using Browser = juce::FileBrowserComponent;

juce::File fileOf (const FilePlayer& player)
{
    return { juce::String (pathText (player.path())) };
}
} // namespace

MainView::MainView (Studio& shown) : studio (shown)
{
    addAndMakeVisible (transport);
    addAndMakeVisible (editor);
    addChildComponent (devices);
    setWantsKeyboardFocus (true);

    // The window's own frame does the resizing.
    editor.setResizable (false, false);
    setSize (editor.getWidth(), editor.getHeight() + TransportBar::height);

    transport.open.onClick = [this] { chooseRecording(); };
    transport.bounce.onClick = [this] { chooseBounceFile(); };
    transport.audio.setClickingTogglesState (true);
    transport.audio.onClick = [this] { devices.setVisible (transport.audio.getToggleState()); };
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
}

bool MainView::keyPressed (const juce::KeyPress& key)
{
    if (key == juce::KeyPress ('o', juce::ModifierKeys::commandModifier, 0))
        chooseRecording();
    else if (key == juce::KeyPress::escapeKey && devices.isVisible())
        transport.audio.triggerClick();
    else
        return transport.keyPressed (key) || editor.keyPressed (key);
    return true;
}

void MainView::resized()
{
    auto bounds = getLocalBounds();
    transport.setBounds (bounds.removeFromTop (TransportBar::height));
    editor.setBounds (bounds);
    devices.setTopRightPosition (transport.audio.getRight(), transport.audio.getBottom() + 4);
}

void MainView::chooseRecording()
{
    const auto* player = studio.player();
    choose ("Open a recording", player != nullptr ? fileOf (*player) : juce::File(),
            "*.wav;*.rf64;*.w64;*.aif;*.aiff;*.caf;*.flac;*.ogg;*.mp3", Browser::openMode | Browser::canSelectFiles,
            [this] (const juce::File& file) { studio.open (file); });
}

void MainView::chooseBounceFile()
{
    const auto* player = studio.player();
    if (player == nullptr)
        return;

    const auto input = fileOf (*player);
    const auto isWritable = containerForExtension (player->path()) != Container::other;
    const auto extension = isWritable ? input.getFileExtension() : ".wav";
    choose ("Bounce to a new file", input.getSiblingFile (input.getFileNameWithoutExtension() + "-sincere" + extension),
            "*.wav;*.w64;*.aif;*.aiff;*.caf;*.flac",
            Browser::saveMode | Browser::canSelectFiles | Browser::warnAboutOverwriting,
            [this, extension] (const juce::File& chosen)
            {
                // The dialog has asked about replacing only the name that it was given.
                const auto output = chosen.getFileExtension().isEmpty() ? chosen.withFileExtension (extension) : chosen;
                studio.startBounce (output, output == chosen);
            });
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
