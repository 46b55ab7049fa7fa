#include "App/Main/JackLatency.h"
#include "App/Paths.h"
#include "App/Views/DialogLook.h"
#include "App/Views/MainView.h"

#include <csignal>

namespace sincere
{
namespace
{
std::atomic<bool> signalled { false };

/// Previews are large, and Linux often keeps its temporary folder in memory.
std::filesystem::path cacheFolder()
{
#if JUCE_LINUX
    const auto named = juce::SystemStats::getEnvironmentVariable ("XDG_CACHE_HOME", {});
    const juce::File caches (juce::File::isAbsolutePath (named) ? named : "~/.cache");
#else
    const auto caches = juce::File::getSpecialLocation (juce::File::tempDirectory);
#endif
    return pathOf (caches.getChildFile ("Sincere"));
}

class MainWindow final : public juce::DocumentWindow
{
public:
    explicit MainWindow (Studio& studio) : DocumentWindow ("Sincere", palette::window, allButtons)
    {
        setUsingNativeTitleBar (true);
        setContentOwned (new MainView (studio), true);
        setResizable (true, false);
        setResizeLimits (Editor::smallestSize.width, Editor::smallestSize.height + MainView::barsHeight,
                         Editor::largestSize.width, Editor::largestSize.height + MainView::barsHeight);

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
    Running() { juce::LookAndFeel::setDefaultLookAndFeel (&look); }

    ~Running()
    {
        window.reset();
        juce::LookAndFeel::setDefaultLookAndFeel (nullptr);
    }

    DialogLook look;
    juce::PropertiesFile settings { juce::String (pathText (configurationFolder() / "app.settings")), {} };
    Studio studio { settings, cacheFolder() };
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

        // Quitting in good order completes a recording and removes what an export has half written.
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
        reportLatencyToJack (running->studio.latencySamples());
        if (signalled)
            quit();
    }

    std::unique_ptr<Running> running;
};
} // namespace
} // namespace sincere

START_JUCE_APPLICATION (sincere::Application)
