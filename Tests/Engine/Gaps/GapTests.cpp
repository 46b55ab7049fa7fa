#include "Programme.h"

namespace sincere::test
{
TEST_CASE ("A NaN and an infinity in a tone are repaired, and nothing else changes")
{
    const auto clean = tone (24000, 440.0, 48000.0);
    auto input = withBurst (clean, 9000, 1);
    input[15000] = std::numeric_limits<float>::infinity();

    const auto result = render ({ input }, { .window = GENERATE (Window::mix, Window::master) });
    REQUIRE (result.events.size() == 2);
    CHECK (result.events[1].range == SampleRange { 15000, 15001 });
    CHECK (relativeErrorDb (result.output[0], clean) < -110.0);
    CHECK (isExactOutsideEvents (result, input));
}

TEST_CASE ("A gap is repaired as well at any rate and level")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto rateHz = GENERATE (8000.0, 16000.0, 48000.0, 96000.0, 192000.0);
    const auto gain = GENERATE (1.0, 1e-6);
    CAPTURE (window, rateHz, gain);

    const auto clean = scaled (chord (samplesIn (800.0, rateHz), rateHz), gain);
    const auto start = samplesIn (400.0, rateHz), length = samplesIn (10.0, rateHz);
    const auto result = render ({ withBurst (clean, start, length) }, { .window = window }, { .sampleRateHz = rateHz });
    CHECK (errorDbIn (result.output[0], clean, start, length) < -25.0);
}

TEST_CASE ("mix finds time for a gap at 384 kHz")
{
    const auto clean = chord (150000, 384000.0);
    const auto result =
        render ({ withBurst (clean, 90000, 3840) }, { .window = Window::mix }, { .sampleRateHz = 384000.0 });
    CHECK (errorDbIn (result.output[0], clean, 90000, 3840) < -15.0);
}

TEST_CASE ("Gaps of up to 100 ms are repaired, with intervals that hold the truth")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto [lengthMs, mixErrorDb] =
        GENERATE (table<double, double> ({ { 30, -37 }, { 70, -10.5 }, { 100, -6.2 } }));
    const auto length = samplesIn (lengthMs);
    CAPTURE (window, length);

    const auto clean = chord (48000);
    const auto input = withBurst (clean, 20000, length);
    const auto result = render ({ input }, { .window = window }, { .withDeviation = true });
    REQUIRE (result.events.size() == 1);
    CHECK_FALSE (result.events[0].tooLong);
    CHECK (errorDbIn (result.output[0], clean, 20000, length) < (window == Window::master ? -47.0 : mixErrorDb));
    CHECK (coverageOf (result, clean, input, 0) > 0.9);
}

TEST_CASE ("A gap in noise, where the best answer is silence, is hardly worse than that")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto length = GENERATE (480, 2400);
    CAPTURE (window, length);

    constexpr unsigned takes = 6;
    auto meanErrorDb = 0.0;
    for (unsigned seed = 1; seed <= takes; ++seed)
    {
        const auto clean = seededNoise (40000, seed);
        const auto output = render ({ withBurst (clean, 20000, length) }, { .window = window }).output[0];
        meanErrorDb += errorDbIn (output, clean, 20000, length) / takes;
    }
    CHECK (meanErrorDb < (length == 480 ? 0.2 : 0.1));
}

TEST_CASE ("Neighbouring gaps are repaired whatever lies between them")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto island = GENERATE (1, 40, 300, 1500);
    CAPTURE (window, island);

    const auto clean = chord (48000);
    const auto input = withBurst (withBurst (clean, 20000, 400), 20400 + island, 400);
    const auto result = render ({ input }, { .window = window });
    CHECK (errorDbIn (result.output[0], clean, 20000, 400) < -12.0);
    CHECK (errorDbIn (result.output[0], clean, 20400 + island, 400) < -12.0);
    CHECK (isExactOutsideEvents (result, input));
}

TEST_CASE ("A gap that is too long fades, is flagged and has a wide interval")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto length = GENERATE (9000, 80000);
    const auto isMarked = GENERATE (false, true);
    CAPTURE (window, length, isMarked);

    constexpr int start = 20000;
    const auto clean = tone (length + 2 * start, 230.0, 48000.0);
    const std::array marked { SampleRange { start, start + (isMarked ? length : 0) } };
    const auto mark = [&] (Engine& engine, int) { engine.setMarkedRanges (marked); };
    const auto result = render ({ isMarked ? clean : withBurst (clean, start, length) }, { .window = window },
                                { .withDeviation = true, .beforeBlock = mark });

    REQUIRE (result.events.size() == 1);
    CHECK (result.events[0].tooLong);
    CHECK (result.events[0].range == SampleRange { start, start + length });

    const auto gap = std::span (result.output[0]).subspan (start, length);
    CHECK (peakOf (inner (gap, 3000)) < 1e-3);
    CHECK (errorDbIn (result.output[0], clean, start, 240) < -15.0);
    CHECK (errorDbIn (result.output[0], clean, start + length - 240, 240) < -15.0);
    CHECK (sharpestBend (inner (result.output[0], 100)) < 3.0 * sharpestBend (clean));
    CHECK (result.deviation[0][start + length / 2] > 0.9 * rmsOf (clean));
}

TEST_CASE ("Nothing but NaN gives silence with a wide interval")
{
    const auto result = render ({ withBurst (Signal (30000), 0, 30000) },
                                { .window = GENERATE (Window::mix, Window::master) }, { .withDeviation = true });
    CHECK (peakOf (result.output[0]) == 0.0);
    CHECK (result.deviation[0][15000] > 0.05f);
}

TEST_CASE ("Repairs stay bounded among hostile values and any pattern of gaps")
{
    const auto seed = GENERATE (1U, 2U, 3U, 4U, 5U, 6U);
    std::mt19937 random (seed);
    auto input = chord (30000);
    for (int start = 0; start < 28000; start += 1 + static_cast<int> (random() % (100 * seed)))
    {
        const std::array values { std::nanf (""), std::nanf (""), 0.0f, 1e10f, -1e10f, 1e-38f };
        std::fill_n (input.begin() + start, 1 + random() % (1U << random() % 11), values[random() % values.size()]);
    }

    const Settings settings {
        .window = everyWindow[1 + seed % 2], .repairDropouts = true, .repairClicks = true, .sensitivity = 100.0
    };
    const auto result = render ({ input }, settings, { .withDeviation = true });
    const auto isBounded = [] (float sample) { return std::abs (sample) < 1e11f; };
    CHECK (std::all_of (result.output[0].begin(), result.output[0].end(), isBounded));
    CHECK (std::all_of (result.deviation[0].begin(), result.deviation[0].end(), isBounded));
}
} // namespace sincere::test
