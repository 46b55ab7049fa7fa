#include "Editor/Typing.h"
#include "Editor/Widgets/ValueControl.h"

namespace sincere::test
{
namespace
{
/// What a host hears: "(" and ")" around a gesture, "v" for each value in it, and "!" for a value outside one.
class GestureLog final : private juce::AudioProcessorParameter::Listener
{
public:
    explicit GestureLog (ControlParameter& watched) : parameter (watched) { parameter.addListener (this); }
    ~GestureLog() override { parameter.removeListener (this); }

    std::string text;

private:
    void parameterValueChanged (int, float) override { text += isOpen ? "v" : "!"; }
    void parameterGestureChanged (int, bool starting) override
    {
        isOpen = starting;
        text += starting ? "(" : ")";
    }

    ControlParameter& parameter;
    bool isOpen = false;
};

juce::String messageOf (const Rig& rig)
{
    return rig.find<juce::Label> ("Message").getText();
}
} // namespace

TEST_CASE ("Typed values take units, and a refused one changes nothing and says why")
{
    const Rig rig;
    typeInto (rig, "carrier", "3.4k");
    typeInto (rig, "bandwidth", "500 Hz");
    typeInto (rig, "noise-level", "-60 dB");
    const Settings typed {
        .carrierHz = 3400.0, .bandwidthHz = 500.0, .noise = NoiseSource::level, .noiseLevelDb = -60.0
    };
    CHECK (rig.settings() == typed);

    typeInto (rig, "gain", GENERATE ("loud", "100", ""));
    CHECK (rig.settings() == typed);
    CHECK (messageOf (rig).contains ("-60 to 24 dB"));

    typeInto (rig, "noise-level", "auto");
    CHECK (rig.settings().noise == NoiseSource::automatic);
}

TEST_CASE ("A drag is one gesture and one step of undo, and Shift makes it ten times finer")
{
    Rig rig ({ .mixPercent = 50.0 });
    const GestureLog log (rig.processor.parameters()["mix"]);
    rig.drag (rig.find ("mix"), { 10.0f, 10.0f }, { 60.0f, 10.0f });
    CHECK (rig.settings().mixPercent == 70.0);
    CHECK (log.text == "(vvv)");

    rig.drag (rig.find ("mix"), { 10.0f, 10.0f }, { 10.0f, 60.0f }, juce::ModifierKeys::shiftModifier);
    CHECK (rig.settings().mixPercent == 68.0);

    rig.click ("Undo");
    CHECK (rig.settings().mixPercent == 70.0);
    rig.press (*rig.editor, { 'z', juce::ModifierKeys::commandModifier, 0 });
    CHECK (rig.settings().mixPercent == 50.0);
    CHECK_FALSE (rig.find ("Undo").isEnabled());
    rig.click ("Redo");
    CHECK (rig.settings().mixPercent == 70.0);
    CHECK (log.text.find ('!') == std::string::npos);
}

TEST_CASE ("The bandwidth has no dead travel above the sample rate")
{
    const Rig rig;
    rig.drag (rig.find ("bandwidth"), { 10.0f, 10.0f }, { 10.0f, 20.0f });
    CHECK (rig.settings().bandwidthHz == Approx (40000.0).epsilon (0.1));
    rig.drag (rig.find ("bandwidth"), { 10.0f, 30.0f }, { 10.0f, 0.0f });
    CHECK (rig.settings().bandwidthHz == fullBandwidthHz);
}

TEST_CASE ("Every number moves both ways by keyboard, and resets by keyboard and mouse")
{
    const Rig rig;
    for (const auto& control : allControls())
    {
        if (control.kind != Control::Kind::number)
            continue;

        INFO (control.id);
        auto& widget = rig.find (std::string (control.id));
        const auto value = [&] { return control.get (rig.settings()); };
        rig.press (widget, juce::KeyPress (control.defaultValue() == control.maximum ? juce::KeyPress::pageDownKey
                                                                                     : juce::KeyPress::pageUpKey));
        const auto start = value();
        rig.press (widget, juce::KeyPress (juce::KeyPress::upKey));
        const auto raised = value();
        rig.press (widget, { juce::KeyPress::downKey, juce::ModifierKeys::shiftModifier, 0 });
        CHECK (raised > start);
        CHECK (value() < raised);
        CHECK (value() >= start);

        rig.press (widget, juce::KeyPress (juce::KeyPress::deleteKey));
        CHECK (rig.settings() == Settings());
        rig.press (widget, juce::KeyPress (control.defaultValue() == control.maximum ? juce::KeyPress::downKey
                                                                                     : juce::KeyPress::upKey));
        rig.drag (widget, {}, {}, juce::ModifierKeys::altModifier);
        CHECK (rig.settings() == Settings());
    }
}

TEST_CASE ("Voice and hum are each one step of undo, and the hum found is shown")
{
    Rig rig ({ .window = Window::live }, 16000.0);
    rig.click ("noise voice");
    CHECK (rig.settings().noise == NoiseSource::voice);
    CHECK (rig.find<juce::Button> ("noise voice").getToggleState());
    CHECK_FALSE (rig.find<juce::Button> ("noise auto").getToggleState());
    rig.processor.document().undo();
    CHECK (rig.settings().noise == NoiseSource::off);

    rig.find<juce::ComboBox> ("hum").setSelectedItemIndex (static_cast<int> (Hum::automatic));
    rig.settle();
    CHECK (rig.find ("Repairs").getDescription().endsWith ("hum: none"));
    rig.play ({ sumOf (seededNoise (32000, 1, 0.001), tone (32000, 60.0, 16000.0, 0.01)) }, false);
    CHECK (rig.find ("Repairs").getDescription().endsWith ("hum: 60.0 Hz"));
    CHECK (rig.find ("Hum taken off").getDescription().getDoubleValue() == Approx (-43.0).margin (1.0));
}

TEST_CASE ("The meter reads what denoising takes off")
{
    const auto reductionDb = GENERATE (0.0, 6.0, 12.0);
    Rig rig ({ .noise = reductionDb > 0.0 ? NoiseSource::level : NoiseSource::off,
               .noiseLevelDb = -40.0,
               .maxReductionDb = reductionDb,
               .gainDb = -20.0 },
             16000.0);
    rig.play ({ seededNoise (16000, 1, 0.01) }, false);
    const auto reading = rig.find ("Taken off").getDescription();
    CHECK (reading.getDoubleValue() == Approx (reductionDb).margin (1.0));
    if (reductionDb > 0.0)
        CHECK (reading.fromFirstOccurrenceOf (",", false, false).getDoubleValue()
               == Approx (-40.0 + 20.0 * std::log10 (1.0 - std::pow (10.0, -reductionDb / 20.0))).margin (1.5));
}

TEST_CASE ("Low cut and high cut are typed, and each leaves the other where it is")
{
    const Rig rig ({}, GENERATE (44100.0, 96000.0));
    const auto shown = [&] (const char* id) {
        return rig.find<ValueControl> (id).createAccessibilityHandler()->getValueInterface()->getCurrentValueAsString();
    };
    const auto bandAt192k = [&] { return BandPlan (rig.settings(), Timing (Window::mix, 192000.0)).input; };
    CHECK ((shown ("low-cut") == "off" && shown ("high-cut") == "off"));

    typeInto (rig, "low-cut", "37.3");
    CHECK (bandAt192k().lowHz == Approx (37.3));
    CHECK (bandAt192k().highHz == 96000.0);
    typeInto (rig, "high-cut", "12k");
    CHECK (shown ("low-cut") == "37.3 Hz");
    CHECK (shown ("high-cut") == "12 kHz");
    typeInto (rig, "low-cut", "20 Hz");
    CHECK (bandAt192k().lowHz == Approx (20.0));
    CHECK (bandAt192k().highHz == Approx (12000.0).margin (0.11));

    const auto before = rig.settings();
    typeInto (rig, "low-cut", GENERATE ("13k", "-5", "rumble"));
    CHECK (messageOf (rig).contains ("below 12 kHz"));
    CHECK (rig.settings() == before);

    typeInto (rig, "high-cut", "Off");
    rig.press (rig.find ("low-cut"), juce::KeyPress (juce::KeyPress::deleteKey));
    CHECK (rig.settings() == Settings());
    rig.click ("Undo");
    CHECK (shown ("low-cut") == "20 Hz");
}

TEST_CASE ("A cut comes on from the end of its travel, and goes off there again")
{
    const Rig rig ({}, 44100.0);
    const auto isHigh = GENERATE (false, true);
    auto& cut = rig.find (isHigh ? "high-cut" : "low-cut");
    rig.press (cut, juce::KeyPress (isHigh ? juce::KeyPress::downKey : juce::KeyPress::upKey));
    CHECK_FALSE (BandPlan (rig.settings(), rig.processor.timing()).input.isFull (44100.0));
    rig.drag (cut, {}, { isHigh ? 40.0f : -40.0f, 0.0f });
    CHECK (rig.settings() == Settings());
}

TEST_CASE ("A low cut in live asks for minimum edges, with which the lowest latency is one tick")
{
    const Rig rig ({ .window = Window::live });
    typeInto (rig, "low-cut", "80");
    CHECK (messageOf (rig).contains ("Set Edges to minimum"));
    rig.find<juce::ComboBox> ("edges").setSelectedItemIndex (static_cast<int> (Edges::minimum));
    rig.click ("latency");
    CHECK (messageOf (rig).isEmpty());
    CHECK (rig.find<juce::Label> ("Timing").getText() == "Latency 0.7 ms");
}

TEST_CASE ("Controls show only where they apply")
{
    const Rig rig;
    const auto shows = [&] (const char* id) { return rig.find (id).isVisible(); };
    for (const auto* id : { "scheme", "tune", "keep", "sensitivity", "clip-level", "emphasis", "goniometer" })
        CHECK_FALSE (shows (id));

    rig.click ("repair-clicks");
    rig.click ("noise auto");
    rig.click ("mode reconstruct");
    CHECK (rig.settings()
           == Settings { .mode = Mode::reconstruct, .noise = NoiseSource::automatic, .repairClicks = true });
    CHECK ((shows ("sensitivity") && shows ("link") && shows ("keep")));

    rig.click ("mode demodulate");
    rig.click ("iq");
    CHECK ((shows ("scheme") && shows ("tune") && shows ("swap-iq") && shows ("goniometer")));
    CHECK_FALSE ((shows ("carrier") || shows ("low-cut") || shows ("mix") || shows ("listen")));
}

TEST_CASE ("The status line gives the window's figures and says when the band was changed")
{
    const Rig rig ({ .carrierHz = 2000.0, .bandwidthHz = 300.0 });
    CHECK (messageOf (rig).isEmpty());
    rig.click ("window live");
    CHECK (messageOf (rig).contains ("widened"));

    const auto timing = rig.find<juce::Label> ("Timing").getText();
    CHECK (timing.fromFirstOccurrenceOf ("Latency", false, false).getDoubleValue()
           == Approx (Timing (Window::live, 48000.0).latencySamples() / 48.0).margin (0.05));

    rig.click ("mode modulate");
    typeInto (rig, "bandwidth", "9k");
    CHECK (messageOf (rig).contains ("narrowed to 4 kHz"));
}

TEST_CASE ("The status line says when C-QUAM is being limited")
{
    Rig rig ({ .mode = Mode::modulate, .bandwidthHz = 20000.0, .scheme = Scheme::cquam, .iq = true });
    const auto amplitude = GENERATE (0.3, 0.9);
    rig.play ({ tone (12000, 500.0, 48000.0, amplitude) });
    CHECK (messageOf (rig).contains ("overmodulate") == (amplitude > 0.5));
}

TEST_CASE ("The host's clock shows, and is called a guess, only where the result depends on it")
{
    Rig rig ({ .mode = Mode::demodulate, .carrierHz = 12000.0, .bandwidthHz = 8000.0, .scheme = Scheme::cquam });
    const auto& clock = rig.find<juce::ComboBox> ("Host clock");
    CHECK_FALSE (clock.isVisible());
    CHECK (messageOf (rig).isEmpty());

    if (GENERATE (false, true))
        rig.processor.document().mark ({ 1.0, 1.01 });
    else
        rig.processor.parameters()["scheme"].set (static_cast<double> (Scheme::qam));
    rig.settle();
    CHECK (clock.isVisible());
    CHECK (clock.getText() == "auto (input)");
    CHECK (messageOf (rig).contains ("guess"));

    rig.processor.document().setHostClock (HostClock::input);
    rig.settle();
    CHECK (messageOf (rig).isEmpty());
}

TEST_CASE ("Learn takes what is played, and says so if nothing was")
{
    Rig rig;
    rig.click ("Learn");
    rig.click ("Learn");
    CHECK (messageOf (rig).contains ("Nothing was heard"));
    CHECK (rig.settings().noise == NoiseSource::off);

    rig.click ("Learn");
    rig.play ({ seededNoise (24000) });
    rig.click ("Learn");
    CHECK (rig.settings().noise == NoiseSource::learnt);
    CHECK (rig.processor.document().hasNoiseProfile());

    rig.click ("Learn");
    rig.editor.reset();
    CHECK_FALSE (rig.processor.isLearning());
}
} // namespace sincere::test
