#include "Cli/Program.h"

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

namespace sincere::test
{
namespace
{
struct ProgramWithInput : Program
{
    ProgramWithInput() { writeSound (folder / "in.wav", soundOf ({ seededNoise (4800, 1), seededNoise (4800, 2) })); }

    nlohmann::json controlsAfter (const std::string& options)
    {
        REQUIRE (run ("bounce --window live " + options + " in.wav out.wav --report report.json --force") == 0);
        return nlohmann::json::parse (contentsOf (folder / "report.json"))["controls"];
    }
};
} // namespace

TEST_CASE_METHOD (ProgramWithInput, "A mistake gets one line with its cause, a failure status and no file")
{
    const auto mistake = GENERATE (table<std::string, std::string> ({
        { "absent.wav out.wav", "No such file" },
        { "notes.wav out.wav", "cannot be read as audio" },
        { "empty.wav out.wav", "is empty" },
        { ". out.wav", "is a folder" },
        { "in.wav", "IN and OUT" },
        { "in.wav notes.wav out.wav", "--out-dir" },
        { "in.wav ./in.wav --force", "never replaced" },
        { "in.wav notes.wav", "already exists" },
        { "in.wav out.mp3", "must end in .wav" },
        { "in.wav nowhere/out.wav", "No such file" },
        { "in.wav out.flac --format float", "FLAC cannot hold float" },
        { "in.wav out.wav --std std.flac", "FLAC cannot hold" },
        { "in.wav out.wav --report notes.wav --force", "named like audio" },
        { "in.wav out.wav --labels take.MP3 --force", "named like audio" },
        { "in.wav out.wav --report -", "standard output" },
        { "in.wav out.wav --report --force", "--report needs a value" },
        { "in.wav out.wav --band 1:900 --band 2k:3k", "--band" },
        { "in.wav notes.wav --out-dir out --carrier 1000", "needs a bandwidth" },
        { "in.wav out.wav --preset mine.json --report mine.json --force", "never replaced" },
        { "in.wav out.wav --format pcm12", "same, pcm16" },
        { "in.wav out.wav --band 3400:300", "lower edge first" },
        { "in.wav out.wav --band 300", "two frequencies" },
        { "in.wav out.wav --band 30k:40k", "nothing above 24000 Hz" },
        { "in.wav out.wav --band 1:900 --carrier 5", "not both" },
        { "in.wav out.wav --carrier 1000", "needs a bandwidth" },
        { "in.wav out.wav --carrier nan", "carrier takes" },
        { "in.wav out.wav --bandwidth=-5", "bandwidth takes" },
        { "in.wav out.wav --mode sparkle", "filter, reconstruct" },
        { "in.wav out.wav --scheme cquam", "needs a carrier" },
        { "in.wav out.wav --mode modulate --carrier 20k --bandwidth 10k", "sidebands" },
        { "in.wav out.wav --iq --carrier 5k", "--tune" },
        { "in.wav out.wav --tune 30k", "within 24000 Hz" },
        { "in.wav out.wav --noise learnt", "--learn-noise" },
        { "in.wav out.wav --learn-noise 2:1", "a later end" },
        { "in.wav out.wav --learn-noise absent.wav", "a file that exists" },
        { "in.wav out.wav --learn-noise notes.wav", "notes.wav: cannot be read as audio" },
        { "in.wav notes.wav --learn-noise notes.wav --force", "never replaced" },
        { "in.wav out.wav --range 0.05", "a later end" },
        { "in.wav out.wav --range 1:2", "before the range" },
        { "in.wav out.wav --protect late.txt", "ends at 0.1 s" },
        { "in.wav out.wav --protect late.txt --labels late.txt --force", "never replaced" },
        { "in.wav out.wav --preset mine.json --save-preset mine.json --force", "never replaced" },
        { "in.wav out.wav --save-preset mine.json", "already exists" },
        { "in.wav out.wav --missing late.txt", "ends at 0.1 s" },
        { "in.wav out.wav --missing notes.wav", "holds no labels" },
        { "in.wav out.wav --preset sparkle", "sparkle" },
        { "in.wav out.wav --rate 44.1", "8000 to 384000" },
        { "in.wav out.wav --sparkle", "--sparkle" },
    }));
    CAPTURE (std::get<0> (mistake));
    writeBytes (folder / "notes.wav", "not audio\n");
    writeBytes (folder / "empty.wav", "");
    writeBytes (folder / "late.txt", "4000\t4100\n");
    writeBytes (folder / "mine.json", R"({"format": "sincere-preset", "version": 1, "name": "Mine", "controls": {}})");
    const auto before = folder.names();

    const auto status = run ("bounce " + std::get<0> (mistake));
    CAPTURE (said);
    CHECK ((status >= 1 && status <= 125));
    CHECK (holds (said, std::get<1> (mistake)));
    CHECK (std::count (said.begin(), said.end(), '\n') == 1);
    CHECK (folder.names() == before);
}

TEST_CASE_METHOD (ProgramWithInput, "Options set their controls, and those that they imply")
{
    const auto example = GENERATE (table<std::string, std::string> ({
        { "--noise -40 --gain -3dB", R"({"noise": "level", "noise-level": -40, "gain": -3})" },
        { "--noise-level -50 --link off", R"({"noise": "level", "link": "off"})" },
        { "--learn-noise 0:00:0:00.1 --link", R"({"noise": "learnt", "link": "on"})" },
        { "--band 300:3.4k", R"({"carrier": 1850, "bandwidth": 3100})" },
        { "--band :4000", R"({"carrier": 2000, "bandwidth": 4000})" },
        { "--repair clicks --clip-level -6",
          R"({"repair-clips": "on", "repair-clicks": "on", "repair-dropouts": "off"})" },
        { "--clip-level -6 --repair-clips off", R"({"repair-clips": "off"})" },
        { "--repair clips --repair clicks", R"({"repair-clips": "on", "repair-clicks": "on"})" },
        { "--iq", R"({"mode": "demodulate", "scheme": "cquam", "bandwidth": 20000, "iq": "on"})" },
        { "--iq on --scheme qam --bandwidth 8k --mode modulate",
          R"({"mode": "modulate", "scheme": "qam", "bandwidth": 8000})" },
        { "--iq off", R"({"mode": "filter", "bandwidth": "full"})" },
        { "--tune -5k --swap-iq", R"({"mode": "demodulate", "iq": "on", "swap-iq": "on", "tune": -5000})" },
        { "--scheme qam --carrier 12k --bandwidth 8k", R"({"mode": "demodulate", "iq": "off"})" },
        { "--bandwidth 2k --preset telephone-band", R"({"carrier": 1850, "bandwidth": 2000, "window": "live"})" },
    }));
    CAPTURE (std::get<0> (example));
    const auto controls = controlsAfter (std::get<0> (example));
    auto expected = controls;
    expected.update (nlohmann::json::parse (std::get<1> (example)));
    CHECK (controls.size() == expected.size());
    CHECK (nlohmann::json::diff (controls, expected).dump() == "[]");
}

TEST_CASE_METHOD (ProgramWithInput, "An option that has no effect is pointed out")
{
    const auto example = GENERATE (table<std::string, std::string> ({
        { "--max-reduction 10", "--max-reduction has no effect" },
        { "--emphasis none", "--emphasis has no effect" },
        { "--scheme qam --carrier 12k --bandwidth 8k --edges minimum", "--edges has no effect" },
        { "--noise auto --bypass", "leaves the processing out" },
        { "", "nothing to do" },
        { "--mode reconstruct --prior flat", "nothing to do" },
        { "--bandwidth 100k --listen removed", "nothing to do" },
        { "--noise auto --labels found.txt", "without --repair" },
        { "--learn-noise 0:500", "to the very end" },
    }));
    CHECK (run ("bounce in.wav out.wav --window live " + std::get<0> (example)) == 0);
    CHECK (holds (said, std::get<1> (example)));
}

TEST_CASE_METHOD (ProgramWithInput, "Names may have spaces, accents, a leading dash and capitals")
{
    std::filesystem::rename (folder / "in.wav", folder / "-prise d\u00e9j\u00e0.WAV");
    const std::string separator = GENERATE ("", "-- ");
    CHECK (run ("bounce --report -l.txt " + separator + "'-prise d\u00e9j\u00e0.WAV' '-\u00e9t\u00e9 2.AIFF'") == 0);
    CHECK (said.empty());
    CHECK (std::filesystem::exists (folder / "-l.txt"));
    CHECK (haveSameSamples (folder / "-\u00e9t\u00e9 2.AIFF", folder / "-prise d\u00e9j\u00e0.WAV"));
}

TEST_CASE_METHOD (ProgramWithInput, "A batch goes on past bad files, and two inputs never share an output")
{
    std::filesystem::create_directory (folder / "other");
    writeSound (folder / "other/in.wav", soundOf ({ seededNoise (100) }));
    writeSound (folder / "in.ogg", soundOf ({ seededNoise (4800) }, SF_FORMAT_OGG | SF_FORMAT_VORBIS));
    writeSound (folder / "last.flac", soundOf ({ seededNoise (4800) }, SF_FORMAT_FLAC | SF_FORMAT_PCM_16));
    writeBytes (folder / "bad.wav", "not audio");
    auto expected = folder.names();
    expected.insert (
        { "out/in.wav", "out/in.ogg.wav", "out/last.flac", "logs/in.wav.json", "logs/in.ogg.json", "logs/last.json" });

    CHECK (run ("bounce bad.wav in.wav other/in.wav in.ogg last.flac --out-dir out --report logs --force") == 1);
    CHECK (holds (said, "bounced 3 of 5 files"));
    CHECK (holds (said, "already the output for in.wav"));
    CHECK (folder.names() == expected);
    CHECK (haveSameSamples (folder / "out/in.wav", folder / "in.wav"));

    CHECK (run ("bounce in.wav other/in.wav --out-dir other --force") == 1);
    CHECK (readSound (folder / "other/in.wav").frames() == 100);
}

TEST_CASE_METHOD (Program, "A batch names the gain that fits every file")
{
    writeSound (folder / "quiet.wav", soundOf ({ tone (4800, 1000.0, 48000.0, 0.25) }));
    writeSound (folder / "wild.wav", soundOf ({ tone (4800, 1000.0, 48000.0, 4.0) }));
    const std::string batch = "bounce quiet.wav wild.wav --out-dir out --format pcm16 --force --gain ";

    CHECK (run (batch + "3") == 0);
    CHECK (holds (said, "wild.wav: turned down by 15 dB"));
    CHECK (! holds (said, "quiet.wav"));
    CHECK (holds (said, "1 was too loud, and --gain -12.1 would fit them all"));

    CHECK (run (batch + "-12.1") == 0);
    CHECK (said == "sincere: bounced 2 of 2 files\n");
}

TEST_CASE_METHOD (ProgramWithInput, "No output replaces a preset, in a batch or when it is called by name")
{
    const std::string preset = R"({"format": "sincere-preset", "version": 1, "controls": {"gain": -1}})";
#ifdef __APPLE__
    const std::string userPreset = "Library/Application Support/Sincere/Presets/Mine.sincere";
#else
    const std::string userPreset = ".config/Sincere/Presets/Mine.sincere";
#endif
    std::filesystem::create_directories ((folder / userPreset).parent_path());
    const auto example = GENERATE_COPY (table<std::string, std::string> ({
        { "in.json", "in.wav --out-dir out --preset in.json --report ." },
        { "in.txt", "in.wav --out-dir out --preset ./in.txt --labels out/.." },
        { userPreset, "in.wav out.wav --preset mine --report '" + userPreset + "'" },
    }));
    writeBytes (folder / std::get<0> (example), preset);
    CHECK (run ("bounce --force " + std::get<1> (example), "export XDG_CONFIG_HOME= HOME=\"$PWD\"") == 1);
    CHECK (holds (said, "an input is never replaced"));
    CHECK (contentsOf (folder / std::get<0> (example)) == preset);
}

TEST_CASE_METHOD (ProgramWithInput, "A control in a preset implies what it does on the command line")
{
    const auto example = GENERATE (table<std::string, std::string> (
        { { "clip-level", "-6" }, { "noise-level", "-40" }, { "iq", "on" }, { "tune", "-5k" }, { "swap-iq", "on" } }));
    const auto &id = std::get<0> (example), &value = std::get<1> (example);
    CAPTURE (id);
    const nlohmann::json preset { { "format", "sincere-preset" }, { "version", 2 }, { "controls", { { id, value } } } };
    writeBytes (folder / "mine.json", preset.dump());
    CHECK (controlsAfter ("--preset mine.json") == controlsAfter ("--" + id + ' ' + value));
}

TEST_CASE_METHOD (Program, "A failed write leaves nothing behind")
{
    writeSound (folder / "in.wav", soundOf ({ seededNoise (100000) }));
    const std::string output = GENERATE ("out.wav", "out.flac");

    // A limit on file size fails a write as a full disk does.
    CHECK (run ("bounce in.wav " + output + " --report report.json", "ulimit -f 100") == 1);
    CHECK (holds (said, output + ": cannot be written"));
    CHECK (folder.names() == Names { "in.wav" });
}

TEST_CASE_METHOD (Program, "An interrupt leaves nothing behind")
{
    const auto signalNumber = GENERATE (SIGINT, SIGTERM);
    constexpr auto hoursOfSilence = 2000000000;
    writeBytes (folder / "in.wav", "RIFF" + field (hoursOfSilence + 36, 4) + "WAVE"
                                       + riffChunk ("fmt ", pcmFormatBody (1, 16)) + "data"
                                       + field (hoursOfSilence, 4));
    std::filesystem::resize_file (folder / "in.wav", 44 + hoursOfSilence);

    const auto process = start ("bounce in.wav out.flac --labels labels.txt");
    for (int wait = 0; wait < 6000 && folder.names().size() < 3; ++wait)
        std::this_thread::sleep_for (std::chrono::milliseconds (5));
    CHECK (folder.names().size() == 3);
    kill (process, signalNumber);
    CHECK (wait (process) == 128 + signalNumber);
    CHECK (folder.names() == Names { "in.wav" });
}

TEST_CASE_METHOD (Program, "An interrupted batch leaves only whole outputs")
{
    for (int take = 0; take < 200; ++take)
        writeSound (folder / (std::to_string (take) + ".wav"), soundOf ({ Signal (100) }));

    for (int round = 0; round < 10; ++round)
    {
        std::filesystem::remove_all (folder / "out");
        const auto process = start ("bounce *.wav --out-dir out --report out --window live --jobs 8");
        for (int wait = 0; wait < 30000 && ! std::filesystem::exists (folder / "out/0.wav"); ++wait)
            std::this_thread::sleep_for (std::chrono::milliseconds (1));
        kill (process, SIGINT);
        wait (process);
        const auto names = folder.names();
        CHECK (std::none_of (names.begin(), names.end(), [] (const auto& name) { return holds (name, ".sincere"); }));
        CHECK (readSound (folder / "out/0.wav").frames() == 100);
    }
}

TEST_CASE_METHOD (ProgramWithInput, "A plot is a PNG, or is refused by a build that cannot draw")
{
    const auto status = run ("bounce in.wav out.wav --band 300:3400 --plot plot.png");
#if SINCERE_WITH_JUCE
    CHECK (status == 0);
    CHECK (contentsOf (folder / "plot.png").starts_with ("\x89PNG"));
#else
    CHECK (status == 1);
    CHECK (holds (said, "JUCE"));
#endif
}

TEST_CASE_METHOD (Program, "The page of controls is current")
{
    CHECK (run ("controls") == 0);
    CHECK (holds (said, "`--carrier`"));
    INFO ("Put the output of `sincere controls` in docs/controls.md");
    CHECK (holds (contentsOf (SINCERE_DOCS "/controls.md"), said));
}

TEST_CASE_METHOD (Program, "It knows its version, and without a command gives help")
{
    CHECK (run ("--version") == 0);
    CHECK (said.starts_with ("sincere "));
    CHECK (run ("") == 2);
    CHECK (holds (said, "bounce"));
}
} // namespace sincere::test
