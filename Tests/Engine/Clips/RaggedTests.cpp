#include "../Gaps/Synthesis.h"
#include "Clipping.h"
#include "Engine/Repair/Detectors/Clips/RailFinder.h"

#include <random>

namespace sincere::test
{
namespace
{
constexpr float raggedTestRail = 0.12f;

/// As by a resampler: a windowed sinc, which rings beside every corner.
Signal bandLimited (const Signal& signal, double cutoffHz)
{
    constexpr int reach = 24;
    Signal result (signal.size());
    for (int lag = -reach; lag <= reach; ++lag)
    {
        const auto sinc =
            lag == 0 ? cutoffHz / 24000.0 : std::sin (twoPi * cutoffHz * lag / 48000.0) / (twoPi * lag / 2.0);
        const auto tap = static_cast<float> (sinc * (0.5 + 0.5 * std::cos (twoPi * lag / (2.0 * reach + 2.0))));
        for (int n = reach; n + reach < std::ssize (signal); ++n)
            result[n] += tap * signal[n + lag];
    }
    return result;
}

/// As by a lossy codec: noise below 6 kHz that follows the audio's level, this many times smaller.
Signal withCodingNoise (Signal signal, double ratio, unsigned seed)
{
    const auto noise = bandLimited (seededNoise (static_cast<int> (signal.size()), seed, 2.0), 6000.0);
    auto power = 0.0;
    for (std::size_t n = 0; n < signal.size(); ++n)
    {
        power += (signal[n] * signal[n] - power) / 500.0;
        signal[n] += static_cast<float> (noise[n] * std::sqrt (power) / ratio);
    }
    return signal;
}

/// Looks a millisecond ahead, and recovers in 50.
Signal peakLimited (const Signal& signal, float ceiling)
{
    constexpr int attack = 48;
    Signal result (signal.size()), gains (signal.size(), 1.0f);
    for (int n = 1; n + attack < std::ssize (signal); ++n)
    {
        const auto peak = static_cast<float> (peakOf (std::span (signal).subspan (n, attack)));
        gains[n] = std::min (ceiling / std::max (peak, ceiling), std::lerp (gains[n - 1], 1.0f, 1.0f / 2400.0f));
        for (int back = 0; back < std::min (attack, n); ++back)
            result[n] += signal[n] * gains[n - back] / attack;
    }
    return result;
}

RaggedRail raggedRailAfter (std::span<const float> samples)
{
    RailFinder finder ({ 48000.0 }, 1.0f);
    finder.push (samples);
    return finder.raggedRail();
}

Signal clippedSwell (double seconds)
{
    return clipped (swell (seconds), -raggedTestRail, raggedTestRail);
}
} // namespace

TEST_CASE ("A ragged rail's level, spread and droop are those that were put in")
{
    const auto seed = GENERATE (1U, 2U);
    const auto cutoffHz = GENERATE (0.0, 10.0, 40.0);
    const auto spread = GENERATE (0.002, 0.004);
    const auto noisy = sumOf (
        highPassed (clipped (sumOf (swell (1.6), tone (76800, 61.0, 48000.0, 0.1)), -raggedTestRail, raggedTestRail),
                    cutoffHz),
        bandLimited (seededNoise (76800, seed, 2.0 * spread), 6000.0));
    const auto rail = raggedRailAfter (std::span (noisy).first (48000));

    CAPTURE (seed, cutoffHz, spread);
    REQUIRE (rail.isSettled());
    CHECK (rail.level == Approx (raggedTestRail).epsilon (0.04));

    // The spread includes the doubt about the level and the droop.
    CHECK (rail.spread > 0.8 * spread);
    CHECK (rail.spread < spread + 0.03 * raggedTestRail);
    CHECK (rail.droop / twoPi == Approx (cutoffHz).margin (5.0));
}

TEST_CASE ("Ragged, rounded and tilted tops are found blind and repaired, with intervals that hold")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto chain = GENERATE (0, 1, 2);
    const auto filtered = [=] (const Signal& x) {
        return chain == 0 ? x : chain == 1 ? bandLimited (x, 7000.0) : highPassed (x, 20.0);
    };
    const auto before = swell (1.2), after = clippedSwell (1.2), clean = filtered (before);
    const auto damaged = chain == 0 ? withCodingNoise (after, 25.0, 1) : filtered (after);
    const auto result = render ({ damaged }, declipping (window), { .withDeviation = true });

    constexpr std::array<std::array<double, 3>, 3> leastDb {
        { { 16.5, 18.0, 18.0 }, { 5.5, 10.0, 17.5 }, { 21.0, 26.5, 26.5 } }
    };
    CAPTURE (window, chain);
    CHECK (improvementDb (clean, damaged, result.output[0]) > leastDb[chain][static_cast<std::size_t> (window)]);
    CHECK (coverageOf (result, clean, before, after) > (window == Window::master ? 0.9 : 0.75));
    CHECK (rmsOf (result.deviation[0]) < 0.7 * rmsOf (sumOf (scaled (damaged, -1.0), clean)));
    CHECK (isExactOutsideEvents (result, damaged));
    CHECK (render ({ damaged }, declipping (window), { .blockSizes = { 37, 4096 } }).output == result.output);
}

TEST_CASE ("A ragged rail is kept through a pause, and given up when clean audio passes it")
{
    const auto take = withCodingNoise (clippedSwell (1.0), 25.0, 1);
    const auto followedBy = [&] (const Signal& next)
    {
        auto both = take;
        both.insert (both.end(), next.begin(), next.end());
        return both;
    };
    CHECK (raggedRailAfter (followedBy (scaled (swell (6.0), 0.05))).isKnown());
    CHECK_FALSE (raggedRailAfter (followedBy (swell (1.0))).isKnown());
    CHECK (raggedRailAfter (followedBy (scaled (take, 2.0))).level == Approx (2.0 * raggedTestRail).epsilon (0.05));
}

TEST_CASE ("A ragged rail is believed sooner opposite one at its level, and clean peaks there are not")
{
    const auto samplesToLearn = [] (const Signal& heard, float oppositeLevel)
    {
        RaggedRailFinder finder ({ 48000.0 });
        finder.setOpposite ({ .level = oppositeLevel, .spread = 0.02f * oppositeLevel, .verdicts = 1 });
        std::size_t count = 0;
        while (count < heard.size() && ! finder.rail().isKnown())
            finder.push ({ &heard[count++], 1 }, true);
        return count;
    };

    std::size_t alone = 0, mirrored = 0, unequal = 0;
    for (unsigned seed = 1; seed <= 8; ++seed)
    {
        const auto damaged = withCodingNoise (clippedSwell (1.0), 12.0, seed);
        alone += samplesToLearn (damaged, 0.0f);
        mirrored += samplesToLearn (damaged, raggedTestRail);
        unequal += samplesToLearn (damaged, 1.5f * raggedTestRail);
    }
    CHECK (10 * mirrored < 9 * alone);
    CHECK (unequal == alone);

    const auto clean = withCodingNoise (swell (1.0), 25.0, 1);
    CHECK (samplesToLearn (clean, 0.9f * std::ranges::max (clean)) == clean.size());
}

TEST_CASE ("Limited, saturated and synthesised audio has no ragged rail, with or without a codec or a filter")
{
    constexpr int length = 72000;
    const auto seed = GENERATE (range (1U, 7U));
    std::mt19937 random (seed);
    const auto between = [&] (double low, double high)
    { return std::lerp (low, high, static_cast<double> (random()) * 0x1p-32); };
    const auto lowHz = between (60.0, 200.0), drive = between (0.8, 2.5);
    const auto tones = tonesBetween (lowHz, between (600.0, 4000.0), length, 48000.0, 9),
               music = scaled (tones, 1.0 / rmsOf (tones));
    auto saturated = music;
    for (auto& sample : saturated)
        sample = static_cast<float> (std::tanh (drive * sample));
    const auto tune = sampled (length, [=] (double t) { return pulseAt (tuneHz (t, lowHz) * t, tuneHz (t, lowHz)); });

    for (const auto& [name, plain] : NamedSignals { { "clean", music },
                                                    { "limited", peakLimited (music, 1.2f) },
                                                    { "saturated", saturated },
                                                    { "square", lowPassed (tune, between (1500.0, 12000.0)) } })
        for (const auto& heard :
             { plain, withCodingNoise (plain, 25.0, seed), highPassed (bandLimited (plain, 7000.0), 20.0) })
        {
            RailFinder finder ({ 48000.0 }, 1.0f);
            CAPTURE (seed, name);
            CHECK (std::ranges::none_of (heard,
                                         [&] (float sample) {
                                             return finder.push ({ &sample, 1 }), finder.raggedRail().isKnown();
                                         }));
        }
}
} // namespace sincere::test
