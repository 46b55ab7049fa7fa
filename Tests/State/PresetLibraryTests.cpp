#include "Engine/Controls/Controls.h"
#include "State/PresetLibrary.h"
#include "Support/Catch.h"
#include "Support/ScratchFolder.h"

#include <fstream>

namespace sincere
{
TEST_CASE ("Factory presets are distinct, lie on their controls' grids and are found by name")
{
    const test::ScratchFolder scratch;
    const PresetLibrary library (scratch / "none");
    CHECK (factoryPresets().front().preset.settings == Settings());
    for (const auto& entry : factoryPresets())
    {
        CAPTURE (entry.preset.name);
        CHECK (library.find (entry.preset.name) == entry.preset);
        for (const auto& control : allControls())
            CHECK (control.snap (control.get (entry.preset.settings)) == control.get (entry.preset.settings));
        for (const auto& other : factoryPresets())
            CHECK ((&other == &entry || other.preset.settings != entry.preset.settings));
    }
    CHECK (library.find ("TELEPHONE-band").name == "Telephone band");
    CHECK_THROWS_WITH (library.find ("Telefone"), Catch::Matchers::EndsWith (factoryPresets().back().preset.name));
}

TEST_CASE ("User presets are saved, listed, replaced, found by name or file, and removed")
{
    const test::ScratchFolder scratch;
    const PresetLibrary library (scratch / "Presets");
    Preset preset { "Caf\xc3\xa9 no. 2", { .gainDb = -3.0 }, NoiseProfile (2) };
    library.save (preset);
    library.save ({ .name = "attic" });
    CHECK (library.userPresetNames() == std::vector<std::string> { "attic", preset.name });
    CHECK (library.find (preset.name) == preset);

    preset.name = "Attic";
    CHECK (library.hasUserPreset (preset.name));
    library.save (preset);
    CHECK (library.userPresetNames().size() == 2);
#ifndef __MINGW32__ // Wine 8 ignores a renaming that changes only the case of letters.
    CHECK (library.find ("attic") == preset);
#endif
    CHECK (PresetLibrary (scratch / "none").find ((scratch / "Presets/Attic.sincere").string()) == preset);

    library.remove ("attic");
    CHECK_FALSE (library.hasUserPreset ("attic"));
    CHECK_THROWS_AS (library.remove ("attic"), StateError);
}

TEST_CASE ("A name that is no file's, or is a factory preset's, is refused and nothing is written")
{
    const test::ScratchFolder scratch;
    const PresetLibrary library (scratch / "Presets");
    const std::string name = GENERATE ("", " ", "../up", "a/b", "a\\b", "what?", "two\nlines", ".hidden", "declip");
    CHECK_THROWS_AS (library.save ({ .name = name }), StateError);
    CHECK_FALSE (std::filesystem::exists (scratch / "Presets"));
}

TEST_CASE ("A preset that cannot be read or written is named in the message")
{
    const test::ScratchFolder scratch;
    std::ofstream (scratch / "broken.sincere") << "{ \"format\": ";
    CHECK_THROWS_WITH (PresetLibrary (scratch / ".").find ("broken"),
                       Catch::Matchers::EndsWith ("broken.sincere': it is not valid JSON at byte 13"));
    CHECK_THROWS_AS (PresetLibrary (scratch / "none").find ((scratch / ".").string()), StateError);
    CHECK_THROWS_WITH (PresetLibrary (scratch / "broken.sincere").save ({ .name = "new" }),
                       Catch::Matchers::EndsWith ("new.sincere'"));
}
} // namespace sincere
