#include "Engine/Fixtures.h"
#include "Support/AllocationCounter.h"

#include <numeric>
#include <random>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double humRateHz = 16000.0;

int samplesAt (double seconds, double rateHz = humRateHz)
{
    return static_cast<int> (seconds * rateHz);
}

struct Mains
{
    double frequencyHz = 50.0;
    /// Harmonics 1, 1 + stride, ... up to `highest`, falling by 6 dB an octave.
    int highest = 12, stride = 1;
    /// The share by which its frequency swings, over ten seconds.
    double wander = 0.0003;

    Signal play (double seconds, double rateHz = humRateHz) const
    {
        Signal samples (samplesAt (seconds, rateHz));
        for (std::size_t n = 0; n < samples.size(); ++n)
        {
            const auto time = static_cast<double> (n) / rateHz;
            const auto phase = frequencyHz * (twoPi * time + 10.0 * wander * std::sin (0.1 * twoPi * time + 1.0));
            for (int harmonic = 1; harmonic <= highest; harmonic += stride)
                samples[n] += static_cast<float> (0.02 * std::sin (harmonic * (phase + harmonic)) / harmonic);
        }
        return samples;
    }
};

/// Plucked notes of random pitch, three a second, over a faint hiss.
Signal melody (double seconds, unsigned seed = 1, double rateHz = humRateHz)
{
    std::mt19937 random (seed);
    auto samples = seededNoise (samplesAt (seconds, rateHz), seed, 0.001);
    const auto noteSamples = static_cast<std::size_t> (samplesAt (1.0 / 3.0, rateHz));
    for (std::size_t start = 0; start < samples.size(); start += noteSamples)
    {
        const auto pitchHz = 55.0 * std::exp2 (static_cast<double> (random() % 40) / 12.0);
        for (auto n = start; n < std::min (start + noteSamples, samples.size()); ++n)
        {
            const auto time = static_cast<double> (n - start) / rateHz, phase = twoPi * pitchHz * time;
            samples[n] +=
                static_cast<float> (0.3 * std::exp (-12.0 * time) * std::sin (phase + 2.0 * std::sin (phase)));
        }
    }
    return samples;
}

Signal withoutHum (const Signal& input, Window window, double rateHz = humRateHz, Hum hum = Hum::automatic)
{
    return render ({ input }, { .hum = hum, .window = window }, { .sampleRateHz = rateHz }).output[0];
}

/// How far below the hum the error lies between two times.
double humGainDb (const Signal& output, const Signal& clean, const Signal& hum, double fromSeconds, double toSeconds,
                  double rateHz = humRateHz)
{
    double humEnergy = 0.0, errorEnergy = 0.0;
    for (auto n = samplesAt (fromSeconds, rateHz); n < samplesAt (toSeconds, rateHz); ++n)
    {
        humEnergy += hum[n] * hum[n];
        errorEnergy += std::pow (output[n] - clean[n], 2);
    }
    return 10.0 * std::log10 (humEnergy / errorEnergy);
}
} // namespace

TEST_CASE ("Hum is found blind near 50 or 60 Hz, and taken from under the programme")
{
    const auto mains = GENERATE (Mains { 50.0 }, Mains { 60.0 }, Mains { 48.5 }, Mains { 62.1 }, Mains { 50.6, 1 });
    const auto [window, fromSeconds, leastDb] =
        GENERATE (std::tuple { Window::live, 2.0, 25.0 }, std::tuple { Window::mix, 2.0, 37.0 },
                  std::tuple { Window::master, 0.0, 37.0 }, std::tuple { Window::whole, 0.0, 40.0 });
    CAPTURE (mains.frequencyHz, window);

    const auto clean = melody (4.0), hum = mains.play (4.0);
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), window), clean, hum, fromSeconds, 4.0) > leastDb);
}

TEST_CASE ("Hum is removed at every sample rate")
{
    const auto rateHz = GENERATE (8000.0, 11025.0, 44100.0, 96000.0, 384000.0);
    CAPTURE (rateHz);
    const auto clean = melody (2.0, 1, rateHz), hum = Mains { 60.0, 5, 2 }.play (2.0, rateHz);
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), Window::live, rateHz), clean, hum, 1.2, 2.0, rateHz) > 30.0);
}

TEST_CASE ("A drifting buzz is removed at 10 kHz as well")
{
    constexpr double rateHz = 32000.0;
    const auto buzz = Mains { 50.0, 201, 8 }.play (3.0, rateHz), lower = Mains { 50.0, 153, 8 }.play (3.0, rateHz);
    const auto clean = seededNoise (samplesAt (3.0, rateHz), 1, 1e-4);
    const auto output = withoutHum (sumOf (clean, buzz), Window::master, rateHz);

    // What remains of the harmonics above 8 kHz is the error's projection on them.
    double remains = 0.0, energy = 0.0;
    for (std::size_t n = 0; n < buzz.size(); ++n)
    {
        remains += (output[n] - clean[n]) * (buzz[n] - lower[n]);
        energy += std::pow (buzz[n] - lower[n], 2);
    }
    CHECK (std::abs (remains / energy) < 0.02);
}

TEST_CASE ("In white noise, the error is within 9 dB of least squares told the mains' phase")
{
    // Fitting two numbers for each harmonic to n samples takes 2 / n of the noise's power with each.
    constexpr double noiseRms = 0.01, viewSeconds = 5.2;
    const Mains mains { 50.0, 8, 1, 0.0 };
    const auto clean = seededNoise (samplesAt (12.0), 1, noiseRms), hum = mains.play (12.0);
    const auto boundDb =
        10.0 * std::log10 (std::pow (rmsOf (hum) / noiseRms, 2) * samplesAt (viewSeconds) / (2.0 * mains.highest));
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), Window::master), clean, hum, 4.0, 10.8) > boundDb - 9.0);
}

TEST_CASE ("A note on a harmonic of the hum is not notched")
{
    auto clean = melody (6.0);
    const auto note = tone (samplesAt (1.0), 150.0, humRateHz, 0.1);
    std::transform (note.begin(), note.end(), clean.begin() + samplesAt (3.0), clean.begin() + samplesAt (3.0),
                    std::plus());
    const auto hum = Mains().play (6.0);
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), GENERATE (Window::live, Window::master)), clean, hum, 3.0, 5.0)
           > 37.0);
}

TEST_CASE ("Without hum nothing changes, even under a bass note on the mains' pitch")
{
    const auto pitchHz = GENERATE (49.0, 50.0, 60.0);
    const auto [startSeconds, seconds, decayPerSecond] =
        GENERATE (std::tuple { 0.0, 4.0, 0.7 }, std::tuple { 1.0, 3.0, 0.0 }, std::tuple { 0.0, 0.0, 0.0 });
    const auto window = GENERATE (Window::live, Window::master, Window::whole);
    CAPTURE (pitchHz, startSeconds, window);

    auto clean = melody (5.0, static_cast<unsigned> (pitchHz));
    const auto note = Mains { pitchHz, 6, 1, 0.0 }.play (seconds);
    for (int n = 0; n < std::ssize (note); ++n)
        clean[samplesAt (startSeconds) + n] +=
            static_cast<float> (8.0 * note[n] * std::exp (-decayPerSecond * n / humRateHz));
    CHECK ((withoutHum (clean, window) == clean));
}

TEST_CASE ("A line-up tone is not hum")
{
    // The last two lie between harmonics, where the frames' rate folds them on to one.
    const auto [toneHz, hum] = GENERATE (std::pair { 1000.0, Hum::automatic }, std::pair { 400.0, Hum::mains50 },
                                         std::pair { 600.0, Hum::mains60 }, std::pair { 150.0, Hum::automatic },
                                         std::pair { 75.0, Hum::automatic }, std::pair { 110.0, Hum::automatic });
    const auto window = GENERATE (Window::live, Window::mix, Window::master, Window::whole);
    CAPTURE (toneHz, window);

    const auto clean = sumOf (seededNoise (samplesAt (5.0), 1, 1e-4), tone (samplesAt (5.0), toneHz, humRateHz, 0.1));
    CHECK ((withoutHum (clean, window, humRateHz, hum) == clean));
}

TEST_CASE ("What a noiseless tone leaks into the harmonics is not hum")
{
    const auto clean = tone (samplesAt (6.0, 48000.0), GENERATE (440.0, 800.0, 1000.0), 48000.0, 0.1);
    CHECK ((withoutHum (clean, GENERATE (Window::live, Window::whole), 48000.0) == clean));
}

TEST_CASE ("Hum is taken from under a steady tone on one of its harmonics, and the tone is left")
{
    // The first stands far above the comb, and the second only above its harmonic's past.
    const auto [toneHz, amplitude, startSeconds] =
        GENERATE (std::tuple { 1000.0, 0.1, 0.0 }, std::tuple { 550.0, 0.015, 3.0 });
    const auto window = GENERATE (Window::live, Window::master, Window::whole);
    CAPTURE (toneHz, window);

    auto steady = tone (samplesAt (9.0), toneHz, humRateHz, amplitude);
    std::fill_n (steady.begin(), samplesAt (startSeconds), 0.0f);
    const auto clean = sumOf (seededNoise (samplesAt (9.0), 1, 1e-4), steady);
    const auto hum = Mains { 50.0, 12, 1, 0.0 }.play (9.0);
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), window), clean, hum, 2.0, 9.0) > 20.0);
}

TEST_CASE ("A line that stops is not played on in antiphase")
{
    // Either the whole hum stops, or its fundamental alone, which takes a few frames to notice without look-ahead.
    const auto restGoesOn = GENERATE (false, true);
    const auto window = GENERATE (Window::live, Window::mix, Window::master, Window::whole);
    CAPTURE (restGoesOn, window);

    auto hum = Mains().play (6.0);
    const auto stopping = restGoesOn ? Mains { 50.0, 1 }.play (6.0) : hum;
    for (auto n = samplesAt (5.0); n < samplesAt (6.0); ++n)
        hum[n] -= stopping[n];
    const auto clean = seededNoise (samplesAt (6.0), 1, 2e-4);
    const auto goneSeconds = restGoesOn && (window == Window::live || window == Window::mix) ? 5.3 : 5.04;
    const auto output = withoutHum (sumOf (clean, hum), window);
    const auto after = [=] (const Signal& signal)
    { return std::span (signal).subspan (samplesAt (goneSeconds), samplesAt (0.1)); };
    const auto along = [&] (const Signal& signal)
    { return std::inner_product (after (signal).begin(), after (signal).end(), after (stopping).begin(), 0.0); };
    CHECK (std::abs (along (output) / along (stopping)) < 0.02);
}

TEST_CASE ("The whole window's longer look-ahead moves neither the audio nor its marks")
{
    const auto clean = melody (2.0);
    const std::array marked { SampleRange { 5000, 5100 } };
    const RenderOptions options { .sampleRateHz = humRateHz,
                                  .timelineStart = 1000,
                                  .beforeBlock = [&] (Engine& engine, int) { engine.setMarkedRanges (marked); },
                                  .pace = Pace::offline };
    const auto without = render ({ clean }, { .window = Window::whole }, options);
    const auto with = render ({ clean }, { .hum = Hum::automatic, .window = Window::whole }, options);
    CHECK ((with.output == without.output));
    REQUIRE (with.events.size() == 1);
    CHECK (with.events[0].range.start == 5000);
}

TEST_CASE ("Told the mains, it leaves the other alone")
{
    const auto [hum, own, other] =
        GENERATE (std::tuple { Hum::mains50, 50.0, 60.0 }, std::tuple { Hum::mains60, 60.0, 50.0 });
    const auto clean = melody (2.0), buzz = Mains { own }.play (2.0),
               stranger = sumOf (clean, Mains { other, 3 }.play (2.0));
    CHECK (humGainDb (withoutHum (sumOf (clean, buzz), Window::master, humRateHz, hum), clean, buzz, 0.0, 2.0) > 34.0);
    CHECK ((withoutHum (stranger, Window::master, humRateHz, hum) == stranger));
}

TEST_CASE ("Hum is taken up again after an edit, and is not put into silence or a passage without it")
{
    auto clean = melody (14.0), hum = Mains().play (14.0);
    std::shift_left (hum.begin() + samplesAt (5.0), hum.end(), 77);
    std::fill (hum.begin() + samplesAt (10.0), hum.end(), 0.0f);
    for (auto* part : { &clean, &hum })
        std::fill_n (part->begin() + samplesAt (8.0), samplesAt (0.5), 0.0f);

    const auto output = withoutHum (sumOf (clean, hum), GENERATE (Window::master, Window::whole));
    CHECK (humGainDb (output, clean, hum, 0.0, 4.8) > 37.0);
    CHECK (humGainDb (output, clean, hum, 5.3, 9.8) > 35.0);
    CHECK (peakOf (std::span (output).subspan (samplesAt (8.01), samplesAt (0.48))) == 0.0);
    CHECK (std::equal (output.begin() + samplesAt (10.3), output.end(), clean.begin() + samplesAt (10.3)));
}

TEST_CASE ("A hum that comes back is taken up again sooner than a new one")
{
    const auto clean = melody (11.0);
    auto hum = Mains().play (11.0);
    std::fill_n (hum.begin() + samplesAt (5.0), samplesAt (3.0), 0.0f);
    CHECK (humGainDb (withoutHum (sumOf (clean, hum), Window::master), clean, hum, 8.8, 11.0) > 35.0);
}

TEST_CASE ("Damage that is yet to be repaired does not derail the hum")
{
    const auto clean = melody (4.0), hum = Mains().play (4.0);
    auto damaged = sumOf (clean, hum);
    std::fill_n (damaged.begin() + samplesAt (0.5), samplesAt (0.03), 0.0f);
    std::fill_n (damaged.begin() + samplesAt (0.9), samplesAt (0.01), std::numeric_limits<float>::quiet_NaN());
    for (int click = 0; click < 4; ++click)
        damaged[samplesAt (0.2 + 0.3 * click)] += 5.0f;

    const auto output = withoutHum (damaged, Window::master);
    CHECK (humGainDb (output, clean, hum, 1.2, 4.0) > 41.0);
}

TEST_CASE ("The hum's error bars cover its error")
{
    const auto window = GENERATE (Window::live, Window::master);
    const auto clean = melody (8.0, GENERATE (1U, 2U));
    const auto rendered = render ({ sumOf (clean, Mains().play (8.0)) }, { .hum = Hum::automatic, .window = window },
                                  { .sampleRateHz = humRateHz, .withDeviation = true });

    double covered = 0.0, scaledSquares = 0.0;
    const auto count = samplesAt (6.0);
    for (auto n = samplesAt (2.0); n < samplesAt (8.0); ++n)
    {
        const auto scaled = (rendered.output[0][n] - clean[n]) / rendered.deviation[0][n];
        covered += std::abs (scaled) < 1.96 ? 1.0 : 0.0;
        scaledSquares += scaled * scaled;
    }
    CHECK (covered / count > 0.9);
    CHECK (std::sqrt (scaledSquares / count) > 0.4);
}

TEST_CASE ("Hum removal treats equal channels alike, at any block size, pace and level")
{
    const auto input = sumOf (melody (2.5), Mains().play (2.5));
    const Settings settings { .hum = Hum::automatic, .window = GENERATE (Window::live, Window::master) };
    const auto steady =
        render ({ input, input }, settings, { .sampleRateHz = humRateHz, .withDeviation = true }).output;
    CHECK ((steady[0] != input));
    CHECK ((steady[0] == steady[1]));
    CHECK ((
        render ({ input }, settings, { .sampleRateHz = humRateHz, .blockSizes = { 1, 37, 950 }, .pace = Pace::offline })
            .output[0]
        == steady[0]));

    auto loud = input, expected = steady[0];
    for (auto* signal : { &loud, &expected })
        for (auto& sample : *signal)
            sample *= 1024.0f;
    CHECK (relativeErrorDb (withoutHum (loud, settings.window), expected) < -100.0);
}

TEST_CASE ("Hum is switched and reset without a click or an allocation")
{
    const auto input = Mains { 50.0, 3 }.play (5.0);
    Settings settings { .hum = Hum::automatic, .window = Window::live };
    Engine engine ({ humRateHz, 1, 1 }, settings);
    Signal first (input.size()), again (input.size());
    auto foundHz = 0.0;

    const AllocationCounter allocations;
    for (auto* output : { &first, &again })
    {
        engine.reset();
        for (int second = 0; second < 5; ++second)
        {
            settings.hum = second == 2 ? Hum::off : Hum::automatic;
            engine.setSettings (settings);
            const auto* const in = &input[samplesAt (second)];
            auto* const out = &(*output)[samplesAt (second)];
            engine.process ({ &in, &out, samplesAt (1.0) });
        }
        foundHz = engine.humFrequencyHz();
    }
    CHECK (allocations.count() == 0);
    CHECK ((first == again));
    CHECK (foundHz == Approx (50.0).margin (0.03));
    CHECK (rmsOf (std::span (first).subspan (samplesAt (2.2), samplesAt (0.8)))
           == Approx (rmsOf (input)).epsilon (0.01));
    CHECK (sharpestBend (std::span (first).subspan (samplesAt (0.1))) < 1.5 * sharpestBend (input));
}
