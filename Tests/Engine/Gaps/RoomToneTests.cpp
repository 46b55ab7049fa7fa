#include "Synthesis.h"

#include <complex>

namespace sincere::test
{
namespace
{
constexpr int roomTakeSamples = 120000, roomGapStart = 72000, roomGapSamples = 36000;

Signal roomNoise (unsigned seed)
{
    return sumOf (lowPassed (seededNoise (roomTakeSamples, seed, 0.01), 800.0),
                  seededNoise (roomTakeSamples, seed + 50, 2e-4));
}

/// Phrases with pauses between, of which the last ended well before the gap.
Signal phrasesOver (const Signal& room)
{
    auto phrases = chord (roomTakeSamples);
    for (const auto pauseStart : { 10000, 35000 })
        phrases = withZeros (std::move (phrases), pauseStart, 9000);
    return sumOf (phrases, room);
}

std::span<const float> deepInGap (const Signal& signal)
{
    return inner (std::span (signal).subspan (roomGapStart, roomGapSamples), 6000);
}

/// From the definition, averaged over short Hann frames and five neighbouring frequencies.
double levelDbNear (std::span<const float> samples, double frequencyHz)
{
    constexpr std::size_t frame = 1000;
    double power = 0.0;
    for (std::size_t start = 0; start + frame <= samples.size(); start += frame)
        for (const auto ratio : { 0.8, 0.9, 1.0, 1.1, 1.2 })
        {
            std::complex<double> sum;
            for (std::size_t n = 0; n < frame; ++n)
                sum += samples[start + n] * (1.0 - std::cos (twoPi * static_cast<double> (n) / frame))
                       * std::polar (1.0, twoPi * ratio * frequencyHz * static_cast<double> (n) / 48000.0);
            power += std::norm (sum);
        }
    return 10.0 * std::log10 (power);
}
} // namespace

TEST_CASE ("A gap that is too long gets noise with the room's spectrum, and an interval that allows for it")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto hasProgramme = GENERATE (false, true);
    CAPTURE (window, hasProgramme);

    const auto room = roomNoise (1), clean = hasProgramme ? phrasesOver (room) : room;
    const auto input = withBurst (clean, roomGapStart, roomGapSamples);
    const auto result = render ({ input }, { .window = window }, { .withDeviation = true });
    REQUIRE (result.events.size() == 1);
    CHECK (result.events[0].tooLong);
    CHECK (isExactOutsideEvents (result, input));
    CHECK (coverageOf (result, clean, input, 0) > 0.93);
    for (const auto frequencyHz : { 300.0, 1500.0, 4000.0, 15000.0 })
    {
        CAPTURE (frequencyHz);
        CHECK (std::abs (levelDbNear (deepInGap (result.output[0]), frequencyHz)
                         - levelDbNear (deepInGap (room), frequencyHz))
               < 3.5);
    }
    CHECK (render ({ input }, { .window = window }, { .blockSizes = { 7, 1500 } }).output == result.output);
}

TEST_CASE ("The room's noise needs no look-ahead")
{
    Settings settings { .window = Window::live };
    settings.latency = Latency::lowest;
    const auto room = roomNoise (1);
    const auto output = render ({ withBurst (room, roomGapStart, roomGapSamples) }, settings).output[0];
    CHECK (std::abs (20.0 * std::log10 (rmsOf (deepInGap (output)) / rmsOf (room))) < 3.0);
}

TEST_CASE ("A held chord is not taken for the room's noise")
{
    const auto clean = chord (roomTakeSamples);
    const auto output =
        render ({ withBurst (clean, roomGapStart, roomGapSamples) }, { .window = Window::mix }).output[0];
    CHECK (rmsOf (deepInGap (output)) < 0.01 * rmsOf (clean));
}

TEST_CASE ("The room's noise keeps its width")
{
    const auto left = withBurst (roomNoise (1), roomGapStart, roomGapSamples);
    const auto right = withBurst (roomNoise (2), roomGapStart, roomGapSamples);
    const auto output = render ({ left, right, left }, { .window = Window::mix }).output;
    CHECK (output[2] == output[0]);
    CHECK (relativeErrorDb (deepInGap (output[1]), deepInGap (output[0])) > 1.5);
}

TEST_CASE ("An edited mute gets no noise")
{
    const auto input = withZeros (phrasesOver (roomNoise (1)), roomGapStart, roomGapSamples);
    const auto output =
        render ({ input }, { .window = GENERATE (from_range (everyWindow)), .repairDropouts = true }).output[0];
    CHECK (peakOf (deepInGap (output)) == 0.0);
}
} // namespace sincere::test
