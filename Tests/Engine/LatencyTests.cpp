#include "Engine/Fixtures.h"

#include <limits>
#include <random>

using namespace sincere;
using namespace sincere::test;

namespace
{
double lowestLatencyMs (Settings settings, double sampleRateHz)
{
    settings.latency = Latency::lowest;
    return 1000.0 * Engine::latencySamplesFor (settings, sampleRateHz) / sampleRateHz;
}
} // namespace

TEST_CASE ("With every combination of stages, the audio comes after exactly the reported latency")
{
    const auto [window, sampleRateHz] = GENERATE (
        table<Window, double> ({ { Window::live, 48000.0 }, { Window::mix, 44100.0 }, { Window::master, 8000.0 } }));
    const auto latency = GENERATE (Latency::fixed, Latency::lowest);
    const auto stages = GENERATE (range (0, 32));
    CAPTURE (window, latency, stages);

    // Each stage is on, yet has next to nothing to take from this sound: a shift of one sample would be plain.
    Settings settings { .noiseLevelDb = -140.0, .window = window, .latency = latency };
    settings.repairDropouts = (stages & 1) != 0;
    settings.hum = (stages & 2) != 0 ? Hum::automatic : Hum::off;
    settings.noise = (stages & 4) != 0 ? NoiseSource::level : NoiseSource::off;
    settings.edges = (stages & 8) != 0 ? Edges::minimum : Edges::linear;
    if ((stages & 16) != 0)
        settings.carrierHz = (settings.bandwidthHz = 96000.0) / 2.0 + 20.0;

    const auto input = seededNoise (2000);
    const auto output = render ({ input }, settings, { .sampleRateHz = sampleRateHz, .pace = Pace::offline }).output[0];
    CHECK (relativeErrorDb (output, input) < ((stages & 16) != 0 ? -8.0 : -80.0));

    settings.bypass = true;
    CHECK ((render ({ input }, settings, { .sampleRateHz = sampleRateHz, .pace = Pace::offline }).output[0] == input));
}

TEST_CASE ("The lowest latency counts only the stages that are on")
{
    const auto sampleRateHz = GENERATE (8000.0, 44100.0, 48000.0, 96000.0, 384000.0);
    auto everything = bandSettings (80.0, 3000.0, GENERATE (from_range (everyWindow)));
    auto lowCut = everything;
    lowCut.edges = Edges::minimum;
    CHECK (lowestLatencyMs (lowCut, sampleRateHz) < 1.5);
    CHECK (lowestLatencyMs ({ .noise = NoiseSource::voice }, sampleRateHz) == Approx (47.7).margin (0.25));

    everything.noise = NoiseSource::automatic;
    everything.repairClicks = true;
    CHECK (lowestLatencyMs (everything, sampleRateHz)
           == 1000.0 * Engine::latencySamplesFor ({ .window = everything.window }, sampleRateHz) / sampleRateHz);
}

TEST_CASE ("With no look-ahead, a NaN or a marked range is filled from the past, and the rest is untouched")
{
    const Settings settings { .prior = GENERATE (Prior::adaptive, Prior::flat),
                              .window = GENERATE (from_range (everyWindow)),
                              .latency = Latency::lowest };
    const auto clean = sumOf (tone (16000, 440.0, 48000.0), seededNoise (16000, 1, 1e-4));
    auto input = clean;
    input[6000] = std::numeric_limits<float>::quiet_NaN();
    const std::array<SampleRange, 1> marked { { { 12010, 12490 } } };
    std::fill_n (input.begin() + 12010, 480, 0.9f);

    auto result =
        render ({ input }, settings, { .beforeBlock = [&] (Engine& engine, int) { engine.setMarkedRanges (marked); } });
    auto& output = result.output[0];
    CHECK (result.events.size() == 2);
    CHECK (output[6000] == Approx (clean[6000]).margin (0.005));
    CHECK (relativeErrorDb (std::span (output).subspan (12010, 480), std::span (clean).subspan (12010, 480)) < -30.0);

    output[6000] = clean[6000];
    std::copy_n (clean.begin() + 12010, 480, output.begin() + 12010);
    CHECK ((output == clean));
}

TEST_CASE ("An engine ignores a stage that its latency has no room for")
{
    const auto switchOn = [] (Engine& engine, int)
    {
        engine.setSettings ({ .noise = NoiseSource::automatic,
                              .hum = Hum::automatic,
                              .repairClips = true,
                              .repairClicks = true,
                              .keepPercent = 20.0 });
    };
    const Channels input { seededNoise (8000) };
    CHECK ((render (input, { .latency = Latency::lowest }, { .withDeviation = true, .beforeBlock = switchOn }).output
            == input));
}

TEST_CASE ("With no look-ahead, any pattern of NaNs gives bounded audio and error bars")
{
    const auto sampleRateHz = GENERATE (8000.0, 48000.0, 384000.0);
    const auto longestRun = GENERATE (2U, 200U, 8000U);
    const Settings settings { .window = GENERATE (Window::live, Window::mix), .latency = Latency::lowest };
    CAPTURE (sampleRateHz, longestRun, settings.window);

    auto input = sumOf (tone (16000, 440.0, sampleRateHz), seededNoise (16000, 1, 0.01));
    std::mt19937 random (longestRun);
    for (std::size_t start = 0; start + longestRun < input.size(); start += 1 + random() % (2 * longestRun))
        std::fill_n (&input[start], 1 + random() % longestRun, std::numeric_limits<float>::quiet_NaN());

    const auto result = render ({ input }, settings, { .sampleRateHz = sampleRateHz, .withDeviation = true });
    CHECK (peakOf (result.output[0]) < 1.0);
    CHECK (std::isfinite (peakOf (result.deviation[0])));
}
