#include "Engine/Band/BandPlan.h"
#include "State/PresetLibrary.h"
#include "State/StateFormat.h"
#include "Support/Catch.h"

namespace sincere
{
namespace
{
Settings bandBetween (double lowHz, double highHz, Mode mode = Mode::filter)
{
    return { .mode = mode,
             .carrierHz = std::round (5.0 * (lowHz + highHz)) / 10.0,
             .bandwidthHz = highHz - lowHz,
             .emphasis = Emphasis::none };
}

Band passedAt (double sampleRateHz, const Settings& settings)
{
    return BandPlan (settings, Timing (Window::master, sampleRateHz)).input;
}

template <typename Document>
std::string inFormat1 (const Document& document)
{
    auto text = toJson (document);
    text[text.find_first_of ("0123456789", text.find ("\"version\""))] = '1';
    return text;
}
} // namespace

TEST_CASE ("A low cut of format 1 opens above in a preset, and is remembered as one in a session")
{
    const auto madeAtHz = GENERATE (44100.0, 48000.0, 96000.0);
    const Preset saved { .settings = bandBetween (GENERATE (80.0, 37.3, 5000.0), madeAtHz / 2.0) };
    const auto band = passedAt (192000.0, presetFromJson (inFormat1 (saved)).settings);
    CHECK (band.lowHz == Approx (passedAt (madeAtHz, saved.settings).lowHz).margin (1e-6));
    CHECK (band.highHz == 96000.0);

    for (auto session : { Session { saved }, Session { {}, saved } })
    {
        const auto loaded = sessionFromJson (inFormat1 (session));
        session.hasFormat1LowCut = true;
        CHECK (loaded == session);
        CHECK (sessionFromJson (toJson (loaded)) == session);
    }
}

TEST_CASE ("Every other band of format 1 stays as it was")
{
    const Preset saved { .settings = GENERATE (bandBetween (70.0, 16000.0), bandBetween (80.0, 24100.0),
                                               bandBetween (0.0, 24000.0), bandBetween (30000.0, 48000.0),
                                               bandBetween (8000.0, 24000.0, Mode::demodulate)) };
    CHECK (presetFromJson (inFormat1 (saved)) == saved);
    CHECK (sessionFromJson (inFormat1 (Session { saved })) == Session { saved });
}

TEST_CASE ("Format 1 had no emphasis, on either side of A/B, and today's default is NRSC")
{
    const std::string sound = R"("controls": { "mode": "demodulate", "scheme": "cquam" })";
    const auto [version, emphasis] =
        GENERATE (table<std::string, Emphasis> ({ { "1", Emphasis::none }, { "2", Emphasis::nrsc } }));
    const auto preset = presetFromJson (R"({ "format": "sincere-preset", "version": )" + version + ", " + sound + "}");
    CHECK (preset.settings.emphasis == emphasis);

    const auto session = sessionFromJson (
        R"({ "format": "sincere-session", "version": )" + version + R"(, "sound": {)" + sound + R"(}, "other-sound": {)"
        + sound + R"(}, "side-b": false, "marked": [], "host-clock": "auto", "editor-size": [0, 0] })");
    CHECK (session.sound.settings == preset.settings);
    CHECK (session.otherSound.value_or (Preset()).settings == preset.settings);
    CHECK (sessionFromJson (toJson (session)) == session);
}

TEST_CASE ("An edge that is saved at 24 kHz today stays there")
{
    const Preset sound { .settings = bandBetween (80.0, 24000.0) };
    CHECK (presetFromJson (toJson (sound)) == sound);
    CHECK (sessionFromJson (toJson (Session { sound })) == Session { sound });
}

TEST_CASE ("What a factory preset leaves open at 44.1 kHz is open at every rate")
{
    for (const auto& factory : factoryPresets())
    {
        CAPTURE (factory.preset.name);
        const auto usual = passedAt (44100.0, factory.preset.settings);
        const auto high = passedAt (384000.0, factory.preset.settings);
        CHECK (high == Band { usual.lowHz, usual.highHz == 22050.0 ? 192000.0 : usual.highHz });

        // Or a low cut would do little in `live`.
        if (usual.lowHz > 0.0 && ! factory.preset.settings.isRadio())
            CHECK (factory.preset.settings.edges == Edges::minimum);
    }
}
} // namespace sincere
