#include "Cli/Program.h"

#include <nlohmann/json.hpp>

namespace sincere::test
{
TEST_CASE_METHOD (Program, "A bounce says how much hum and noise it took off")
{
    // Hum at -40 dBFS and hiss at -50 dBFS, under a loud tone in the second half.
    constexpr int length = 3 * 48000;
    auto programme = tone (length, 1234.0, 48000.0);
    std::fill_n (programme.begin(), length / 2, 0.0f);
    const auto hissy = sumOf (programme, seededNoise (length, 1, std::pow (10.0, -2.5)));
    const auto humming = sumOf (hissy, tone (length, 59.93, 48000.0, 0.01 * std::sqrt (2.0)));
    writeSound (folder / "hissy.wav", soundOf ({ hissy }));
    writeSound (folder / "humming.wav", soundOf ({ humming, humming }));
    const auto report = [&] { return nlohmann::json::parse (contentsOf (folder / "report.json")); };

    REQUIRE (run ("bounce humming.wav out.wav --hum auto --noise=-50 --max-reduction 12 --report report.json") == 0);
    CHECK (report()["hum"]["frequencyHz"].get<double>() == Approx (59.93).margin (0.011));
    CHECK (report()["hum"]["levelDb"].get<double>() == Approx (-40.0).margin (0.15));
    CHECK (report()["noise"]["floorReductionDb"].get<double>() == Approx (12.0).margin (0.7));
    // Turning it down by 12 dB takes off three quarters of its amplitude.
    CHECK (report()["noise"]["levelDb"].get<double>() == Approx (-52.5).margin (0.5));
    CHECK_THAT (said,
                Catch::Matchers::Matches (".*took off -40[.0-9]* dBFS of hum at 59.9. Hz; took off -5.* of noise.*\n"));

    REQUIRE (run ("bounce hissy.wav out.wav --hum auto --report report.json --force") == 0);
    CHECK (said == "sincere: hissy.wav: found no hum near 50 or 60 Hz\n");
    CHECK_FALSE ((report().contains ("hum") || report().contains ("noise")));

    // A floor that has not fallen is not said to have.
    REQUIRE (run ("bounce hissy.wav out.wav --noise=-50 --max-reduction 0.01 --force") == 0);
    CHECK (said.ends_with ("dBFS of noise\n"));
}

TEST_CASE_METHOD (Program, "A file that is bounced in pieces has its hum removed throughout, and counted once")
{
    constexpr int rateHz = 8000, length = 60 * rateHz;
    const auto hiss = seededNoise (length, 1, 0.001);
    auto sound = soundOf ({ sumOf (hiss, tone (length, 50.02, rateHz, 0.01 * std::sqrt (2.0))) });
    sound.rateHz = rateHz;
    writeSound (folder / "in.wav", sound);

    REQUIRE (run ("bounce in.wav out.wav --hum 50 --report report.json") == 0);
    CHECK (nlohmann::json::parse (contentsOf (folder / "report.json"))["hum"]["levelDb"] == -40.0);
    CHECK (relativeErrorDb (readSound (folder / "out.wav").narrow (0), hiss) < -20.0);
}
} // namespace sincere::test
