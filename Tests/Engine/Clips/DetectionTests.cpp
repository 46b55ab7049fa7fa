#include "../Gaps/Synthesis.h"
#include "Clipping.h"

#include <random>

namespace sincere::test
{
namespace
{
Signal dithered (Signal signal, float step)
{
    std::mt19937 generator (3);
    const auto uniform = [&] { return static_cast<float> (generator()) * 0x1p-32f; };
    for (auto& sample : signal)
    {
        const auto up = uniform(), down = uniform();
        sample = step * std::round (sample / step + up - down);
    }
    return signal;
}

Signal faded (Signal signal)
{
    for (std::size_t n = 0; n < signal.size(); ++n)
        signal[n] *= 1.0f - 0.2f * static_cast<float> (n) / 48000.0f;
    return signal;
}
} // namespace

TEST_CASE ("Unequal rails and a single rail are found, and repairs lie beyond them")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto lowRail = GENERATE (-0.08f, -1.0f);
    const auto clean = swell (0.8), damaged = clipped (clean, lowRail, 0.13f);
    const auto result = render ({ damaged }, declipping (window));

    auto misplaced = 0;
    for (std::size_t n = 0; n < clean.size(); ++n)
    {
        const auto change = result.output[0][n] - damaged[n];
        misplaced += change != 0.0f && change * (clean[n] - damaged[n]) <= 0.0f ? 1 : 0;
    }
    CHECK (misplaced == 0);
    CHECK (improvementDb (clean, damaged, result.output[0]) > 15.0);
    CHECK (isExactOutsideEvents (result, damaged));
    CHECK (std::all_of (result.events.begin(), result.events.end(),
                        [] (const RepairEvent& event) { return event.kind == RepairEvent::Kind::clip; }));
}

TEST_CASE ("Clipping is found after gain, rounding, dither or a fade")
{
    const auto clean = swell (0.8), damaged = clipped (clean, -0.12f, 0.12f);
    const auto improvementAfter = [&] (const std::function<Signal (Signal)>& process) {
        return improvementDb (process (clean), process (damaged),
                              repairOf (process (damaged), declipping (Window::mix)));
    };

    CHECK (improvementAfter ([] (Signal x) { return scaled (std::move (x), 1e-4); }) > 25.0);
    CHECK (improvementAfter ([] (Signal x) { return scaled (std::move (x), 100.0); }) > 25.0);
    CHECK (improvementAfter ([] (Signal x) { return roundedTo16Bits (scaled (std::move (x), 0.3)); }) > 25.0);
    CHECK (improvementAfter ([] (Signal x) { return dithered (scaled (std::move (x), 0.5), 0x1p-15f); }) > 20.0);
    CHECK (improvementAfter ([] (Signal x) { return dithered (std::move (x), 0x1p-23f); }) > 20.0);
    CHECK (improvementAfter (faded) > 12.0);
}

TEST_CASE ("A rail that moves between takes is followed, up and down")
{
    Signal clean, damaged;
    for (const auto rail : { 0.1f, 0.16f, 0.07f })
    {
        const auto take = swell (0.5), clippedTake = clipped (take, -rail, rail);
        clean.insert (clean.end(), take.begin(), take.end());
        damaged.insert (damaged.end(), clippedTake.begin(), clippedTake.end());
    }

    const auto repaired = repairOf (damaged, declipping (Window::mix));
    for (const auto start : { 0, 24000, 48000 })
        CHECK (errorDbIn (repaired, clean, start, 24000) < errorDbIn (damaged, clean, start, 24000) - 15.0);
}

TEST_CASE ("A steady clipped tone is found")
{
    const auto frequencyHz = GENERATE (100.0, 440.0, 1000.0);
    const auto rail = GENERATE (0.5f, 0.9f);
    const auto clean = tone (24000, frequencyHz, 48000.0, 1.0), damaged = clipped (clean, -rail, rail);
    const auto repaired = repairOf (damaged, declipping (Window::mix));
    CAPTURE (frequencyHz, rail);
    CHECK (errorDbIn (repaired, clean, 8000, 8000) < errorDbIn (damaged, clean, 8000, 8000) - 20.0);
}

TEST_CASE ("Filtered clipping is reached by clip-level, with intervals that allow for its raggedness")
{
    const auto clean = highPassed (swell (0.8), 20.0),
               damaged = highPassed (clipped (swell (0.8), -0.12f, 0.12f), 20.0);
    auto settings = declipping (Window::mix);
    settings.clipLevelDb = -19.5;
    const auto result = render ({ damaged }, settings, { .withDeviation = true });
    CHECK (improvementDb (clean, damaged, result.output[0]) > 8.0);
    CHECK (coverageOf (result, clean, swell (0.8), clipped (swell (0.8), -0.12f, 0.12f)) > 0.9);
}

TEST_CASE ("A clip level of 0 dBFS takes in the largest 16-bit value")
{
    const auto damaged = clipped (tone (9600, 300.0, 48000.0, 1.2), -1.0f, 32767.0f / 32768.0f);
    auto settings = declipping (Window::mix);
    settings.clipLevelDb = 0.0;
    const auto repaired = repairOf (damaged, settings);
    CHECK (*std::max_element (repaired.begin() + 3000, repaired.end() - 3000) == Approx (1.2).epsilon (0.01));
}

TEST_CASE ("Clean tones are left alone at any level and bit depth")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto frequencyHz = GENERATE (20.0, 50.0, 440.0, 997.0, 1000.0);
    const auto amplitude = GENERATE (32767.0 / 32768.0, 0.01, 0.0002);
    const auto exact = tone (12000, frequencyHz, 48000.0, amplitude);
    CAPTURE (frequencyHz, amplitude);
    for (const auto& clean : { exact, roundedTo16Bits (exact), dithered (exact, 0x1p-15f) })
        CHECK (render ({ clean }, declipping (window)).events.empty());
}

TEST_CASE ("Normalised peaks, audio above full scale, noise and square waves are left alone")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto music = swell (1.0);
    const auto square =
        sampled (24000, [] (double seconds) { return std::sin (twoPi * 110.0 * seconds) < 0.0 ? -0.5 : 0.5; });
    for (const auto& clean :
         { roundedTo16Bits (scaled (music, 1.0 / peakOf (music))), scaled (music, 20.0),
           roundedTo16Bits (seededNoise (48000)), roundedTo16Bits (seededNoise (48000, 2, 1e-4)), square })
        CHECK (render ({ clean }, declipping (window)).events.empty());
}

TEST_CASE ("Oscillators, timecode and saturation are not clipping")
{
    constexpr int length = 16000;
    const auto hz = GENERATE (55.0, 311.0);
    const auto square = sampled (length, [=] (double t) { return pulseAt (hz * t, hz); });
    const auto saturated = [=] (double drive)
    {
        const auto strings = [=] (double t) {
            return std::sin (twoPi * hz * t) + 0.6 * std::sin (twoPi * 3.01 * hz * t)
                   + 0.2 * std::sin (twoPi * 7.0 * hz * t);
        };
        return sampled (length, [=] (double t) { return 0.5 * std::tanh (drive * std::exp (-3.0 * t) * strings (t)); });
    };

    // Biphase mark: the level turns at every bit, and again in the middle of a one.
    Signal timecode (length);
    std::mt19937 bits (1);
    for (int n = 0, level = 1; n < length; ++n)
    {
        level = n % 24 == 0 || (n % 12 == 0 && bits() % 2 == 0) ? -level : level;
        timecode[n] = 0.25f * static_cast<float> (level);
    }

    CAPTURE (hz);
    checkUntouched (
        { { "square", square },
          { "filtered square", lowPassed (square, 4000.0) },
          { "fading square", faded (square) },
          { "pulse with vibrato",
            sampled (length, [=] (double t) { return pulseAt (hz * t + 0.1 * std::sin (35.0 * t), hz, 0.2); }) },
          { "timecode", lowPassed (timecode, 12000.0) },
          { "overdrive", saturated (8.0) },
          { "fuzz", saturated (60.0) } },
        { .repairClips = true });
}

TEST_CASE ("A clip level that is 1 dB low leaves intact samples alone")
{
    auto clean = lowPassed (seededNoise (24000, 3, 0.5), 3000.0);
    for (int n = 0; n < 24000; ++n)
        clean[n] *= static_cast<float> (std::exp (-(n % 6000) / 2000.0));
    const auto damaged = clipped (clean, -0.2f, 0.2f);

    auto settings = declipping (GENERATE (from_range (everyWindow)));
    settings.clipLevelDb = 20.0 * std::log10 (0.2);
    const auto atRail = improvementDb (clean, damaged, repairOf (damaged, settings));
    settings.clipLevelDb -= 1.0;
    CHECK (improvementDb (clean, damaged, repairOf (damaged, settings)) > std::max (atRail - 0.5, 0.0));

    settings.clipLevelDb = 20.0 * std::log10 (peakOf (clean)) - 1.0;
    CHECK (relativeErrorDb (repairOf (clean, settings), clean) < -50.0);
}

TEST_CASE ("A value held at a peak is a dropout, not a rail")
{
    auto damaged = tone (24000, 200.0, 48000.0);
    damaged = sumOf (damaged, seededNoise (24000, 1, 1e-3));
    std::fill_n (damaged.begin() + 12050, 330, damaged[12050]);

    auto settings = declipping (GENERATE (Window::live, Window::mix));
    settings.repairDropouts = true;
    const auto events = eventsIn (damaged, settings);
    REQUIRE (events.size() == 1);
    CHECK (events[0].kind == RepairEvent::Kind::dropout);
}

TEST_CASE ("Clipping passes untouched while its repair is off")
{
    const auto damaged = clipped (swell (0.3), -0.1f, 0.1f);
    CHECK (repairOf (damaged, { .window = GENERATE (Window::live, Window::mix) }) == damaged);
}
} // namespace sincere::test
