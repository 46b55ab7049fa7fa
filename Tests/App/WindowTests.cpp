#include "App/Launch.h"
#include "App/Views/MainView.h"
#include "App/Views/Recording/Timeline.h"

#include <numbers>

// The real window on a real X server, worked by xdotool's mouse and keyboard. CTest runs it under xvfb-run.
namespace sincere::test
{
namespace
{
constexpr int interviewRateHz = 48000;
constexpr double knockSeconds = 0.12;

struct Interview
{
    Signal audio;
    double knockStartSeconds = 0.0;
};

/// A voice, clipped at the converter over hiss and mains hum, with a knock on the table in one of its pauses.
Interview spoiledInterview()
{
    Interview take { Signal (interviewRateHz) };
    for (const auto* words : { "Front_Center", "Front_Left", "Rear_Right", "Side_Left", "Rear_Center", "Side_Right" })
    {
        for (const auto sample :
             readSound (Path ("/usr/share/sounds/alsa") / (std::string (words) + ".wav")).narrow (0))
            take.audio.push_back (1.6f * sample);
        if (words == std::string ("Rear_Right"))
            take.knockStartSeconds = static_cast<double> (take.audio.size()) / interviewRateHz + 0.35;
        take.audio.resize (take.audio.size() + 4 * interviewRateHz / 5);
    }

    const auto frames = static_cast<int> (take.audio.size());
    take.audio = sumOf (take.audio, seededNoise (frames, 1, 0.006));
    for (const auto harmonic : { 1, 2, 3, 5 })
        take.audio = sumOf (take.audio, tone (frames, 50.0 * harmonic, interviewRateHz, 0.02 / harmonic, harmonic));
    for (int n = 0; n < knockSeconds * interviewRateHz; ++n)
    {
        const auto seconds = static_cast<double> (n) / interviewRateHz, turn = 2.0 * std::numbers::pi * seconds;
        take.audio[std::lround (take.knockStartSeconds * interviewRateHz) + n] +=
            static_cast<float> (0.2 * std::exp (-seconds / 0.02) * (std::sin (130.0 * turn) + std::sin (310.0 * turn)));
    }
    for (auto& sample : take.audio)
        sample = std::clamp (sample, -0.5f, 0.5f);
    return take;
}

/// Returns its output. The message loop runs meanwhile.
juce::String runProgram (const juce::StringArray& words)
{
    juce::ChildProcess process;
    REQUIRE (process.start (words));
    auto output = std::async (std::launch::async, [&] { return process.readAllProcessOutput(); });
    runUntil ([&] { return output.wait_for (std::chrono::seconds (0)) == std::future_status::ready; });
    return output.get();
}

class Desktop
{
public:
    explicit Desktop (const ScratchFolder& scratch) : launch (scratch, false)
    {
        view.setOpaque (true);
        view.addToDesktop (0);
        view.setVisible (true);
        runUntil ([this] { return view.isShowing(); });
        const auto window = juce::String (reinterpret_cast<juce::pointer_sized_int> (view.getWindowHandle()));
        xdotool ({ "windowfocus", "--sync", window });
    }

    Workbench& drop (const Path& recording)
    {
        view.filesDropped ({ fileAt (recording).getFullPathName() }, 0, 0);
        runUntil ([this] { return ! launch.studio.isOpening(); });
        REQUIRE (launch.studio.workbench() != nullptr);
        return *launch.studio.workbench();
    }

    /// The one on show, by its name, its title or its text.
    template <typename Wanted = juce::Component>
    Wanted& find (const juce::String& name)
    {
        Wanted* found = nullptr;
        runUntil ([&] { return (found = findIn<Wanted> (view, name)) != nullptr; });
        return *found;
    }

    void click (juce::Component& target, juce::Point<int> point)
    {
        moveTo (target, point.toFloat());
        xdotool ({ "click", "1" });
    }

    void click (const juce::String& name)
    {
        auto& button = find<juce::Button> (name);
        runUntil ([&] { return button.isEnabled(); });
        click (button, button.getLocalBounds().getCentre());
    }

    void wheelUp (juce::Component& target, juce::Point<float> point)
    {
        moveTo (target, point.translated (0.0f, -1.0f));
        xdotool ({ "click", "4" });
    }

    void drag (juce::Component& target, juce::Rectangle<float> box)
    {
        moveTo (target, box.getTopLeft());
        xdotool ({ "mousedown", "1" });
        moveTo (target, box.getCentre());
        moveTo (target, box.getBottomRight());
        xdotool ({ "mouseup", "1" });
    }

    /// It returns once the window has had the events.
    static void xdotool (juce::StringArray words)
    {
        words.insert (0, "xdotool");
        CHECK (runProgram (words) == "");
        juce::MessageManager::getInstance()->runDispatchLoopUntil (50);
    }

    Launch launch;
    MainView view { launch.studio };

private:
    static void moveTo (juce::Component& target, juce::Point<float> point)
    {
        const auto onScreen = target.localPointToGlobal (point).roundToInt();
        xdotool ({ "mousemove", juce::String (onScreen.x), juce::String (onScreen.y) });
    }

    template <typename Wanted>
    static Wanted* findIn (juce::Component& parent, const juce::String& name)
    {
        const auto* button = dynamic_cast<juce::Button*> (&parent);
        if (auto* wanted = dynamic_cast<Wanted*> (&parent);
            wanted != nullptr && (parent.getTitle() == name || (button != nullptr && button->getButtonText() == name)))
            return wanted;
        for (auto* child : parent.getChildren())
            if (auto* found = child->isVisible() ? findIn<Wanted> (*child, name) : nullptr)
                return found;
        return nullptr;
    }
};

std::string labelRow (const TimeRange& range)
{
    const auto number = [] (double value) { return juce::String (value, 12).toStdString(); };
    return number (range.startSeconds) + "\t" + number (range.endSeconds) + "\tlabel\n"
           + (range.band ? "\\\t" + number (range.band->lowHz) + "\t" + number (range.band->highHz) + "\n" : "");
}

double rmsDbAt (const Signal& audio, double startSeconds, double seconds)
{
    const auto part = std::span (audio).subspan (std::lround (startSeconds * interviewRateHz),
                                                 std::lround (seconds * interviewRateHz));
    return 20.0 * std::log10 (rmsOf (part));
}

Signal resultOf (Workbench& bench)
{
    TapReader::Channels audio;
    bench.preview().reader().read (Tap::result, { 0, bench.info().frames }, audio);
    return audio.front();
}
} // namespace

TEST_CASE ("An interview is opened, mended, reviewed, exported and reopened in the real window", "[.window]")
{
    // As in an app, JUCE then ignores the X server's complaints that there is no window manager.
    juce::JUCEApplicationBase::createInstance = []() -> juce::JUCEApplicationBase* { return nullptr; };

    const ScratchFolder scratch;
    const auto take = spoiledInterview();
    const auto input = scratch / "interview.wav";
    writeSound (input, soundOf ({ take.audio }, SF_FORMAT_WAV | SF_FORMAT_PCM_24));

    RecordingState finished;
    std::vector<std::string> options;
    {
        Desktop desktop (scratch);
        auto& bench = desktop.drop (input);
        auto& recording = bench.document();

        // What was found, and one click.
        desktop.find<juce::Button> ("Apply suggestion");
        const auto found = desktop.find ("Found").getDescription().toLowerCase();
        for (const auto* word : { "noise", "hum", "clip" })
            CHECK (found.contains (word));
        options = bench.inspection().result().options;
        desktop.click ("Apply suggestion");
        runUntil ([&] { return recording.job().settings.repairClips; });
        desktop.launch.finishRendering();
        const auto suggested = resultOf (bench);
        CHECK (rmsDbAt (suggested, 0.2, 0.6) < rmsDbAt (take.audio, 0.2, 0.6) - 15.0);
        CHECK (peakOf (suggested) > 0.6);

        // The least sure repair is at the top of the list, and one key refuses it.
        auto& list = desktop.find<juce::ListBox> ("Repairs");
        runUntil ([&] { return list.getRowContainingPosition (20, 10) == 0; });
        const auto leastSure = *std::ranges::min_element (bench.repairs(), &ListedRepair::isLessSureThan);
        desktop.click (list, { 20, 10 });
        runUntil ([&] { return bench.chosenRepair() == leastSure; });
        Desktop::xdotool ({ "key", "x" });
        runUntil ([&] { return recording.edits().refusals.size() == 1; });
        desktop.launch.finishRendering();
        const auto peakOfRefused = [&] (const Signal& audio)
        { return peakOf (std::span (audio).subspan (leastSure.range.start, leastSure.range.length())); };
        CHECK (peakOfRefused (resultOf (bench)) < peakOfRefused (suggested) - 0.05);

        // A box around the knock, after zooming in on it.
        auto& timeline = desktop.find<Timeline> ("Timeline");
        const auto& where = timeline.geometry();
        const auto knock = take.knockStartSeconds;
        desktop.drag (
            timeline,
            where.boxOf ({ knock - 0.5, knock + 0.5 }).withY (where.waveform.toFloat().getCentreY()).withHeight (2.0f));
        desktop.click ("Fit");
        runUntil ([&] { return where.visibleSeconds.getLength() < 1.5; });
        Desktop::xdotool ({ "key", "Escape" });
        desktop.wheelUp (timeline, where.frequencyScale().toFloat().getRelativePoint (0.5f, 0.999f));
        runUntil ([&] { return where.visibleHeights.getEnd() < 0.9; });
        desktop.drag (timeline, where.boxOf ({ knock - 0.01, knock + knockSeconds, FrequencyBand { 5.0, 3000.0 } }));
        desktop.click ("Repair");
        runUntil ([&] { return recording.edits().marked.size() == 1; });
        CHECK (recording.edits().marked[0].band.value_or (FrequencyBand()).highHz == Approx (3000.0).epsilon (0.03));

        const auto mended = recording.state();
        Desktop::xdotool ({ "key", "ctrl+z" });
        runUntil ([&] { return recording.edits().marked.empty(); });
        desktop.click ("Redo");
        runUntil ([&] { return recording.state() == mended; });
        desktop.launch.finishRendering();
        CHECK (rmsDbAt (resultOf (bench), knock, knockSeconds) < rmsDbAt (take.audio, knock, knockSeconds) - 20.0);

        // While what was removed is being heard, the export warns.
        desktop.click ("Removed");
        desktop.click ("Export...");
        CHECK (desktop.find<juce::Label> ("Warning").getText().contains ("removed"));
        Desktop::xdotool ({ "key", "Escape", "2", "ctrl+e" });
        runUntil ([&] { return desktop.find<juce::Label> ("Warning").getText().isEmpty(); });

        Desktop::xdotool ({ "type", "final.flac" });
        Desktop::xdotool (
            { "key", "Tab", "Tab", "Tab", "Down", "Tab", "Down", "Down", "Down", "Down", "Down", "Down" });
        runUntil ([&] { return desktop.find<juce::ComboBox> ("Peak ceiling").getText() == "-6.0 dBTP"; });
        desktop.click ("Export");
        runUntil ([&] { return desktop.launch.studio.message().text.startsWith ("Exported final.flac"); });
        CHECK (desktop.launch.studio.message().text.contains ("clip"));
        finished = recording.state();
    }

    const auto exported = readSound (scratch / "final.flac");
    CHECK (exported.format == (SF_FORMAT_FLAC | SF_FORMAT_PCM_16));
    CHECK (20.0 * std::log10 (peakOf (exported.narrow (0))) == Approx (-6.05).margin (0.06));

    writeBytes (scratch / "marks.txt", labelRow (finished.edits.marked.at (0)));
    writeBytes (scratch / "refused.txt", labelRow (finished.edits.refusals.at (0).where.time));
    juce::StringArray command { SINCERE_PROGRAM, "bounce",
                                input.string(),  (scratch / "bounced.flac").string(),
                                "--missing",     (scratch / "marks.txt").string(),
                                "--protect",     (scratch / "refused.txt").string(),
                                "--format",      "pcm16",
                                "--ceiling",     "-6" };
    for (const auto& option : options)
        command.add (option);
    INFO (runProgram (command));
    CHECK ((contentsOf (scratch / "bounced.flac") == contentsOf (scratch / "final.flac")));

    Desktop again (scratch);
    auto& bench = again.drop (input);
    CHECK (bench.document().state() == finished);
    again.find<juce::Button> ("Suggestion applied");
    CHECK (std::ranges::count (bench.repairs(), ListedRepair::State::refused, &ListedRepair::state) == 1);
}
} // namespace sincere::test
