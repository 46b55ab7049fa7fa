#include "Cli/Program.h"

#include <nlohmann/json.hpp>

namespace sincere::test
{
namespace
{
/// A second of a tone in hiss, with a gap at 0.3 s and one at 0.7 s.
struct ProgramWithTake : Program
{
    ProgramWithTake()
    {
        for (const auto start : { 14400, 33600 })
            std::fill_n (take.begin() + start, 96, 0.0f);
        writeSound (folder / "take.wav", soundOf ({ take, take }));
    }

    bool isRepaired (int channel, int start) const
    {
        return readSound (folder / "out.wav").narrow (channel)[start + 40] != 0.0f;
    }
    nlohmann::json printed() const
    {
        return nlohmann::json::parse (said.substr (said.find ('{'), said.rfind ('}') + 1 - said.find ('{')));
    }

    Signal take = sumOf (tone (48000, 333.0, 48000.0, 0.3, 1.0), seededNoise (48000, 1, 0.001));
};
} // namespace

TEST_CASE_METHOD (ProgramWithTake, "Ranges add up, and a bounce says what it found and what it looked for")
{
    REQUIRE (run ("bounce --range 0.2:0.4 --range 0:00.45:0:00.5 take.wav out.wav --repair all") == 0);
    CHECK (said == "sincere: take.wav: found 2 dropouts (4 ms), and no clips or clicks\n");
    CHECK ((isRepaired (0, 14400) && ! isRepaired (0, 33600)));

    REQUIRE (run ("bounce take.wav out.wav --repair clips,dropouts --range 0.4:0.6 --force") == 0);
    CHECK (holds (said, "looked for clips and dropouts in the range, and found nothing"));
}

TEST_CASE_METHOD (ProgramWithTake, "A line of a bounce's own labels protects that repair, in its channel alone")
{
    REQUIRE (run ("bounce take.wav first.wav --repair dropouts --labels found.txt") == 0);
    REQUIRE (
        run ("bounce take.wav out.wav --repair dropouts --protect refused.txt", "tail -n 1 found.txt > refused.txt")
        == 0);
    CHECK ((isRepaired (0, 14400) && isRepaired (1, 14400) && isRepaired (0, 33600) && ! isRepaired (1, 33600)));

    writeBytes (folder / "all.txt", "0.2\t0.4\tChannel 4 jingle\n");
    REQUIRE (run ("bounce take.wav out.wav --repair dropouts --protect all.txt --force") == 0);
    CHECK ((! isRepaired (0, 14400) && ! isRepaired (1, 14400) && isRepaired (1, 33600)));

    writeBytes (folder / "other.txt", "0.2\t0.4\t Channel\u00a03 \n");
    CHECK (run ("bounce take.wav out.wav --protect other.txt --force") == 1);
    CHECK (holds (said, "names channel 3"));
}

TEST_CASE_METHOD (ProgramWithTake, "Room tone at another rate gives the noise, and a saved preset repeats the bounce")
{
    // The same density as the take's hiss, over twice the band.
    auto room = soundOf ({ seededNoise (96000, 2, 0.001 * std::sqrt (2.0)) });
    room.rateHz = 96000;
    writeSound (folder / "room.wav", room);
    writeSound (folder / "hiss.wav", soundOf ({ seededNoise (48000, 3, 0.001) }));

    REQUIRE (
        run ("bounce hiss.wav out.wav --learn-noise room.wav --max-reduction 12 --band 80: --save-preset my.sincere")
        == 0);
    CHECK (20.0 * std::log10 (rmsOf (readSound (folder / "out.wav").narrow (0))) == Approx (-72.0).margin (0.7));

    REQUIRE (run ("bounce hiss.wav again.wav --preset my.sincere") == 0);
    CHECK (haveSameSamples (folder / "again.wav", folder / "out.wav"));
}

TEST_CASE_METHOD (ProgramWithTake, "Inspect changes nothing, and goes on past a bad file")
{
    const std::string odd = "-a \"b\".wav";
    writeSound (folder / odd, soundOf ({ tone (48000, 1000.0, 48000.0) }));
    const auto before = folder.names();

    CHECK (run ("inspect --json take.wav absent.wav '" + odd + "'") == 1);
    const auto files = printed()["files"];
    CHECK (printed()["version"] == 1);
    CHECK (files[0]["problems"].dump() == R"(["dropouts"])");
    CHECK (files[0]["options"].dump() == R"(["--repair","dropouts"])");
    CHECK ((files[1].contains ("error") && ! files[1].contains ("problems")));
    CHECK (files[2]["file"] == "./" + odd);
    CHECK (files[2]["options"].dump() == "[]");

    CHECK (run ("inspect take.wav") == 0);
    CHECK (holds (said, "4 (8 ms), first at 0:00.300, 0:00.700"));
    CHECK (holds (said, "sincere bounce IN OUT --repair dropouts\n"));
    CHECK (folder.names() == before);
}

TEST_CASE_METHOD (ProgramWithTake, "What inspect suggests for a truncated file can be run as it is")
{
    std::filesystem::resize_file (folder / "take.wav", std::filesystem::file_size (folder / "take.wav") / 2);
    REQUIRE (run ("inspect take.wav --salvage") == 0);
    const auto options = said.substr (said.find ("IN OUT") + 6);
    CHECK (run ("bounce take.wav out.wav" + options.substr (0, options.find ('\n'))) == 0);
    CHECK (isRepaired (0, 14400));
}

#if SINCERE_WITH_JUCE
TEST_CASE_METHOD (ProgramWithTake, "Inspect draws each file, and replaces a plot only when told to")
{
    CHECK (run ("inspect take.wav --plot plots") == 0);
    CHECK (contentsOf (folder / "plots/take.png").substr (1, 3) == "PNG");
    CHECK (run ("inspect take.wav --plot plots") == 1);
    CHECK (run ("inspect take.wav --plot plots --force") == 0);
}
#endif
} // namespace sincere::test
