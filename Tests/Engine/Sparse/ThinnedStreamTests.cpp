#include "Losses.h"
#include "Support/AllocationCounter.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
constexpr double streamRateHz = 16000.0;
const RenderOptions atStreamRate { .sampleRateHz = streamRateHz, .withDeviation = true };

Signal lowTones (int length)
{
    return tonesBetween (100.0, 1000.0, length, streamRateHz, 6);
}

/// Stretches of everything that a solver should not be given.
Signal hostileSignal (int length)
{
    std::mt19937 random (11);
    auto signal = seededNoise (length, 2, 1.0);
    constexpr std::array gains { 0.0f, 1e-30f, 1e-12f, 1.0f, 2e9f, std::numeric_limits<float>::quiet_NaN() };
    for (int start = 0; start + 500 <= length; start += 500)
    {
        const auto gain = gains[random() % gains.size()];
        const auto isSquare = random() % 2 == 0;
        for (int n = start; n < start + 500; ++n)
            signal[n] = gain * (isSquare ? float (n / 20 % 2 * 2 - 1) : signal[n]);
    }
    return signal;
}
} // namespace

TEST_CASE ("Scattered missing samples are one thinned event, and lone ones and gaps stay what they are")
{
    auto input = lowTones (16000);
    const auto scattered = thinned (input, GENERATE (0.05, 0.5, 0.98));
    std::copy_n (scattered.begin() + 8000, 4000, input.begin() + 8000);
    input = withBurst (withBurst (withBurst (input, 2000, 1), 4000, 100), 15000, 1);

    std::vector<RepairEvent::Kind> kinds;
    for (const auto& event : render ({ input }, { .prior = Prior::flat }, atStreamRate).events)
        kinds.push_back (event.kind);
    using Kind = RepairEvent::Kind;
    CHECK (kinds == std::vector { Kind::missing, Kind::missing, Kind::thinned, Kind::missing });
}

TEST_CASE ("Digital silence in thinned audio stays silent, and does not count as a withdrawn repair")
{
    auto input = lowTones (16000);
    std::fill (input.begin() + 8000, input.end(), 0.0f);
    const auto result =
        render ({ input }, { .window = GENERATE (Window::mix, Window::master), .keepPercent = 50.0 }, atStreamRate);

    // The check looks up to 200 ms around a sample, so only beyond that is all that it sees silent.
    CHECK (std::ranges::count (std::span (result.output[0]).last (4500), 0.0f) == 4500);
    REQUIRE (result.events.size() == 1);
    CHECK_FALSE (result.events.front().withdrawn);
}

TEST_CASE ("A band with samples to spare is rebuilt exactly, also around a burst that takes them all")
{
    const auto truth = lowTones (48000);
    auto input = thinned (truth, 0.5, GENERATE (1U, 2U));
    if (GENERATE (false, true))
        input = withBurst (input, 24000, 24);

    const auto settings = settingsFor (Mode::reconstruct, Prior::flat, Window::master, { 0.0, 1100.0 });
    const auto output = render ({ input }, settings, atStreamRate).output[0];
    const auto errorDbFrom = [&] (int start, int length)
    { return relativeErrorDb (std::span (output).subspan (start, length), std::span (truth).subspan (start, length)); };
    CHECK (errorDbFrom (8000, 11000) < -125.0);
    CHECK (errorDbFrom (23000, 2000) < -110.0);
    CHECK (errorDbFrom (29000, 11000) < -125.0);
}

TEST_CASE ("A gap too long to infer relaxes to zero with the prior's variance, and is flagged")
{
    const auto [prior, keptShare] = GENERATE (std::pair { Prior::flat, 1.0 }, std::pair { Prior::flat, 0.5 },
                                              std::pair { Prior::smooth, 1.0 }, std::pair { Prior::adaptive, 0.5 });
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    const auto truth = lowTones (20000);
    const auto input = withBurst (thinned (truth, keptShare), 5000, 8000);

    CAPTURE (prior, keptShare, window);
    const auto result =
        render ({ input }, settingsFor (Mode::reconstruct, prior, window, { 0.0, 1500.0 }), atStreamRate);
    CHECK (rmsOf (std::span (result.output[0]).subspan (8500, 1000)) < 0.01);
    CHECK (rmsOf (std::span (result.deviation[0]).subspan (8500, 1000)) == Approx (0.1).epsilon (0.3));
    CHECK (std::any_of (result.events.begin(), result.events.end(), [] (auto& event) { return event.tooLong; }));
    CHECK (relativeErrorDb (std::span (result.output[0]).subspan (15000, 2000), std::span (truth).subspan (15000, 2000))
           < -25.0);
}

TEST_CASE ("A burst within thinned audio is bridged under the adaptive prior")
{
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    const auto truth = lowTones (10000);
    const auto input = withBurst (thinned (truth, 0.6), 5000, 80);

    CAPTURE (window);
    const auto output = render ({ input }, { .window = window }, atStreamRate).output[0];
    CHECK (relativeErrorDb (std::span (output).subspan (5000, 80), std::span (truth).subspan (5000, 80))
           < (window == Window::live ? -10.0 : -20.0));
}

TEST_CASE ("Missing samples among clipped ones follow the repaired peaks")
{
    const auto truth = tonesBetween (100.0, 1500.0, 16000, streamRateHz, 10);
    auto input = truth;
    for (auto& sample : input)
        sample = std::clamp (sample, -0.11f, 0.11f);
    Settings settings { .window = GENERATE (Window::mix, Window::master) };
    settings.repairClips = true;

    CAPTURE (settings.window);
    const auto output = render ({ thinned (input, 0.8) }, settings, atStreamRate).output[0];
    CHECK (relativeErrorDb (inner (output, 4000), inner (truth, 4000)) < -35.0);
}

TEST_CASE ("A dropout that is found after it arrives is repaired under the flat prior")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto start = GENERATE (5001, 5006); // Past the first 240 ms, in which silence may be the rest after a burst.
    const auto truth = lowTones (8000);
    auto input = truth;
    std::fill_n (input.begin() + start, 16, 0.0f);
    auto settings = settingsFor (Mode::reconstruct, Prior::flat, window, { 0.0, 1500.0 });
    settings.repairDropouts = true;

    CAPTURE (window, start);
    const auto output = render ({ input }, settings, atStreamRate).output[0];
    CHECK (relativeErrorDb (std::span (output).subspan (start, 16), std::span (truth).subspan (start, 16)) < -30.0);
}

TEST_CASE ("Thinned audio stays whole while the band and the prior change")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto changesPrior = GENERATE (false, true);
    const auto truth = lowTones (16000);
    RenderOptions options { .sampleRateHz = streamRateHz, .blockSizes = { 64 } };
    const auto settingsAt = [=] (int position)
    {
        const auto prior = changesPrior ? static_cast<Prior> (position / 3000 % 3) : Prior::flat;
        return settingsFor (Mode::reconstruct, prior, window, { 0.0, changesPrior ? 1500.0 : 1500.0 + 0.1 * position });
    };
    options.beforeBlock = [&] (Engine& engine, int done) { engine.setSettings (settingsAt (done)); };

    CAPTURE (window, changesPrior);
    const auto output = render ({ thinned (truth, 0.7) }, settingsAt (0), options).output[0];
    CHECK (relativeErrorDb (inner (output, 2000), inner (truth, 2000)) < (changesPrior ? -20.0 : -100.0));
}

TEST_CASE ("Hostile thinned input gives bounded output, whatever the block size, with no allocation")
{
    const auto prior = GENERATE (Prior::adaptive, Prior::flat, Prior::smooth);
    const auto window = GENERATE (Window::live, Window::mix);
    const auto [mode, band, keepPercent, noise] =
        GENERATE (std::tuple { Mode::filter, Band {}, 50.0, NoiseSource::off },
                  std::tuple { Mode::reconstruct, Band { 0.0, 900.0 }, 1.0, NoiseSource::automatic },
                  std::tuple { Mode::reconstruct, Band { 7000.0, 8000.0 }, 20.0, NoiseSource::off },
                  std::tuple { Mode::filter, Band { 3000.0, 3200.0 }, 90.0, NoiseSource::level });
    auto settings = settingsFor (mode, prior, window, band);
    settings.keepPercent = keepPercent;
    settings.noise = noise;
    const auto input = hostileSignal (10000);

    CAPTURE (prior, window, mode, keepPercent);
    auto options = atStreamRate;
    const auto result = render ({ input }, settings, options);
    const auto isBounded = [] (float value) { return std::abs (value) < 1e12f; };
    CHECK (std::all_of (result.output[0].begin(), result.output[0].end(), isBounded));
    CHECK (std::all_of (result.deviation[0].begin(), result.deviation[0].end(), isBounded));

    // The same again from an engine that was used before, in other blocks.
    Engine engine ({ streamRateHz, 1, 1 }, settings);
    auto padded = input;
    padded.resize (input.size() + engine.latencySamples());
    Signal output (padded.size());
    const AllocationCounter allocations;
    for (const auto blockSize : { 500, 37 })
    {
        engine.reset();
        for (int done = 0; done < (blockSize == 500 ? 5000 : std::ssize (padded)); done += blockSize)
        {
            const auto* in = &padded[done];
            auto* out = &output[done];
            engine.process ({ &in, &out, std::min (blockSize, int (padded.size()) - done) });
        }
    }
    const auto allocationCount = allocations.count();
    CHECK (allocationCount == 0);
    CHECK (std::equal (result.output[0].rbegin(), result.output[0].rend(), output.rbegin()));
}
} // namespace sincere::test
