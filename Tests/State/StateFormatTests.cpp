#include "Engine/Controls/Controls.h"
#include "State/StateFormat.h"
#include "Support/Catch.h"

#include <fstream>
#include <random>
#include <sstream>

namespace sincere
{
namespace
{
std::string fixture (const std::string& name)
{
    std::ostringstream text;
    text << std::ifstream (SINCERE_STATE_FIXTURES "/" + name).rdbuf();
    return text.str();
}

std::string replaced (std::string text, const std::string& from, const std::string& to)
{
    const auto place = text.find (from);
    REQUIRE (place != std::string::npos);
    return text.replace (place, from.size(), to);
}

Preset randomSound (std::mt19937& random)
{
    std::uniform_real_distribution<double> unit;
    Preset sound { .name = "\"Caf\xc3\xa9\" \\ <take 2>\n" };
    for (const auto& control : allControls())
        control.set (sound.settings, control.snap (std::lerp (control.minimum, control.maximum, unit (random))));

    sound.noiseProfile.resize (random() % 3);
    for (auto& spectrum : sound.noiseProfile)
        for (auto& power : spectrum.powerPerHz)
            power = static_cast<float> (std::pow (10.0, -44.0 * unit (random)));
    return sound;
}
} // namespace

TEST_CASE ("Sessions and presets come back exactly")
{
    std::mt19937 random (GENERATE (range (1u, 20u)));
    const Session session { randomSound (random),
                            randomSound (random),
                            true,
                            { { -0.25, 1.0 / 3.0 }, { 36000.0, 36000.0 + 1.0 / 44100.0 } },
                            HostClock::output,
                            { 1200, 700 } };
    CHECK (sessionFromJson (toJson (session)) == session);
    CHECK (sessionFromJson (toJson (Session())) == Session());

    auto preset = session.sound;
    preset.settings.window = Settings().window;
    preset.settings.latency = Latency::fixed;
    preset.settings.bypass = false;
    CHECK (presetFromJson (toJson (session.sound)) == preset);
}

TEST_CASE ("The saved session of version 1 loads")
{
    const auto session = sessionFromJson (fixture ("version-1.session"));
    CHECK (session.sound.name == "Interview");
    CHECK (session.sound.settings
           == Settings { .carrierHz = 1850.5,
                         .bandwidthHz = 3100.0,
                         .noise = NoiseSource::learnt,
                         .window = Window::master,
                         .repairClips = true,
                         .emphasis = Emphasis::none,
                         .gainDb = -3.25 });
    REQUIRE (session.sound.noiseProfile.size() == 1);
    CHECK (session.sound.noiseProfile[0].powerPerHz[0] == 0.5f);
    CHECK (session.sound.noiseProfile[0].powerPerHz[511] == 0.25f);
    CHECK (session.otherSound.value_or (Preset()).settings.mode == Mode::demodulate);
    CHECK (session.onSideB);
    CHECK (session.markedRanges == std::vector<TimeRange> { { 1.5, 1.52 }, { 60.0, 60.125 } });
    CHECK (session.hostClock == HostClock::output);
    CHECK (session.editorSize == EditorSize { 1200, 760 });
}

TEST_CASE ("The saved preset of version 1 loads, and leaves the window and bypass alone")
{
    const auto preset = presetFromJson (fixture ("version-1.sincere"));
    CHECK (preset.appliedTo ({ .window = Window::live, .repairClicks = true, .bypass = true })
           == Settings { .carrierHz = 1850.5,
                         .bandwidthHz = 3100.0,
                         .noise = NoiseSource::learnt,
                         .window = Window::live,
                         .repairClips = true,
                         .emphasis = Emphasis::none,
                         .gainDb = -3.25,
                         .bypass = true });
    CHECK (preset.noiseProfile.size() == 1);
}

TEST_CASE ("A preset written by hand takes what the command line takes")
{
    const auto preset = presetFromJson ("\xef\xbb\xbf"
                                        R"({ "format": "sincere-preset", "version": 1, "controls":
        { "carrier": "3.4k", "bandwidth": 500, "noise": -50, "repair": "all", "iq": true, "mode": "filter" } })");
    CHECK (preset.settings
           == Settings { .carrierHz = 3400.0,
                         .bandwidthHz = 500.0,
                         .noise = NoiseSource::level,
                         .noiseLevelDb = -50.0,
                         .repairClips = true,
                         .repairDropouts = true,
                         .repairClicks = true,
                         .emphasis = Emphasis::none,
                         .iq = true });
}

TEST_CASE ("A level alone in a preset turns its stage on, but a saved preset keeps it off")
{
    const auto written = presetFromJson (
        R"({ "format": "sincere-preset", "version": 1, "controls": { "clip-level": -6, "noise-level": -40 } })");
    CHECK (written.settings
           == Settings { .noise = NoiseSource::level,
                         .noiseLevelDb = -40.0,
                         .repairClips = true,
                         .clipLevelDb = -6.0,
                         .emphasis = Emphasis::none });

    auto saved = replaced (fixture ("version-1.sincere"), R"("repair-clips": "on")", R"("repair-clips": "off")");
    saved = replaced (saved, R"("noise": "learnt")", R"("noise": "off")");
    CHECK (presetFromJson (saved).settings
           == Settings { .carrierHz = 1850.5, .bandwidthHz = 3100.0, .emphasis = Emphasis::none, .gainDb = -3.25 });
}

TEST_CASE ("Damaged state is refused with its cause")
{
    using Fault = std::array<std::string, 3>;
    const auto fault = GENERATE (
        Fault { "\"version\":1", "\"version\":99", "newer version" },
        Fault { "\"version\":1", "\"version\":\"one\"", "version" },
        Fault { "sincere-session", "sincere-preset", "format" }, Fault { "\"gain\":-3.25", "\"gain\":400", "gain" },
        Fault { "\"gain\":-3.25", "\"gain\":null", "gain" }, Fault { "\"gain\":-3.25", "\"gain\":1e999", "overflow" },
        Fault { "\"gain\"", "\"ga\\nn\"", "no control named" },
        Fault { "\"master\"", "\"huge\"", "live, mix, master or whole" }, Fault { "[[0.5,", "[[", "noise spectrum" },
        Fault { "[[0.5,", "[[-0.5,", "noise power" }, Fault { "[1.5,1.52]", "[1.5,1.4]", "marked range" },
        Fault { "[1200,760]", "[1e12,760]", "width" }, Fault { "\"side-b\"", "\"side-c\"", "side-b" },
        Fault { "[1200,760]", std::string (100000, '['), "nested" },
        Fault { "[1200,760]", std::string (maximumStateBytes, ' '), "larger" });
    try
    {
        sessionFromJson (replaced (fixture ("version-1.session"), fault[0], fault[1]));
        FAIL ("loaded despite: " << fault[2]);
    }
    catch (const StateError& error)
    {
        const std::string cause = error.what();
        CAPTURE (cause, fault[2]);
        CHECK (cause.find (fault[2]) != std::string::npos);
        CHECK (cause.find ('\n') == std::string::npos);
    }
}

TEST_CASE ("Truncated state is refused, and corrupted state is refused or whole")
{
    const auto text = fixture ("version-1.session");
    for (std::size_t length = 0; length + 1 < text.size(); length += 13)
        REQUIRE_THROWS_AS (sessionFromJson (text.substr (0, length)), StateError);

    std::mt19937 random (1);
    for (int trial = 0; trial < 500; ++trial)
    {
        auto corrupted = text;
        corrupted[random() % text.size()] = static_cast<char> (random());
        Session session;
        try
        {
            session = sessionFromJson (corrupted);
        }
        catch (const StateError&)
        {
            continue;
        }
        REQUIRE (sessionFromJson (toJson (session)) == session);
    }
}

TEST_CASE ("Marked ranges merge, split and land on exact samples")
{
    using Ranges = std::vector<TimeRange>;
    CHECK (merged ({ { 5, 6 }, { 1, 3 }, { 9, 9 }, { 2, 4 }, { 4, 4.5 } }) == Ranges { { 1, 4.5 }, { 5, 6 } });
    CHECK (without ({ { 1, 4 }, { 5, 6 } }, { 2, 3 }) == Ranges { { 1, 2 }, { 3, 4 }, { 5, 6 } });
    CHECK (without ({ { 1, 4 }, { 5, 6 } }, { 3, 7 }) == Ranges { { 1, 3 } });

    constexpr std::int64_t late = 44100LL * 36000 + 1;
    CHECK (inSamples ({ { late / 44100.0, (late + 1) / 44100.0 } }, 44100.0)
           == std::vector<SampleRange> { { late, late + 1 } });
}
} // namespace sincere
