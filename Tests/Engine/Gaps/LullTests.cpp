#include "Synthesis.h"

namespace sincere::test
{
namespace
{
constexpr int lullTakeSamples = 40000, lullStart = 24000;

/// What happens to a recording after the damage. None of them delays it.
enum class Path
{
    dither,
    highPass,
    resampler,
    codec
};

Signal passedThrough (Path path, const Signal& input, double rateHz = 48000.0)
{
    const auto length = static_cast<int> (input.size());
    const auto noise = seededNoise (length, 77, 1.0);
    const auto windowedMean = [&] (int n, int reach, const auto& term)
    {
        double sum = 0.0;
        for (auto k = std::max (-reach, -n); k <= reach && n + k < length; ++k)
            sum += (1.0 + std::cos (twoPi * k / (2.0 * reach))) * term (input[n + k], k);
        return sum / (2.0 * reach);
    };

    Signal output (length);
    double low = 0.0;
    for (int n = 0; n < length; ++n)
    {
        low += twoPi * 20.0 / rateHz * (input[n] - low);
        double value = input[n] - low;
        if (path == Path::dither)
            value = input[n] + noise[n] / 65536.0;
        if (path == Path::resampler)
            value =
                windowedMean (n, 16,
                              [] (double x, int k)
                              { return 32.0 * x * (k == 0 ? 0.7 : std::sin (0.35 * twoPi * k) / (0.5 * twoPi * k)); });

        // A codec's noise follows the level of its frame, and so spills into a dropout.
        if (path == Path::codec)
            value =
                input[n] + 0.02 * noise[n] * std::sqrt (windowedMean (n, 128, [] (double x, int) { return x * x; }));
        output[n] = static_cast<float> (value);
    }
    return roundedTo16Bits (output);
}

constexpr std::array everyPath { Path::dither, Path::highPass, Path::resampler, Path::codec };
} // namespace

TEST_CASE ("A dropout is found and repaired after dither, a filter or a codec")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto path = GENERATE (from_range (everyPath));
    const auto length = samplesIn (GENERATE (4.0, 30.0));
    CAPTURE (window, path, length);

    const auto clean = passedThrough (path, chord (lullTakeSamples));
    const auto input = passedThrough (path, withZeros (chord (lullTakeSamples), lullStart, length));
    const auto result = render ({ input }, { .window = window, .repairDropouts = true }, { .withDeviation = true });
    REQUIRE (result.events.size() == 1);
    CHECK (result.events[0].kind == RepairEvent::Kind::dropout);
    CHECK (std::abs (result.events[0].range.start - lullStart) < 60);
    CHECK (std::abs (result.events[0].range.end - lullStart - length) < 60);
    CHECK (errorDbIn (result.output[0], clean, lullStart, length) < (path == Path::dither ? -30.0 : -20.0));
    CHECK (coverageOf (result, clean, withBurst (clean, lullStart, length), 0) > (path == Path::highPass ? 0.8 : 0.85));
    CHECK (isExactOutsideEvents (result, input));
}

TEST_CASE ("A quiet dropout is found at any rate and level, whatever the block size")
{
    const auto rateHz = GENERATE (8000.0, 22050.0, 96000.0, 192000.0);
    const auto gain = GENERATE (1.0, 1e-5);
    CAPTURE (rateHz, gain);

    const auto start = samplesIn (400.0, rateHz), length = samplesIn (10.0, rateHz);
    const auto clean = chord (start * 3 / 2, rateHz);
    const auto input = scaled (passedThrough (Path::dither, withZeros (clean, start, length), rateHz), gain);
    const Settings settings { .window = Window::mix, .repairDropouts = true };
    const auto output = render ({ input }, settings, { .sampleRateHz = rateHz }).output[0];
    CHECK (errorDbIn (output, scaled (clean, gain), start, length) < -20.0);
    CHECK (render ({ input }, settings, { .sampleRateHz = rateHz, .blockSizes = { 1, 333 } }).output[0] == output);
}

TEST_CASE ("The longest quiet dropout has an interval even where there is little time left to solve it")
{
    const auto clean = chord (lullTakeSamples);
    const auto input = passedThrough (Path::dither, withZeros (clean, lullStart, 4600));
    const auto result = render ({ input }, { .window = Window::mix, .repairDropouts = true, .sensitivity = 100.0 },
                                { .withDeviation = true });
    REQUIRE (result.events.size() == 1);
    CHECK (errorDbIn (result.output[0], clean, lullStart, 4600) < 0.0);
    CHECK (coverageOf (result, clean, withBurst (clean, lullStart, 4600), 0) > 0.9);
}

TEST_CASE ("Pauses that are meant stay as they are after dither, a filter or a codec")
{
    const auto shaped = [] (const std::function<double (double)>& envelope)
    {
        auto signal = chord (lullTakeSamples);
        std::ranges::transform (signal, sampled (lullTakeSamples, envelope), signal.begin(), std::multiplies());
        return signal;
    };
    const auto dialling = [] (double t)
    {
        const auto age = std::fmod (t, 0.125);
        return age < 0.07 ? 0.25 * (std::sin (twoPi * 770.0 * age) + std::sin (twoPi * tuneHz (t, 1209.0) * age)) : 0.0;
    };
    const auto creakyVoice = [] (double t)
    {
        const auto age = std::fmod (t + 0.002 * std::sin (90.0 * t), 0.018);
        return 0.4 * std::exp (-500.0 * age) * std::sin (twoPi * 600.0 * age);
    };
    const NamedSignals signals {
        { "gate", shaped ([] (double t) { return t > 0.4 && t < 0.47 ? std::exp ((0.4 - t) / 0.004) : 1.0; }) },
        { "rest", shaped ([] (double t) { return std::clamp (150.0 * (std::abs (t - 0.5) - 0.02), 0.0, 1.0); }) },
        { "edited mute", withZeros (chord (lullTakeSamples), lullStart, 5400) },
        { "tremolo", shaped ([] (double t) { return std::pow (std::sin (twoPi * 6.0 * t), 2); }) },
        { "DTMF", sampled (lullTakeSamples, dialling) },
        { "creaky voice", sampled (lullTakeSamples, creakyVoice) },
        { "narrow pulse", sampled (lullTakeSamples, [] (double t) { return pulseAt (53.0 * t, 53.0, 0.05); }) },
    };

    const auto path = GENERATE (from_range (everyPath));
    for (const auto& signal : signals)
    {
        CAPTURE (path, signal.first);
        CHECK (
            eventsIn (passedThrough (path, signal.second), { .window = Window::mix, .repairDropouts = true }).empty());
    }
}

TEST_CASE ("Chopped music keeps its rests after dither, a filter or a codec, and a train of lost packets is filled")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto path = GENERATE (from_range (everyPath));
    CAPTURE (window, path);

    // The music swells and falls, as a machine's steady note does not. One step of the pattern has no rest.
    constexpr int takeSamples = 60000, firstRest = 20000, stepSamples = 6000;
    const auto swell = sampled (takeSamples, [] (double t) { return 0.7 + 0.3 * std::sin (twoPi * 19.0 * t); });
    const auto eventsWith = [&] (int restSamples)
    {
        auto signal = chord (takeSamples);
        std::ranges::transform (signal, swell, signal.begin(), std::multiplies());
        for (const auto step : { 0, 1, 2, 5, 6 })
            signal = withZeros (signal, firstRest + step * stepSamples, restSamples);
        return eventsIn (passedThrough (path, signal), { .window = window, .repairDropouts = true }).size();
    };

    // `mix` has released the first rest before the second shows it to be one.
    CHECK (eventsWith (1920) <= (window == Window::mix ? 1 : 0));
    CHECK (eventsWith (960) >= (path == Path::highPass ? 3 : 5));
}

TEST_CASE ("An edited mute stays silent where a high-pass leaves stairs of held values in it")
{
    const auto start = lullStart + GENERATE (0, 100, 200, 300);
    const auto input = passedThrough (Path::highPass, withZeros (chord (lullTakeSamples), start, 9000));
    CHECK (eventsIn (input, { .window = GENERATE (Window::mix, Window::master), .repairDropouts = true }).empty());
}

TEST_CASE ("A side-chain's ducking and an edit's fades are left alone")
{
    const auto path = GENERATE (from_range (everyPath));
    const auto [fallMs, holdMs, riseMs] =
        GENERATE (table<double, double, double> ({ { 1, 10, 120 }, { 3, 20, 60 }, { 5, 20, 5 } }));
    CAPTURE (path, fallMs, holdMs, riseMs);

    auto signal = chord (lullTakeSamples);
    for (int n = 0; n < lullTakeSamples; ++n)
    {
        const auto sinceMs = (n - lullStart) / 48.0;
        signal[n] *=
            static_cast<float> (std::clamp (std::max (-sinceMs / fallMs, (sinceMs - holdMs) / riseMs), 0.0, 1.0));
    }
    CHECK (eventsIn (passedThrough (path, signal), { .window = Window::mix, .repairDropouts = true }).empty());
}

TEST_CASE ("Partials that cancel by chance in one channel are no dropout, though the other carries on")
{
    const auto seed = GENERATE (1U, 2U, 3U);
    const auto narrowNoise = [] (unsigned from)
    { return lowPassed (lowPassed (seededNoise (480000, from), 400.0), 400.0); };
    const auto shared = scaled (narrowNoise (seed), 2.0);
    const Channels input { sumOf (shared, narrowNoise (seed + 10)), sumOf (shared, narrowNoise (seed + 20)) };
    CHECK (render (input, { .window = Window::mix, .repairDropouts = true }).events.empty());
}

TEST_CASE ("Another channel decides a lull that is in doubt")
{
    // The slower a lull's fades, the more it is like a rest. Somewhere between, the verdict hangs in the balance.
    const auto clean = chord (lullTakeSamples);
    const auto lost = passedThrough (Path::dither, withZeros (clean, lullStart, 960));
    const auto unrelated = seededNoise (lullTakeSamples);
    int alone = 0, besideIntact = 0, besideLost = 0, besideUnrelated = 0;
    for (const auto fadeSamples : { 60, 120, 160, 200, 240, 280, 340, 420 })
    {
        auto faded = withZeros (clean, lullStart, 960);
        for (int n = 1; n < fadeSamples; ++n)
            for (const auto position : { lullStart - n, lullStart + 959 + n })
                faded[position] *= static_cast<float> (n) / static_cast<float> (fadeSamples);

        const auto isFound = [&] (const Signal& other, Link link = Link::automatic)
        {
            Settings settings { .window = Window::mix, .repairDropouts = true };
            settings.link = link;
            const auto events = render ({ passedThrough (Path::dither, faded), other }, settings).events;
            return std::ranges::count (events, 0, &RepairEvent::channel) > 0 ? 1 : 0;
        };
        alone += isFound (clean, Link::off);
        besideIntact += isFound (clean);
        besideLost += isFound (lost);
        besideUnrelated += isFound (unrelated);
    }
    CHECK (alone > 0);
    CHECK (besideUnrelated == alone);
    CHECK (besideIntact > alone);
    CHECK (besideLost > alone);
}
} // namespace sincere::test
