#include "Engine/Fixtures.h"

#include <cstring>
#include <limits>
#include <thread>

using namespace sincere;
using namespace sincere::test;

TEST_CASE ("Latency is within each window's limit at every sample rate")
{
    const auto [window, limitMs] = GENERATE (
        table<Window, double> ({ { Window::live, 10.0 }, { Window::mix, 250.0 }, { Window::master, 2000.0 } }));
    double longestMs = 0.0;
    for (int rateHz = 8000; rateHz <= 384000; rateHz += 25)
        longestMs = std::max (longestMs, 1000.0 * Timing (window, rateHz).latencySamples() / rateHz);
    CHECK (longestMs <= limitMs);
}

TEST_CASE ("An impulse appears after exactly the reported latency, and is over by the reported tail")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto sampleRateHz = GENERATE (44100.0, 192000.0);
    const auto mode = GENERATE (Mode::filter, Mode::reconstruct, Mode::demodulate, Mode::modulate);
    CAPTURE (window, sampleRateHz, mode);

    const Timing timing (window, sampleRateHz);
    const auto ringing = timing.tailSamples() - timing.latencySamples();
    Signal impulse (ringing + 1000);
    impulse[0] = 1.0f;
    auto settings = bandSettings (2000.0, 12000.0, window);
    settings.mode = mode;

    const auto output =
        render ({ impulse, Signal (impulse.size()) }, settings, { .sampleRateHz = sampleRateHz }).output[0];
    CHECK (std::max_element (output.begin(), output.end()) == output.begin());
    CHECK (peakOf (std::span (output).subspan (ringing)) < 1e-5);
}

TEST_CASE ("With every default the output is the input, bit for bit")
{
    auto input = seededNoise (5000);
    input[10] = -0.0f;
    input[11] = 1e-40f;
    input[12] = 300.0f;
    const auto output = render ({ input }, { .window = GENERATE (from_range (everyWindow)) }).output[0];
    CHECK (std::memcmp (input.data(), output.data(), input.size() * sizeof (float))
           == 0); // NOLINT: the bits are the point
}

TEST_CASE ("Channels keep their order and do not affect one another; a mono input reaches every output")
{
    auto settings = bandSettings (300.0, 3400.0, Window::mix);
    settings.noise = NoiseSource::automatic;
    Channels input;
    for (unsigned channel = 0; channel < 6; ++channel)
        input.push_back (sumOf (seededNoise (12000, channel, 0.01), tone (12000, 500.0 + 100.0 * channel, 48000.0)));

    const auto together = render (input, settings).output;
    for (std::size_t channel = 0; channel < input.size(); ++channel)
        CHECK (
            (render ({ input[channel] }, settings, { .outputChannels = 2 }).output == Channels (2, together[channel])));
}

TEST_CASE ("Listen, mix and gain combine the result with the aligned input")
{
    const auto kept = tone (12000, 2000.0, 48000.0, 0.2), rejected = tone (12000, 6000.0, 48000.0, 0.2);
    auto settings = bandSettings (1000.0, 3000.0, Window::mix);
    const auto errorDb = [&] (const Signal& expected)
    {
        return relativeErrorDb (inner (render ({ sumOf (kept, rejected) }, settings).output[0], 2000),
                                inner (expected, 2000));
    };

    settings.listen = Listen::removed;
    CHECK (errorDb (rejected) < -115.0);

    settings.listen = Listen::output;
    settings.mixPercent = 75.0;
    settings.gainDb = 20.0;
    CHECK (errorDb (sumOf (tone (12000, 2000.0, 48000.0, 2.0), tone (12000, 6000.0, 48000.0, 0.5))) < -115.0);
}

TEST_CASE ("Bypass toggles without a click or a shift, and is an exact copy")
{
    auto settings = bandSettings (-2000.0, 2000.0, GENERATE (from_range (everyWindow)));
    const auto toggle = [&] (Engine& engine, int position)
    {
        settings.bypass = position / 4800 % 2 == 1;
        engine.setSettings (settings);
    };
    const auto input = tone (96000, 440.0, 48000.0);
    const auto output = render ({ input }, settings, { .blockSizes = { 480 }, .beforeBlock = toggle }).output[0];
    CHECK (relativeErrorDb (inner (output, 15000), inner (input, 15000)) < -100.0);

    settings.bypass = true;
    settings.keepPercent = 50.0;
    settings.gainDb = -6.0;
    const Channels noise { seededNoise (3000) };
    CHECK (render (noise, settings).output == noise);
}

TEST_CASE ("Changes of mode, gain, mix, listen, carrier and phase do not click")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const std::array<Settings, 7> steps {
        { { .gainDb = -20.0 },
          { .mode = Mode::demodulate, .carrierHz = 500.0, .bandwidthHz = 1000.0 },
          { .mode = Mode::demodulate, .carrierHz = 555.0, .bandwidthHz = 1000.0, .phaseDegrees = 170.0 },
          { .mode = Mode::modulate, .carrierHz = 500.0, .bandwidthHz = 1000.0 },
          { .listen = Listen::removed },
          { .listen = Listen::removed, .mixPercent = 10.0 },
          {} }
    };
    const auto step = [&] (Engine& engine, int position)
    { engine.setSettings (steps[position / 9001 % steps.size()]); };
    const auto output =
        render ({ tone (96000, 300.0, 48000.0) }, { .window = window }, { .beforeBlock = step }).output[0];

    // The highest tone to come out is 800 Hz, at up to twice the input's amplitude.
    CHECK (sharpestBend (inner (output, 4000)) < sharpestBend (tone (1000, 800.0, 48000.0, 1.0)));
}

TEST_CASE ("Keep discards the same samples wherever playback starts")
{
    const Settings settings { .prior = Prior::flat, .window = Window::live, .keepPercent = 30.0 };
    const auto keptFrom = [&] (int start)
    {
        const auto input = seededNoise (20000 - start, 1 + start);
        const auto output = render ({ input }, settings, { .timelineStart = start }).output[0];
        std::vector<bool> kept;
        for (auto n = input.size() - 10000; n < input.size(); ++n)
            kept.push_back (output[n] == input[n]);
        return kept;
    };
    const auto kept = keptFrom (0);
    CHECK (std::count (kept.begin(), kept.end(), true) == Approx (3000).margin (150));
    CHECK (keptFrom (777) == kept);
}

TEST_CASE ("Marked ranges and samples that are not numbers become events on the timeline")
{
    const std::array<SampleRange, 1> marked { { { 105000, 105060 } } };
    Channels input (2, tone (24000, 440.0, 48000.0));
    input[1][20000] = std::numeric_limits<float>::infinity();
    auto events = render (input, { .window = GENERATE (from_range (everyWindow)) },
                          { .timelineStart = 100000,
                            .beforeBlock = [&] (Engine& engine, int) { engine.setMarkedRanges (marked); } })
                      .events;

    REQUIRE (events.size() == 3);
    CHECK (events[0].range == marked[0]);
    CHECK (events[1].range == marked[0]);
    CHECK (events[0].channel != events[1].channel);
    CHECK (events[2].channel == 1);
    CHECK (events[2].range == SampleRange { 120000, 120001 });
    CHECK (events[2].kind == RepairEvent::Kind::missing);
}

TEST_CASE ("A format out of range is refused with the cause")
{
    CHECK_THROWS_WITH (Engine ({ 4000.0, 2, 2 }, {}), Catch::Matchers::EndsWith ("not 4000 Hz"));
    CHECK_THROWS_WITH (Engine ({ 48000.0, 65, 65 }, {}), Catch::Matchers::EndsWith ("channels, not 65"));
}

TEST_CASE ("Sixteen engines are made, run and destroyed on eight threads", "[threads]")
{
    const Channels input { seededNoise (2000) };
    const auto renderNumber = [&] (int number)
    {
        return render (input, bandSettings (500.0, 3000.0, everyWindow[number % 3]),
                       { .sampleRateHz = 8000.0 + 1000.0 * number })
            .output;
    };

    std::array<Channels, 16> results;
    std::vector<std::thread> threads (8);
    for (int first = 0; first < 8; ++first)
        threads[first] = std::thread (
            [&, first]
            {
                for (const auto number : { first, first + 8 })
                    results[number] = renderNumber (number);
            });
    for (auto& thread : threads)
        thread.join();

    for (int number = 0; number < 16; ++number)
        CHECK (results[number] == renderNumber (number));
}
