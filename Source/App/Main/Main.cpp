#include "App/Views/MainView.h"
#include "Editor/Widgets/Look.h"
#include "Files/FileError.h"

#include <csignal>

namespace sincere
{
namespace
{
std::atomic<bool> signalled { false };

class MainWindow final : public juce::DocumentWindow
{
public:
    explicit MainWindow (Studio& studio) : DocumentWindow ("Sincere", palette::window, allButtons)
    {
        setUsingNativeTitleBar (true);
        setContentOwned (new MainView (studio), true);
        setResizable (true, false);
        setResizeLimits (Editor::smallestSize.width, Editor::smallestSize.height + TransportBar::height,
                         Editor::largestSize.width, Editor::largestSize.height + TransportBar::height);

        // The remembered size may be that of a larger screen. The margin is for the title bar.
        const auto screen = getParentMonitorArea().withTrimmedTop (32);
        setBoundsConstrained (screen.withSizeKeepingCentre (getWidth(), getHeight()).constrainedWithin (screen));
        Component::setVisible (true);
    }

    void closeButtonPressed() override { juce::JUCEApplication::quit(); }

    /// Until a control has been clicked, keys come here and not to the content.
    bool keyPressed (const juce::KeyPress& key) override { return getContentComponent()->keyPressed (key); }
};

/// What lives from start-up to shut-down, in the order that it is needed.
struct Running
{
    Running()
    {
        // The file dialog, on a desktop that offers none of its own.
        look.setColour (juce::AlertWindow::backgroundColourId, palette::well);
        juce::LookAndFeel::setDefaultLookAndFeel (&look);
    }

    ~Running()
    {
        window.reset();
        juce::LookAndFeel::setDefaultLookAndFeel (nullptr);
    }

    Look look;
    juce::PropertiesFile settings { juce::String (pathText (configurationFolder() / "app.settings")), {} };
    Studio studio { settings };
    std::optional<MainWindow> window;
};

class Application final : public juce::JUCEApplication, private juce::Timer
{
public:
    const juce::String getApplicationName() override { return "Sincere"; }
    const juce::String getApplicationVersion() override { return JUCE_APPLICATION_VERSION_STRING; }

    void initialise (const juce::String&) override
    {
        running = std::make_unique<Running>();
        running->window.emplace (running->studio);
        openNamedFile (getCommandLineParameterArray()[0]);

        // Quitting in good order completes a recording and removes what a bounce has half written.
        const auto noteSignal = [] (int) { signalled = true; };
        for (const auto number : { SIGINT, SIGTERM })
            std::signal (number, noteSignal);
#ifdef SIGHUP
        // Closing the terminal is one more way to quit, unless the app was started with nohup.
        if (std::signal (SIGHUP, noteSignal) == SIG_IGN)
            std::signal (SIGHUP, SIG_IGN);
#endif
        startTimer (200);
    }

    void shutdown() override
    {
        stopTimer();
        if (running != nullptr)
            running->studio.save();
        running.reset();
    }

    /// This is also how macOS passes a file that is opened with the app.
    void anotherInstanceStarted (const juce::String& commandLine) override
    {
        openNamedFile (commandLine.unquoted());
    }

private:
    void openNamedFile (const juce::String& name)
    {
        if (name.isNotEmpty() && running != nullptr)
            running->studio.open (juce::File::getCurrentWorkingDirectory().getChildFile (name));
    }

    void timerCallback() override
    {
        if (signalled)
            quit();
    }

    std::unique_ptr<Running> running;
};
} // namespace
} // namespace sincere

START_JUCE_APPLICATION (sincere::Application)
