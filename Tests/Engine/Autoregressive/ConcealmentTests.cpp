#include "../Clips/Clipping.h"

namespace sincere::test
{
namespace
{
Rendered concealed (Signal signal, int start, int length, double sampleRateHz = 48000.0)
{
    std::fill_n (signal.begin() + start, length, std::numeric_limits<float>::quiet_NaN());
    return render ({ signal }, { .window = Window::live }, { .sampleRateHz = sampleRateHz, .withDeviation = true });
}
} // namespace

TEST_CASE ("live fills a gap under default settings, at any rate and level, and changes nothing else")
{
    const auto sampleRateHz = GENERATE (8000.0, 16000.0, 48000.0, 96000.0);
    const auto gapMs = GENERATE (0.5, 10.0);
    const auto gain = GENERATE (1e-5, 1e5);
    const auto start = samplesIn (200.0, sampleRateHz) + 7, length = samplesIn (gapMs, sampleRateHz);
    const auto clean = scaled (chord (samplesIn (250.0, sampleRateHz), sampleRateHz), gain);
    const auto result = concealed (clean, start, length, sampleRateHz);

    CAPTURE (sampleRateHz, gapMs, gain);
    CHECK (errorDbIn (result.output[0], clean, start, length) < -25.0);
    REQUIRE (result.events.size() == 1);
    CHECK (result.events[0].range == SampleRange { start, start + length });
    CHECK (isExactOutsideEvents (result, clean));
}

TEST_CASE ("A concealed gap bends to meet audio that has changed meanwhile")
{
    auto clean = tone (24000, 200.0, 48000.0);
    const auto after = tone (24000, 310.0, 48000.0, 0.5, 2.0);
    std::copy (after.begin() + 12500, after.end(), clean.begin() + 12500);

    const auto output = concealed (clean, 12000, 1000).output[0];
    CHECK (sharpestBend (inner (output, 2000)) < 0.02);
    CHECK (peakOf (output) < 1.5);
}

TEST_CASE ("A forecast that has died away still bends to meet the audio after it")
{
    auto clean = seededNoise (24000, 1, 0.01);
    for (std::size_t n = 2; n < clean.size(); ++n)
        clean[n] += 1.6f * clean[n - 1] - 0.64f * clean[n - 2];
    const auto bySize = [] (float first, float second) { return std::abs (first) < std::abs (second); };
    const auto join = static_cast<int> (std::max_element (&clean[15000], &clean[16000], bySize) - clean.data());

    const auto output = concealed (clean, join - 2800, 2800).output[0];
    CHECK (std::abs (output[join] - output[join - 1]) < 0.3f * std::abs (clean[join]));
}

TEST_CASE ("A click just after a gap is not magnified into it")
{
    const auto clean = sumOf (tonesBetween (100.0, 1200.0, 24000, 48000.0, 200), seededNoise (24000, 1, 1e-5));
    auto input = clean;
    input[12040 + GENERATE (1, 4, 10)] += 0.2f;
    CHECK (errorDbIn (concealed (input, 12000, 40).output[0], clean, 12000, 40) < -10.0);
}

TEST_CASE ("A gap beyond 100 ms fades without a click, is flagged, and has a wide interval")
{
    const auto clean = tone (36000, 220.0, 48000.0);
    const auto result = concealed (clean, 12000, 12000);
    const std::span output (result.output[0]), deviation (result.deviation[0]);

    CHECK (errorDbIn (result.output[0], clean, 12000, 2400) < -20.0);
    CHECK (peakOf (output.subspan (16800, 7000)) < 1e-3); // All that is left is the floor under the tone.
    CHECK (rmsOf (deviation.subspan (16800, 7000)) >= rmsOf (clean));
    CHECK (sharpestBend (inner (output, 2000)) < 0.02);
    REQUIRE (result.events.size() == 1);
    CHECK (result.events[0].tooLong);
    CHECK_FALSE (concealed (clean, 12000, 4700).events.at (0).tooLong);
}

TEST_CASE ("The interval of a fading gap holds the audio that was faded out")
{
    const auto clean = chord (24000);
    CHECK (coverageOf (concealed (clean, 12000, 4700), clean, withZeros (clean, 15200, 1500)) > 0.9);
}

TEST_CASE ("Intervals in gaps hold noise that cannot be forecast, and are no wider than they need be")
{
    const auto clean = seededNoise (24000);
    const auto result = concealed (clean, 12000, 960);
    CHECK (coverageOf (result, clean, withZeros (clean, 12000, 960)) > 0.93);
    CHECK (result.events.at (0).standardDeviation < 1.5 * rmsOf (clean));
}

TEST_CASE ("With nothing to go by, a gap is silent")
{
    const auto result = concealed (Signal (12000), 0, 12000);
    CHECK (peakOf (result.output[0]) == 0.0);
    CHECK (std::isfinite (rmsOf (result.deviation[0])));
}
} // namespace sincere::test
