#include "Engine/Controls/Controls.h"
#include "Support/Catch.h"

#include <random>
#include <set>

using namespace sincere;

TEST_CASE ("Every control has its own identifier, its own setting, help, and a default in range")
{
    std::set<std::string_view> identifiers;
    for (const auto& control : allControls())
    {
        CAPTURE (control.id);
        CHECK (identifiers.insert (control.id).second);
        CHECK (! control.help.empty());
        CHECK (control.snap (control.defaultValue()) == control.defaultValue());

        Settings changed;
        control.set (changed, control.defaultValue() == control.maximum ? control.minimum : control.maximum);
        for (const auto& other : allControls())
            CHECK ((other.get (changed) != other.defaultValue()) == (&other == &control));
    }
}

TEST_CASE ("A control's text reads back as the value that a host's float snaps to")
{
    std::mt19937 random (1);
    for (const auto& control : allControls())
        for (int trial = 0; trial < 50; ++trial)
        {
            const auto value =
                control.snap (std::uniform_real_distribution (control.minimum, control.maximum) (random));
            CAPTURE (control.id, control.toText (value));
            CHECK (control.snap (control.fromText (control.toText (value)).value()) == value);
            CHECK (control.snap (static_cast<float> (value)) == value);
        }
}

TEST_CASE ("Controls read values as people type them")
{
    CHECK (controlWithId ("tune").fromText ("-0.125 MHz") == -125000.0);

    Settings settings;
    applyControlText (settings, "carrier", "3.4k");
    applyControlText (settings, "bandwidth", "2 kHz");
    applyControlText (settings, "noise", "-60.5 dB");
    applyControlText (settings, "repair", "Clips, clicks");
    applyControlText (settings, "link", "no");
    applyControlText (settings, "mode", "Demodulate");
    CHECK (settings
           == Settings { .mode = Mode::demodulate,
                         .carrierHz = 3400.0,
                         .bandwidthHz = 2000.0,
                         .noise = NoiseSource::level,
                         .noiseLevelDb = -60.5,
                         .link = Link::off,
                         .repairClips = true,
                         .repairClicks = true });

    applyControlText (settings, "bandwidth", "FULL");
    CHECK (settings.bandwidthHz == fullBandwidthHz);
}

TEST_CASE ("A value that a control cannot take is refused by name")
{
    const auto [id, text] = GENERATE (table<std::string, std::string> ({ { "carrier", "nan" },
                                                                         { "carrier", "" },
                                                                         { "carrier", "3,4" },
                                                                         { "carrier", "5 dB" },
                                                                         { "bandwidth", "-5" },
                                                                         { "mode", "sparkle" },
                                                                         { "noise", "6" },
                                                                         { "repair", "clips,hum" },
                                                                         { "repair", "" },
                                                                         { "keep", "0" },
                                                                         { "gain", "1e999" } }));
    Settings settings;
    CHECK_THROWS_WITH (applyControlText (settings, id, text), Catch::Matchers::StartsWith (id + " takes"));
    CHECK (settings == Settings {});
}
