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
    return { .mode = mode, .carrierHz = std::round (5.0 * (lowHz + highHz)) / 10.0, .bandwidthHz = highHz - lowHz };
}

Band passedAt (double sampleRateHz, const Settings& settings)
{
    return BandPlan (settings, Timing (Window::master, sampleRateHz)).input;
}

/// In both sides of a session and in a preset.
std::vector<Settings> loadedFromFormat1 (const Settings& settings)
{
    const auto inFormat1 = [] (std::string text)
    {
        text[text.find_first_of ("0123456789", text.find ("\"version\""))] = '1';
        return text;
    };
    const Preset sound { .settings = settings };
    const auto session = sessionFromJson (inFormat1 (toJson (Session { sound, sound })));
    return { session.sound.settings, session.otherSound.value_or (Preset()).settings,
             presetFromJson (inFormat1 (toJson (sound))).settings };
}
} // namespace

TEST_CASE ("A low cut of format 1 opens above, and keeps its edge")
{
    const auto madeAtHz = GENERATE (44100.0, 48000.0, 96000.0);
    const auto saved = bandBetween (GENERATE (80.0, 37.3, 5000.0), madeAtHz / 2.0);
    for (const auto& loaded : loadedFromFormat1 (saved))
    {
        CHECK (passedAt (192000.0, loaded).lowHz == Approx (passedAt (madeAtHz, saved).lowHz).margin (1e-6));
        CHECK (passedAt (192000.0, loaded).highHz == 96000.0);
    }
}

TEST_CASE ("Every other band of format 1 stays as it was")
{
    const auto saved = GENERATE (bandBetween (70.0, 16000.0), bandBetween (80.0, 24100.0), bandBetween (0.0, 24000.0),
                                 bandBetween (30000.0, 48000.0), bandBetween (8000.0, 24000.0, Mode::demodulate));
    for (const auto& loaded : loadedFromFormat1 (saved))
        CHECK (loaded == saved);
}

TEST_CASE ("An edge that is saved at 24 kHz today stays there")
{
    const Preset sound { .settings = bandBetween (80.0, 24000.0) };
    CHECK (presetFromJson (toJson (sound)) == sound);
}

TEST_CASE ("What a factory preset leaves open at 44.1 kHz is open at every rate")
{
    for (const auto& factory : factoryPresets())
    {
        CAPTURE (factory.preset.name);
        const auto usual = passedAt (44100.0, factory.preset.settings);
        const auto high = passedAt (384000.0, factory.preset.settings);
        CHECK (high == Band { usual.lowHz, usual.highHz == 22050.0 ? 192000.0 : usual.highHz });
    }
}
} // namespace sincere
