#include "Plugin/TestHost.h"
#include "State/PresetLibrary.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
juce::MemoryBlock blockOf (const juce::String& text)
{
    return { text.toRawUTF8(), text.getNumBytesAsUTF8() };
}

void learn (TestHost& host)
{
    host.processor.startLearning();
    host.playAligned ({ seededNoise (48000, 1, 0.01) });
    REQUIRE (host.processor.stopLearning());
}

/// For hiss of the density that learn() heard.
double reductionDb (TestHost& host)
{
    const auto rateHz = host.processor.getSampleRate();
    const auto hiss = seededNoise (static_cast<int> (rateHz), 2, 0.01 * std::sqrt (rateHz / 48000.0));
    host.processor.reset();
    return 20.0 * std::log10 (rmsOf (hiss) / rmsOf (host.playAligned ({ hiss })[0]));
}
} // namespace

TEST_CASE ("Every control is a parameter whose text and default survive the host")
{
    TestHost host;
    REQUIRE (host.processor.getParameters().size() == std::ssize (allControls()) + 1);
    for (auto* parameter : host.processor.parameters().all())
    {
        CAPTURE (parameter->control.id);
        CHECK (parameter->fromProportion (parameter->getDefaultValue()) == parameter->control.defaultValue());
        CHECK (parameter->isAutomatable() == (parameter->control.id != "window" && parameter->control.id != "latency"));
        for (const auto proportion : { 0.0f, 0.1f, 0.5f, 0.77f, 1.0f })
        {
            parameter->setValue (proportion);
            const auto value = parameter->value();
            parameter->setValue (parameter->getValueForText (parameter->getCurrentValueAsText()));
            CHECK (parameter->value() == value);
        }
    }

    auto& carrier = host.processor.parameters()["carrier"];
    carrier.setValue (carrier.getValueForText ("3.4k"));
    CHECK (carrier.value() == 3400.0);
    CHECK (carrier.getValueForText ("loud") == carrier.getValue());
}

TEST_CASE ("A session comes back whole, with its latency")
{
    TestHost first ({ .carrierHz = 191999.9, .window = Window::live });
    auto& document = first.processor.document();
    document.switchSides();
    document.loadPreset (factoryPresets()[1].preset);
    document.mark ({ 1.0, 1.01 });
    document.setHostClock (HostClock::output);
    document.setEditorSize ({ 1000, 640 });

    TestHost second;
    second.load (first.save());
    CHECK (second.processor.document().session() == document.session());
    CHECK (second.processor.getLatencySamples() == first.processor.getLatencySamples());
    CHECK_FALSE (second.processor.document().canUndo());
}

TEST_CASE ("Damaged state changes nothing and is reported")
{
    const auto saved = TestHost ({ .carrierHz = 500.0 }).save().toString();
    TestHost host ({ .gainDb = -3.0 });
    const auto before = host.save();
    host.load (blockOf (GENERATE_COPY (juce::String(), saved.dropLastCharacters (20), saved.replace ("[0,0]", "[0]"))));
    CHECK ((host.save() == before));
    CHECK (host.processor.problem().isNotEmpty());

    host.load (before);
    CHECK (host.processor.problem().isEmpty());
}

TEST_CASE ("A newer version's session is not loaded, and is saved again unharmed until something is changed")
{
    const auto saved = TestHost ({ .carrierHz = 500.0 }).save().toString();
    const auto newer = blockOf (saved.replace ("\"version\":", "\"version\":9"));
    TestHost host;
    host.load (newer);
    CHECK (host.processor.parameters().settings() == Settings());
    CHECK (host.processor.problem().contains ("newer"));

    host.processor.document().setEditorSize ({ 900, 600 });
    CHECK ((host.save() == newer));
    host.processor.parameters()["gain"].setAsGesture (-1.0);
    CHECK (sessionFromJson (host.save().toString().toStdString()).sound.settings.gainDb == -1.0);
}

TEST_CASE ("A low cut saved at 48 kHz in format 1 is open above at 96 kHz, and its automation keeps its meaning")
{
    TestHost first;
    first.load (blockOf (R"({"format":"sincere-session","version":1,"side-b":false,"marked":[],"host-clock":"auto",
        "editor-size":[0,0],"sound":{"controls":{"carrier":12250,"bandwidth":23500}}})"));
    TestHost host ({}, { 96000.0, 1, 1 });
    host.load (first.save());

    const auto gainAt = [&] (double frequencyHz)
    {
        const auto input = tone (24000, frequencyHz, 96000.0);
        host.processor.reset();
        return rmsOf (inner (host.playAligned ({ input })[0], 5000)) / rmsOf (inner (input, 5000));
    };
    CHECK (gainAt (200.0) < 1e-5);
    CHECK (gainAt (1000.0) == Approx (1.0).margin (1e-4));
    CHECK (gainAt (40000.0) == Approx (1.0).margin (1e-4));

    host.processor.parameters()["carrier"].set (13250.0);
    CHECK (gainAt (1000.0) < 1e-5);
    CHECK (gainAt (2000.0) == Approx (1.0).margin (1e-4));
}

TEST_CASE ("Learnt noise is back after a restore, before or after prepare and at another rate")
{
    TestHost teacher ({}, { 48000.0, 1, 1 });
    learn (teacher);
    CHECK (teacher.processor.parameters().settings().noise == NoiseSource::learnt);
    const auto expectedDb = reductionDb (teacher);
    CHECK (expectedDb > 12.0);

    const StreamFormat format { GENERATE (48000.0, 32000.0), 1, 1 };
    TestHost pupil ({}, format);
    pupil.load (teacher.save());
    if (GENERATE (false, true))
    {
        pupil.prepare ({});
        pupil.prepare (format);
    }
    CHECK (reductionDb (pupil) == Approx (expectedDb).margin (2.0));
}

TEST_CASE ("Learn, started and stopped by ear, learns exactly the passage that was heard")
{
    constexpr int rateHz = 16000, pauseStart = 40000, pauseSamples = 8000;
    const auto pause = seededNoise (pauseSamples, 1, 0.001);
    auto input = seededNoise (96000, 2, 0.3);
    std::copy (pause.begin(), pause.end(), input.begin() + pauseStart);

    TestHost host ({ .window = GENERATE (from_range (everyWindow)) }, { rateHz, 1, 1 });
    host.blockSizes = { 512, 37, 3000 };

    const auto pauseIsHeard = input.begin() + pauseStart + host.processor.getLatencySamples();
    host.play ({ Signal (input.begin(), pauseIsHeard) });
    host.processor.startLearning();
    host.play ({ Signal (pauseIsHeard, pauseIsHeard + pauseSamples) });
    REQUIRE (host.processor.stopLearning());

    NoiseLearner fromPause (rateHz, 1);
    fromPause.push (std::array { pause.data() }.data(), pauseSamples);
    CHECK ((host.processor.document().sound().noiseProfile.at (0) == fromPause.profile()[0]));
    CHECK (host.allocations == 0);
}

TEST_CASE ("Audio from before a reset is never heard, and so never learnt")
{
    TestHost host ({}, { 16000.0, 1, 1 });
    host.play ({ seededNoise (16000) });
    host.processor.reset();
    host.processor.startLearning();
    host.playAligned ({ Signal (4000) });
    CHECK_FALSE (host.processor.stopLearning());
}

TEST_CASE ("Learning from digital silence says that it heard nothing and keeps the earlier profile")
{
    TestHost host ({}, { 48000.0, 1, 1 });
    learn (host);
    const auto before = host.save();

    host.processor.startLearning();
    CHECK (host.processor.isLearning());
    host.playAligned ({ Signal (10000) });
    CHECK_FALSE (host.processor.stopLearning());
    CHECK_FALSE (host.processor.isLearning());
    CHECK ((host.save() == before));
}

TEST_CASE ("A preset replaces the learnt noise only if it has a profile of its own")
{
    TestHost host ({}, { 48000.0, 1, 1 });
    learn (host);
    auto& document = host.processor.document();
    const auto learnt = document.sound().noiseProfile;

    document.loadPreset (factoryPresets()[1].preset);
    CHECK (document.sound().noiseProfile == learnt);
    CHECK_FALSE (document.differsFromPreset());

    document.loadPreset ({ "Silent room", {}, NoiseProfile (2) });
    CHECK (document.sound().noiseProfile == NoiseProfile (2));
}

TEST_CASE ("Overlapping gestures are one step of undo, and automation is none")
{
    TestHost host;
    auto& document = host.processor.document();
    const auto& parameters = host.processor.parameters();
    auto &carrier = parameters["carrier"], &bandwidth = parameters["bandwidth"];

    carrier.beginChangeGesture();
    bandwidth.beginChangeGesture();
    for (const auto hz : { 100.0, 200.0, 300.0 })
    {
        carrier.set (hz);
        bandwidth.set (hz / 2.0);
    }
    parameters["mix"].setValue (0.5f);
    carrier.endChangeGesture();
    bandwidth.endChangeGesture();
    carrier.setAsGesture (300.0);

    document.undo();
    CHECK (parameters.settings() == Settings { .mixPercent = 50.0 });
    CHECK_FALSE (document.canUndo());
    document.redo();
    CHECK (parameters.settings() == Settings { .carrierHz = 300.0, .bandwidthHz = 150.0, .mixPercent = 50.0 });

    document.undo();
    carrier.setAsGesture (50.0);
    CHECK_FALSE (document.canRedo());
}

TEST_CASE ("Presets, sides, marks and learning each undo and redo in one step")
{
    TestHost host ({ .window = Window::live }, { 48000.0, 1, 1 });
    auto& document = host.processor.document();
    const std::vector<std::function<void()>> edits { [&] { document.loadPreset (factoryPresets()[2].preset); },
                                                     [&] { document.switchSides(); },
                                                     [&] { learn (host); },
                                                     [&] { document.copyToOtherSide(); },
                                                     [&] {
                                                         document.mark ({ 1.0, 2.0 });
                                                     },
                                                     [&] {
                                                         document.unmark ({ 1.2, 1.4 });
                                                     } };
    std::vector<Session> history { document.session() };
    for (const auto& edit : edits)
    {
        edit();
        REQUIRE (document.session() != history.back());
        history.push_back (document.session());
    }

    for (auto step = edits.size(); step > 0; --step)
    {
        document.undo();
        CHECK (document.session() == history[step - 1]);
    }
    for (std::size_t step = 1; step < history.size(); ++step)
    {
        document.redo();
        CHECK (document.session() == history[step]);
    }
}

TEST_CASE ("A and B each keep their sound and share the window")
{
    TestHost host ({ .window = Window::live, .gainDb = -1.0 });
    auto& document = host.processor.document();
    const auto& parameters = host.processor.parameters();

    document.switchSides();
    CHECK (parameters["gain"].value() == -1.0);
    document.loadPreset ({ "Quiet", { .gainDb = -20.0 } });
    CHECK_FALSE (document.differsFromPreset());
    parameters["window"].setAsGesture (static_cast<double> (Window::master));
    CHECK_FALSE (document.differsFromPreset());
    parameters["mix"].setAsGesture (50.0);
    CHECK (document.differsFromPreset());

    document.switchSides();
    CHECK_FALSE (document.isOnSideB());
    CHECK (parameters.settings() == Settings { .window = Window::master, .gainDb = -1.0 });
    document.switchSides();
    CHECK (parameters.settings() == Settings { .window = Window::master, .mixPercent = 50.0, .gainDb = -20.0 });
    CHECK (document.presetName() == "Quiet");
    CHECK (document.differsFromPreset());
}
} // namespace sincere::test
