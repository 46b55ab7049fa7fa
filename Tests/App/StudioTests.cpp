#include "App/Launch.h"
#include "Bounce/Bounce.h"
#include "State/StateFormat.h"

namespace sincere::test
{
TEST_CASE ("At first launch the app is muted until one click, and says what is missing")
{
    const ScratchFolder scratch;
    const auto withSpeaker = GENERATE (false, true);
    Launch launch (scratch, withSpeaker);
    CHECK (launch.studio.message().isWarning);
    CHECK (launch.studio.message().text.startsWith (withSpeaker ? "There is no input" : "No audio device"));

    CHECK (launch.studio.isMuted());
    launch.studio.setMuted (false);
    CHECK_FALSE (launch.studio.isMuted());
}

TEST_CASE ("Each recording keeps its own edits and controls, across other files and launches")
{
    const ScratchFolder scratch;
    for (const auto* name : { "first.wav", "second.wav" })
        writeSound (scratch / name, soundOf ({ seededNoise (9000) }));

    RecordingState kept;
    {
        Launch launch (scratch, false);
        auto& bench = launch.open (scratch / "first.wav");
        bench.select (TimeRange { 0.1, 0.11 });
        bench.repairSelection();
        bench.document().controls().parameters()["gain"].setAsGesture (-3.0);
        kept = bench.document().state();
        CHECK (kept.edits.marked.size() == 1);

        CHECK (launch.open (scratch / "second.wav").document().state() == RecordingState());
        CHECK (launch.open (scratch / "first.wav").document().state() == kept);
        CHECK (launch.studio.processor().parameters().settings().gainDb == 0.0);
    }

    Launch launch (scratch, false);
    CHECK (launch.open (scratch / "first.wav").document().state() == kept);

    writeBytes (scratch / "notes.wav", "not audio");
    CHECK (launch.open (scratch / "notes.wav").document().state() == kept);
    CHECK (launch.studio.message().isWarning);
    CHECK (launch.studio.message().text.contains ("notes.wav"));
}

TEST_CASE ("The marks and sound of version 0.1.0 go to their recording, even if another is opened first")
{
    const ScratchFolder scratch;
    for (const auto* name : { "marked.wav", "other.wav" })
        writeSound (scratch / name, soundOf ({ seededNoise (9000) }));
    const auto oldSettings =
        R"(<PROPERTIES><VALUE name="markedRecording" val=")" + (scratch / "marked.wav").string()
        + R"("/><VALUE name="session" val='{"format":"sincere-session","version":1,"side-b":false,"marked":[[0.1,0.11]],
        "host-clock":"auto","editor-size":[0,0],"sound":{"controls":{"window":"live","gain":-6}}}'/></PROPERTIES>)";
    writeBytes (scratch / "app.settings", oldSettings);

    CHECK (Launch (scratch, false).open (scratch / "other.wav").document().state() == RecordingState());
    for (int launches = 0; launches < 2; ++launches)
    {
        Launch launch (scratch, false);
        const auto job = launch.open (scratch / "marked.wav").document().job();
        CHECK (job.marked == std::vector<TimeRange> { { 0.1, 0.11 } });
        CHECK (job.settings.gainDb == -6.0);
        CHECK (launch.studio.processor().document().markedRanges().empty());
        CHECK (launch.studio.processor().parameters().settings().gainDb == -6.0);
    }

    RecordingState worked;
    {
        Launch launch (scratch, false);
        auto& recording = launch.open (scratch / "marked.wav").document();
        recording.edit ([] (Edits& edits) { edits.protect ({ 0.0, 0.05 }); });
        recording.controls().parameters()["gain"].setAsGesture (-1.0);
        worked = recording.state();
    }
    writeBytes (scratch / "app.settings", oldSettings);
    CHECK (Launch (scratch, false).open (scratch / "marked.wav").document().state() == worked);
}

TEST_CASE ("Two windows on one recording share its edits, and lose none that were made at the same moment")
{
    const ScratchFolder scratch;
    writeSound (scratch / "in.wav", soundOf ({ seededNoise (9000) }));
    Launch first (scratch, false), second (scratch, false);
    auto &one = first.open (scratch / "in.wav").document(), &other = second.open (scratch / "in.wav").document();
    const auto protect = [] (RecordingDocument& recording, double seconds) {
        recording.edit ([&] (Edits& edits) { edits.protect ({ seconds, seconds + 0.01 }); });
    };

    protect (one, 0.0);
    runUntil ([&] { return other.edits() == one.edits(); });
    protect (other, 0.02);
    runUntil ([&] { return one.edits().protectedRanges.size() == 2; });

    protect (one, 0.04);
    protect (other, 0.06);
    first.studio.save();
    second.studio.save();
    const auto aside = second.studio.message().text.fromFirstOccurrenceOf ("set aside as ", false, false);
    CHECK (recordingStateFromJson (contentsOf (aside.dropLastCharacters (1).toStdString())) == one.state());
}

TEST_CASE ("A recording that is saved over while it is open is not exported until it has been opened again")
{
    const ScratchFolder scratch;
    const auto input = scratch / "in.wav";
    writeSound (input, soundOf ({ seededNoise (9000, 1) }));
    Launch launch (scratch, false);
    launch.open (input).document().edit ([] (Edits& edits) { edits.mark ({ 0.1, 0.11 }); });
    const auto written = std::filesystem::last_write_time (input);
    writeSound (input, soundOf ({ seededNoise (12000, 2) }));
    std::filesystem::last_write_time (input, written + std::chrono::seconds (10));

    launch.studio.startExport ({ scratch / "out.wav" });
    CHECK (launch.studio.exportTask() == nullptr);
    CHECK (launch.studio.message().text.contains ("Open it again"));

    CHECK (launch.open (input).document().edits() == Edits());
    CHECK (launch.studio.message().text.contains ("starts afresh"));
    launch.studio.startExport ({ scratch / "out.wav" });
    CHECK (launch.studio.exportTask() != nullptr);
}

TEST_CASE ("Opening can be cancelled, and a box says what will use only its time")
{
    const ScratchFolder scratch;
    writeSound (scratch / "in.wav", soundOf ({ seededNoise (9000) }));
    Launch launch (scratch, false);
    auto& bench = launch.open (scratch / "in.wav");
    launch.studio.open (fileAt (scratch / "in.wav"));
    CHECK (launch.studio.message().text == "Opening in.wav...");
    launch.studio.cancel();
    CHECK_FALSE (launch.studio.isOpening());
    REQUIRE (launch.studio.workbench() == &bench);

    bench.select (TimeRange { 0.0, 0.1, FrequencyBand { 100.0, 200.0 } });
    CHECK (launch.studio.message().text.contains ("at all frequencies"));
}

TEST_CASE ("No file takes the place of the live input while that is being recorded")
{
    const ScratchFolder scratch;
    writeSound (scratch / "in.wav", soundOf ({ seededNoise (9000) }));
    Launch launch (scratch, true);
    auto& studio = launch.studio;
    launch.open (scratch / "in.wav");
    studio.setLive (true);
    studio.setRecordingFolder (fileAt (scratch / "takes"));
    launch.speaker().pull();
    runUntil ([&] { return studio.isDeviceRunning(); });

    studio.open (fileAt (scratch / "in.wav"));
    studio.setRecording (true);
    REQUIRE (studio.recorder().isRecording());
    CHECK_FALSE (studio.isOpening());

    studio.open (fileAt (scratch / "in.wav"));
    studio.setLive (false);
    CHECK_FALSE (studio.isOpening());
    CHECK (studio.isLive());
    CHECK (studio.message().text.startsWith ("Stop recording"));

    studio.setRecording (false);
    studio.setLive (false);
    CHECK_FALSE (studio.isLive());
}

TEST_CASE ("Every use of a selection is one step of undo, in one history with the controls")
{
    const ScratchFolder scratch;
    writeSound (scratch / "in.wav", soundOf ({ seededNoise (3 * 48000) }));
    Launch launch (scratch, false);
    auto& bench = launch.open (scratch / "in.wav");
    auto& recording = bench.document();

    std::vector states { recording.state() };
    auto start = 0.0;
    for (const auto action :
         { &Workbench::repairSelection, &Workbench::learnNoiseFromSelection, &Workbench::protectSelection,
           &Workbench::processSelection, &Workbench::clearSelectedEdits })
    {
        bench.select (TimeRange { start, start + 0.6 });
        (bench.*action)();
        start += 0.5;
        CHECK (recording.state() != states.back());
        states.push_back (recording.state());
    }

    // Too long for a gap, the mark is repaired as a band of every frequency.
    CHECK (states[1].edits.marked == std::vector<TimeRange> { { 0.0, 0.6, FrequencyBand { 0.0, 24000.0 } } });
    CHECK (states[2].session.sound.settings.noise == NoiseSource::learnt);

    bench.select (TimeRange { 0.0, 3.0 });
    bench.repairSelection();
    CHECK (launch.studio.message().text.startsWith ("Too long to repair"));

    auto& history = recording.controls().document();
    for (auto state = states.rbegin(); state != states.rend(); ++state, history.undo())
        CHECK (recording.state() == *state);
    for (auto state = states.begin(); state != states.end(); ++state, history.redo())
        CHECK (recording.state() == *state);
}

TEST_CASE ("Short marks that join into a long one are still repaired")
{
    const ScratchFolder scratch;
    const auto clean = sumOf (seededNoise (48000, 1, 0.001), tone (48000, 440.0, 48000.0, 0.3));
    auto damaged = clean;
    std::fill_n (damaged.begin() + 19200, 9600, 0.9f);
    writeSound (scratch / "in.wav", soundOf ({ damaged }));
    Launch launch (scratch, false);
    auto& bench = launch.open (scratch / "in.wav");
    for (const auto startSeconds : { 0.4, 0.49 })
    {
        bench.select (TimeRange { startSeconds, startSeconds + 0.11 });
        bench.repairSelection();
    }
    launch.finishRendering();
    CHECK (std::ranges::count (bench.repairs(), ListedRepair::State::faded, &ListedRepair::state) == 0);

    TapReader::Channels result;
    bench.preview().reader().read (Tap::result, { 19200, 28800 }, result);
    CHECK (relativeErrorDb (result.front(), std::span (clean).subspan (19200, 9600)) < -7.5);
}

TEST_CASE ("What is heard is what is exported, and an export that fails or is cancelled loses nothing")
{
    const ScratchFolder scratch;
    const auto input = sumOf (seededNoise (30000, 1, 0.01), tone (30000, 440.0, 48000.0));
    writeSound (scratch / "in.wav", soundOf ({ input }));
    Launch launch (scratch, true);
    auto& bench = launch.open (scratch / "in.wav");
    bench.document().controls().parameters().set (
        { .noise = NoiseSource::level, .noiseLevelDb = -40.0, .window = Window::live, .bypass = true });

    const auto exportAs = [&] (const ExportChoices& choices)
    {
        launch.studio.startExport (choices);
        runUntil ([&] { return launch.studio.exportTask() == nullptr; });
        return launch.studio.message();
    };
    CHECK (exportAs ({ scratch / "out.wav" }).text.contains ("of noise"));
    launch.settle();

    bench.togglePlaying();
    const auto heard = launch.listen (input.size());
    CHECK ((heard == readSound (scratch / "out.wav").narrow (0)));
    CHECK (relativeErrorDb (heard, input) > -35.0);

    CHECK (exportAs ({ scratch / "in.wav", true }).isWarning);
    CHECK ((readSound (scratch / "in.wav").narrow (0) == input));

    const auto before = scratch.names();
    CHECK (exportRecording (bench.document().job(), { scratch / "never.wav" }, [] (double) { return false; })
               .text.contains ("cancelled"));
    CHECK (scratch.names() == before);
}
} // namespace sincere::test
