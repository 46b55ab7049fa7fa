#include "Synthesis.h"

namespace sincere::test
{
namespace
{
Settings dropoutsIn (Window window, double sensitivity = 50.0)
{
    return { .window = window, .repairDropouts = true, .sensitivity = sensitivity };
}

/// Overwrites each sample with the one `lag` before it, which holds a value if the lag is 1.
Signal withRepeat (Signal signal, int start, int length, int lag)
{
    for (auto n = start; n < start + length; ++n)
        signal[n] = signal[n - lag];
    return signal;
}
} // namespace

TEST_CASE ("Zeros, a held value and a repeated buffer are found to the sample")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (16000.0, 96000.0);
    const auto length = samplesIn (GENERATE (2.0, 100.0), rateHz), start = samplesIn (301.0, rateHz);
    const auto clean = scaled (chord (2 * start, rateHz), GENERATE (1.0, 1e-5));
    CAPTURE (window, rateHz, length);

    for (const auto& input :
         { withZeros (clean, start, length), withRepeat (clean, start, length, 1),
           withRepeat (clean, start, length, length), withRepeat (clean, start, length, length / 2) })
    {
        const auto events = eventsIn (input, dropoutsIn (window), rateHz);
        REQUIRE (events.size() == 1);
        CHECK (events[0].kind == RepairEvent::Kind::dropout);
        CHECK (events[0].range == SampleRange { start, start + length });
    }
}

TEST_CASE ("A stale buffer from up to a second back is found to the sample")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto lag = GENERATE (12288, 20011, 48000);
    const auto length = GENERATE (128, 2048);
    CAPTURE (window, lag, length);

    const auto input = withRepeat (withRepeat (chord (64000), 52000, length, lag), 59000, length, lag);
    const auto events = eventsIn (input, dropoutsIn (window));
    REQUIRE (events.size() == 2);
    CHECK (events[0].range == SampleRange { 52000, 52000 + length });
    CHECK (events[1].range == SampleRange { 59000, 59000 + length });
}

TEST_CASE ("Loops, pasted passages and a sequencer's samples are no stale buffers")
{
    // Each note cuts off the last, and a later part of it is also played alone.
    const auto note = chord (12000);
    Signal sequence;
    for (const auto from : { 0, 0, 3000, 0, 2000, 0 })
        sequence.insert (sequence.end(), note.begin() + from, note.end());
    checkUntouched ({ { "loop", withRepeat (chord (60000), 14000, 46000, 14000) }, { "sequence", sequence } },
                    { .repairDropouts = true });

    const auto pasted = withRepeat (chord (60000), 30000, 9000, 20000);
    CHECK (eventsIn (pasted, dropoutsIn (GENERATE (Window::mix, Window::master))).empty());
}

TEST_CASE ("A dropout in 16-bit audio is repaired, and only if asked")
{
    const auto clean = roundedTo16Bits (chord (30000));
    const auto input = withZeros (clean, 15000, 480);
    const auto window = GENERATE (Window::mix, Window::master);

    const auto result = render ({ input }, dropoutsIn (window));
    CHECK (errorDbIn (result.output[0], clean, 15000, 480) < -25.0);
    CHECK (isExactOutsideEvents (result, input));
    CHECK (render ({ input }, { .window = window }).output[0] == input);
}

TEST_CASE ("A dropout is found with half-level samples at its edges")
{
    const auto softSamples = GENERATE (1, 2);
    auto input = withZeros (roundedTo16Bits (chord (30000)), 15000, 900);
    for (int n = 0; n < softSamples; ++n)
    {
        input[14999 - n] /= 2.0f;
        input[15900 + n] /= 2.0f;
    }

    const auto events = eventsIn (input, dropoutsIn (GENERATE (from_range (everyWindow))));
    REQUIRE (events.size() == 1);
    CHECK (events[0].range.within ({ 15000, 15900 }).length() == 900);
}

TEST_CASE ("Dropouts that come thick and fast in a running programme are all found")
{
    auto input = chord (48000);
    for (int start = 20000; start < 44000; start += 2400)
        input = withZeros (std::move (input), start, 480);
    CHECK (eventsIn (input, dropoutsIn (GENERATE (from_range (everyWindow)))).size() == 10);
}

TEST_CASE ("Music that is chopped from some bar on keeps its rests, but for those that a window has released")
{
    const auto [window, releasedRests] =
        GENERATE (table<Window, int> ({ { Window::live, 2 }, { Window::mix, 1 }, { Window::master, 0 } }));
    const auto restSamples = GENERATE (1500, 3600);
    CAPTURE (window, restSamples);

    auto input = chord (72000);
    for (const auto step : { 0, 1, 2, 3, 6, 7 })
        input = withZeros (std::move (input), 20000 + 6000 * step, restSamples);
    CHECK (std::ssize (eventsIn (input, dropoutsIn (window))) == releasedRests);
}

TEST_CASE ("A long dropout keeps the repair that was begun before its end was known")
{
    const auto clean = chord (30000);
    const auto result = render ({ withZeros (clean, 15000, 4800) }, dropoutsIn (Window::mix));
    CHECK (errorDbIn (result.output[0], clean, 15000, 240) < -10.0);
}

TEST_CASE ("Sensitivity sets how short a dropout may be")
{
    const auto input = withZeros (roundedTo16Bits (chord (20000)), 10000, 7);
    CHECK (eventsIn (input, dropoutsIn (Window::mix, 0.0)).empty());
    CHECK (eventsIn (input, dropoutsIn (Window::mix, 100.0)).size() == 1);
}

TEST_CASE ("An edited mute and the silence around a programme stay silent")
{
    const auto input = withZeros (withZeros (withZeros (chord (60000), 0, 2000), 20000, 5000), 58000, 2000);
    const auto result = render ({ input }, dropoutsIn (GENERATE (Window::mix, Window::master)));
    CHECK (result.events.empty());
    CHECK (result.output[0] == input);
}

TEST_CASE ("What stands still or repeats by nature is no dropout")
{
    constexpr int length = 24000;
    const auto sine = [] (double hz, double seconds) { return std::sin (twoPi * hz * seconds); };
    const std::vector<std::pair<const char*, Signal>> signals {
        { "full-scale 16-bit tone", roundedTo16Bits (tone (length, 50.0, 48000.0, 0.9999)) },
        { "quiet 16-bit tone", roundedTo16Bits (tone (length, 30.0, 48000.0, 0.002)) },
        { "quiet 16-bit chord", roundedTo16Bits (scaled (chord (length), 5e-4)) },
        { "exactly periodic tone", tone (length, 1000.0, 48000.0) },
        { "flat peaks", sampled (length, [&] (double t) { return std::clamp (sine (61.0, t), -0.5, 0.5); }) },
        { "rectified tone", sampled (length, [&] (double t) { return std::max (sine (101.0, t), 0.0); }) },
        { "square wave", sampled (length, [&] (double t) { return sine (70.0, t) > 0.0 ? 0.5 : -0.5; }) },
        { "sawtooth",
          sampled (length, [] (double t) { return static_cast<double> (std::lround (48000.0 * t) % 200) / 400.0; }) },
        { "notes that die away",
          sampled (length, [&] (double t)
                   { return sine (443.0, t) * std::pow (std::max (0.0, 1.0 - std::fmod (8.0 * t, 1.0) / 0.7), 2); }) },
    };

    const auto window = GENERATE (from_range (everyWindow));
    for (const auto& signal : signals)
    {
        CAPTURE (window, signal.first);
        CHECK (eventsIn (signal.second, dropoutsIn (window)).empty());
    }
}

TEST_CASE ("The silences of a gate, of dialling and of a synthesiser are no dropouts")
{
    constexpr int length = 40000;
    const auto gated = [] (double closingSamples)
    {
        auto signal = chord (length);
        for (int n = 0; n < length; ++n)
            if (const auto closedFor = n % 18000 - 16000; closedFor > 0)
                signal[n] *= static_cast<float> (std::exp (-closedFor / closingSamples));
        return roundedTo16Bits (signal);
    };
    const auto dialling = [] (double t)
    {
        const auto age = std::fmod (t, 0.125);
        return age < 0.07 ? 0.25 * (std::sin (twoPi * 770.0 * age) + std::sin (twoPi * tuneHz (t, 1209.0) * age)) : 0.0;
    };
    const auto chopped = [] (double t)
    { return std::fmod (t, 0.125) < 0.1 ? 0.4 * std::sin (twoPi * tuneHz (t, 220.0) * t) : 0.0; };
    const auto ramped = [] (double t)
    { return std::sin (twoPi * 97.0 * t) * std::clamp (500.0 * (std::abs (t - 0.5) - 0.02), 0.0, 1.0); };
    const auto decayingSquare = [] (double t)
    { return pulseAt (131.0 * t, 131.0) * std::max (0.6, 1.0 - 8.0 * std::fmod (t, 0.35)); };

    checkUntouched ({ { "fast gate", gated (2.0) },
                      { "slow gate", gated (50.0) },
                      { "DTMF", sampled (length, dialling) },
                      { "chopped notes", sampled (length, chopped) },
                      { "notes with ramps", sampled (length, ramped) },
                      { "square wave with an envelope", sampled (length, decayingSquare) },
                      { "narrow pulse",
                        sampled (length, [] (double t) { return std::fmod (53.0 * t, 1.0) < 0.03 ? 0.5 : 0.0; }) } },
                    { .repairDropouts = true });
}
} // namespace sincere::test
