#include "Synthesis.h"

namespace sincere::test
{
namespace
{
Settings clicksIn (Window window, double sensitivity = 50.0)
{
    return { .window = window, .repairClicks = true, .sensitivity = sensitivity };
}

/// Adds a decaying burst of noise.
Signal withClick (Signal signal, int start, int length, double rms = 0.1)
{
    const auto burst = seededNoise (length, start, rms);
    for (int n = 0; n < length; ++n)
        signal[start + n] += static_cast<float> ((n == 0 ? 2.0 * rms : burst[n]) * std::exp (-3.0 * n / length));
    return signal;
}

Signal resonated (Signal signal, double frequencyHz, double decayMs)
{
    const auto radius = std::exp (-1.0 / (48.0 * decayMs)),
               pull = 2.0 * radius * std::cos (twoPi * frequencyHz / 48000.0);
    for (std::size_t n = 2; n < signal.size(); ++n)
        signal[n] += static_cast<float> (pull * signal[n - 1] - radius * radius * signal[n - 2]);
    return signal;
}

/// Noise that starts at once every `periodSamples` and dies away.
Signal hits (int length, int periodSamples, double decayMs)
{
    auto signal = seededNoise (length, 9, 1.0);
    for (int n = 0; n < length; ++n)
        signal[n] *= static_cast<float> (std::exp (-((n + periodSamples / 2) % periodSamples) / (48.0 * decayMs)));
    return signal;
}

Signal overFaintNoise (const Signal& signal)
{
    return sumOf (scaled (signal, 0.5 / peakOf (signal)), seededNoise (static_cast<int> (signal.size()), 4, 3e-5));
}

constexpr int syllableSamples = 12000, releaseSample = 4000, vowelSample = 6000;

/// Each is a closure, a stop's release with its frication, and a vowel. No two are alike.
Signal syllables (int count, unsigned seed)
{
    std::mt19937 random (seed);
    const auto between = [&] (double low, double high)
    { return std::lerp (low, high, static_cast<double> (random()) / 0x1p32); };
    const auto withPeak = [] (const Signal& signal, double peak) { return scaled (signal, peak / peakOf (signal)); };
    Signal speech;
    for (int index = 0; index < count; ++index)
    {
        Signal release (syllableSamples), frication = seededNoise (syllableSamples, seed + index), vowel = release;
        release[releaseSample] = 1.0f;
        for (int n = 0; n < syllableSamples; ++n)
        {
            const auto ms = std::max (0.0, (n - releaseSample) / 48.0);
            frication[n] *= static_cast<float> (ms * std::exp (-ms / 6.0));
        }
        for (auto at = 1.0 * vowelSample, period = between (220.0, 420.0); at < syllableSamples - 1000;
             at += period *= 1.01)
            vowel[static_cast<int> (at)] = static_cast<float> (std::sin (0.5 * twoPi * (at - vowelSample) / 5200.0));

        const auto mouth = [hz = between (1500.0, 4500.0), decayMs = between (0.15, 0.4)] (const Signal& source)
        { return resonated (resonated (source, hz, decayMs), 7000.0, 0.06); };
        const auto stop = sumOf (mouth (release), withPeak (mouth (frication), 0.4 * peakOf (mouth (release))));
        vowel = resonated (resonated (vowel, between (400.0, 700.0), 3.0), 1400.0, 2.0);
        std::ranges::copy (sumOf (withPeak (stop, between (0.1, 0.4)), withPeak (vowel, 1.0)),
                           std::back_inserter (speech));
    }
    return overFaintNoise (speech);
}
} // namespace

TEST_CASE ("Clicks are found and removed in every window, at any rate and level")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (16000.0, 48000.0, 96000.0);
    const auto gain = GENERATE (1.0, 1e-5);
    CAPTURE (window, rateHz, gain);

    const auto clean = chord (samplesIn (700.0, rateHz), rateHz);
    const std::array lengths { 1, samplesIn (0.3, rateHz), samplesIn (1.0, rateHz),
                               samplesIn (window == Window::live ? 1.5 : 2.0, rateHz) };
    const auto startOf = [&] (std::size_t index)
    { return samplesIn (200.0 + 100.3 * static_cast<double> (index), rateHz); };
    auto input = clean;
    for (std::size_t index = 0; index < lengths.size(); ++index)
        input = withClick (std::move (input), startOf (index), lengths[index]);

    const auto result = render ({ scaled (input, gain) }, clicksIn (window), { .sampleRateHz = rateHz });
    REQUIRE (result.events.size() == lengths.size());
    for (std::size_t index = 0; index < lengths.size(); ++index)
    {
        CHECK (result.events[index].kind == RepairEvent::Kind::click);
        CHECK (std::abs (result.events[index].range.start - startOf (index)) <= 3);

        // The repair allows for a short tail.
        const auto overshoot = result.events[index].range.length() - lengths[index];
        CAPTURE (index, overshoot);
        CHECK ((overshoot >= -6 && overshoot <= samplesIn (0.5, rateHz)));
    }
    CHECK (relativeErrorDb (result.output[0], scaled (clean, gain)) < relativeErrorDb (input, clean) - 15.0);
    CHECK (isExactOutsideEvents (result, scaled (input, gain)));
}

TEST_CASE ("Dense crackle is removed")
{
    const auto clean = chord (48000);
    auto input = clean;
    std::mt19937 random (2);
    for (int start = 3000; start < 45000; start += 60 + static_cast<int> (random() % 250))
        input = withClick (std::move (input), start, 1 + static_cast<int> (random() % 12));

    const auto result = render ({ input }, clicksIn (GENERATE (Window::mix, Window::master)));
    CHECK (relativeErrorDb (result.output[0], clean) < relativeErrorDb (input, clean) - 20.0);
}

TEST_CASE ("live hears the audio between two close clicks")
{
    const auto input = withClick (withClick (chord (20000), 10000, 4), 10060, 4);
    const auto output = render ({ input }, clicksIn (Window::live)).output[0];
    CHECK (errorDbIn (output, input, 10015, 25) < -35.0);
    CHECK (errorDbIn (output, chord (20000), 9990, 100) < -30.0);
}

TEST_CASE ("Sensitivity sets how faint a click may be")
{
    const auto input = withClick (chord (20000), 10000, 1, 0.003);
    CHECK (eventsIn (input, clicksIn (Window::mix, 0.0)).empty());
    CHECK (eventsIn (input, clicksIn (Window::mix, 100.0)).size() == 1);
}

TEST_CASE ("Consonants, drums, plucks and the corners of clipping are not clicks")
{
    constexpr int length = 48000;
    const auto pulses = [] (int period)
    { return sampled (length, [=] (double t) { return std::lround (48000.0 * t) % period == period / 2; }); };
    auto string = hits (length, 12000, 2.0);
    for (int n = 219; n < length; ++n)
        string[n] += 0.495f * (string[n - 218] + string[n - 219]);
    auto clipped = chord (length);
    for (auto& sample : clipped)
        sample = std::clamp (sample, -0.15f, 0.15f);

    const std::vector<std::pair<const char*, Signal>> signals {
        { "plosives", overFaintNoise (resonated (hits (length, 9000, 5.0), 3500.0, 0.2)) },
        { "a low voice", overFaintNoise (resonated (resonated (pulses (520), 600.0, 3.0), 1300.0, 2.0)) },
        { "snare", overFaintNoise (hits (length, 12000, 30.0)) },
        { "kick drum", overFaintNoise (resonated (hits (length, 24000, 3.0), 60.0, 60.0)) },
        { "struck bar", overFaintNoise (sumOf (resonated (pulses (12000), 2100.0, 200.0),
                                               resonated (pulses (12000), 5800.0, 40.0))) },
        { "plucked string", overFaintNoise (string) },
        { "clipped chord", clipped },
    };

    const auto window = GENERATE (from_range (everyWindow));
    for (const auto& signal : signals)
    {
        CAPTURE (window, signal.first);
        CHECK (eventsIn (signal.second, clicksIn (window)).empty());
    }
}

TEST_CASE ("A plosive's release is kept, in clean speech and among clicks")
{
    const auto window = GENERATE (Window::live, Window::mix);
    constexpr int count = 16;
    const auto clean = syllables (count, 1);
    CAPTURE (window);

    // `live` hears only the first 2 ms of each, and takes one for a click.
    CHECK (relativeErrorDb (render ({ clean }, clicksIn (window)).output[0], clean)
           < (window == Window::live ? -38.0 : -299.0));

    // One click in each closure or vowel.
    auto input = clean;
    for (int index = 0; index < count; ++index)
        input = withClick (std::move (input), index * syllableSamples + (index % 2 == 0 ? 2000 : 8000), 5 + 2 * index,
                           0.05);
    const auto output = render ({ input }, clicksIn (window)).output[0];
    CHECK (relativeErrorDb (output, clean) < -53.0);
    for (auto release = releaseSample; release < std::ssize (clean); release += syllableSamples)
        CHECK (errorDbIn (output, clean, release - 50, vowelSample - releaseSample) < -100.0);
}

TEST_CASE ("The steps of a synthesiser and the beats of a drum machine are not clicks")
{
    constexpr int length = 24000;
    const auto hz = GENERATE (30.0, 47.3, 104.0);
    const auto sawtooth = sampled (length, [=] (double t) { return 0.4 * sawtoothAt (hz * t, hz); });
    const auto tune = [=] (double t)
    { return 0.4 * sawtoothAt (tuneHz (t, hz) * t, tuneHz (t, hz)) * std::exp (-4.0 * std::fmod (t, 0.125)); };
    const auto kick = [=] (double t)
    {
        const auto age = std::fmod (t, 0.11);
        return 0.8 * std::sin (twoPi * (hz * age + 3.0 * (1.0 - std::exp (-40.0 * age)))) * std::exp (-8.0 * age);
    };

    CAPTURE (hz);
    checkUntouched ({ { "raw sawtooth", sampled (length, [=] (double t) { return std::fmod (hz * t, 1.0) - 0.5; }) },
                      { "sawtooth", sawtooth },
                      { "filtered sawtooth", lowPassed (sawtooth, 3000.0) },
                      { "bass line", lowPassed (sampled (length, tune), 5000.0) },
                      { "narrow pulse", sampled (length, [=] (double t) { return pulseAt (hz * t, hz, 0.02); }) },
                      { "kick drum", sampled (length, kick) } },
                    { .repairClicks = true });
}

TEST_CASE ("A tick that recurs exactly is still a click")
{
    const auto clean = chord (48000);
    auto input = clean;
    for (int position = 4000; position < 45000; position += 4096)
        input[position] += 0.2f;
    CHECK (eventsIn (input, clicksIn (GENERATE (from_range (everyWindow)))).size() == 11);
}

TEST_CASE ("A pop that reaches full scale is a click, not clipping")
{
    const auto clean = chord (30000);
    auto input = clean;
    for (const auto start : { 12000, 20000 })
        for (int n = 0; n < 50; ++n)
            input[start + n] = std::min (input[start + n] + static_cast<float> (1.2 * n * std::exp (-n / 5.0)), 1.0f);

    auto settings = clicksIn (GENERATE (from_range (everyWindow)));
    settings.repairClips = settings.repairDropouts = true;
    const auto result = render ({ input }, settings);
    CHECK (errorDbIn (result.output[0], clean, 0, 25000) < errorDbIn (input, clean, 0, 25000) - 12.0);

    settings.repairClicks = false;
    CHECK (eventsIn (input, settings).empty());
}

TEST_CASE ("A hundred clicks a second on drums are reduced")
{
    const auto clean = overFaintNoise (
        sumOf (resonated (hits (48000, 24000, 3.0), 60.0, 60.0), scaled (hits (48000, 6000, 30.0), 100.0)));
    auto input = clean;
    std::mt19937 random (3);
    for (int click = 0; click < 100; ++click)
    {
        const auto start = 2000 + static_cast<int> (random() % 44000);
        input = withClick (std::move (input), start, 1 + static_cast<int> (random() % 47), 0.05);
    }

    const auto result = render ({ input }, clicksIn (GENERATE (from_range (everyWindow))));
    CHECK (relativeErrorDb (result.output[0], clean) < relativeErrorDb (input, clean) - 1.5);
}

TEST_CASE ("The edges of other damage are not clicks")
{
    auto settings = clicksIn (GENERATE (from_range (everyWindow)));
    settings.repairDropouts = GENERATE (false, true);
    const auto input = withZeros (withBurst (withZeros (chord (48000), 10000, 300), 20000, 200), 30000, 8000);
    for (const auto& event : eventsIn (input, settings))
        CHECK (event.kind != RepairEvent::Kind::click);
}
} // namespace sincere::test
