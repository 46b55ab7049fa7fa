#include "Engine/Denoise/FloorNetwork.h"
#include "Engine/Denoise/FramePowers.h"
#include "FittedFloorAnswers.h"
#include "Material.h"

#include <numeric>

using namespace sincere;
using namespace sincere::test;

namespace
{
Signal underAuto (const Signal& input, Window window, double rateHz)
{
    return render ({ input }, { .noise = NoiseSource::automatic, .window = window }, { .sampleRateHz = rateHz })
        .output[0];
}

Signal joined (Signal first, const Signal& second)
{
    first.insert (first.end(), second.begin(), second.end());
    return first;
}

/// The melody in phrases of 0.6 s, with pauses of 0.3 s.
Signal phrases (double seconds, double rateHz)
{
    auto tune = melody (seconds, rateHz);
    for (std::size_t n = 0; n < tune.size(); ++n)
        tune[n] *=
            static_cast<float> (std::clamp (2.0 + 4.0 * std::sin (twoPi * double (n) / (0.9 * rateHz)), 0.0, 1.0));
    return tune;
}

/// Noise that falls by 12 dB an octave above 30 Hz.
Signal rumble (int length, double rateHz, double rms)
{
    auto noise = seededNoise (length, 4);
    const auto pole = static_cast<float> (std::exp (-twoPi * 30.0 / rateHz));
    for (int round = 0; round < 2; ++round)
        for (int n = 1; n < length; ++n)
            noise[n] += pole * noise[n - 1];
    return scaled (noise, rms / rmsOf (noise));
}

/// The share of `part` that is left in `output`, in dB, from `start` on.
double leftOfDb (const Signal& part, const Signal& output, int start)
{
    const auto along = [&] (const Signal& other)
    { return std::inner_product (part.begin() + start, part.end(), other.begin() + start, 0.0); };
    return dbOf (std::abs (along (output)) / along (part));
}

Signal organChord (int length, double rateHz)
{
    Signal chord (length);
    for (const auto pitchHz : { 73.4, 110.1, 185.0 })
        for (const auto rank : { 1.0, 2.0, 3.0, 4.0, 6.0, 8.0 })
            chord = sumOf (chord, tone (length, rank * pitchHz, rateHz, 0.05 / rank, rank));
    return chord;
}

/// With the partials of a church bell.
Signal struckBell (int length, double rateHz)
{
    Signal bell (length);
    for (const auto ratio : { 0.5, 1.0, 1.19, 1.5, 2.0, 2.67, 3.0, 4.1 })
    {
        const auto partial = tone (length, 392.0 * ratio, rateHz, 0.05);
        for (int n = 0; n < length; ++n)
            bell[n] += partial[n] * static_cast<float> (std::exp (-0.6 * ratio * n / rateHz));
    }
    return bell;
}

/// Fourteen strokes a second, each a burst of noise over a drum's note.
Signal snareRoll (int length, double rateHz)
{
    auto roll = sumOf (darkNoise (length, 5, 0.1), tone (length, 190.0, rateHz, 0.2));
    for (int n = 0; n < length; ++n)
        roll[n] *= static_cast<float> (std::exp (-2.0 * std::fmod (14.0 * n / rateHz, 1.0)));
    return roll;
}
} // namespace

TEST_CASE ("The floor's network answers as it did when it was fitted")
{
    const auto bands = static_cast<int> (fittedFloors.size()), width = paddedBinCount (bands);
    FloorNetwork network (bands);
    Buffer<float> rows (FloorFeatures::featureCount * width);
    for (int frame = 0, count = 0; frame < floorProbeFrames; ++frame)
    {
        for (int band = 0; band < bands; ++band)
            for (int feature = 0; feature < FloorFeatures::featureCount; ++feature)
                rows[feature * width + band] = static_cast<float> (std::sin (count++));
        network.advance (rows, std::span (rows).first (width), frame == 0);
    }
    for (int band = 0; band < bands; ++band)
    {
        CHECK (network.floors()[band] == Approx (fittedFloors[band]).margin (0.03));
        CHECK (network.lineShares()[band] == Approx (fittedLineShares[band]).margin (0.005));
    }
}

TEST_CASE ("Auto finds a coloured floor under music that never pauses")
{
    const auto rateHz = GENERATE (16000.0, 48000.0, 96000.0);
    const auto clean = melody (4.0, rateHz), noise = darkNoise (int (clean.size()), 1, 0.03);
    const auto learntDb = improvementDb (clean, noise, { .noise = NoiseSource::learnt, .window = Window::master },
                                         withProfile (profileOf (noise, rateHz), rateHz));
    const auto autoDb = improvementDb (clean, noise, { .noise = NoiseSource::automatic, .window = Window::master },
                                       { .sampleRateHz = rateHz });

    // Where notes cover the floor, it is understated on purpose.
    CHECK (autoDb > 7.5);
    CHECK (autoDb > learntDb - 3.5);
}

TEST_CASE ("Auto states a floor that has risen or fallen within 2 s, and one that has stood for a minute")
{
    constexpr int rate = 16000;
    const auto [earlierGain, seconds] =
        GENERATE (table<double, int> ({ { 0.0, 2 }, { 0.03, 2 }, { 0.3, 2 }, { 3.0, 2 }, { 30.0, 2 }, { 1.0, 60 } }));
    CAPTURE (earlierGain);

    const auto noise = joined (seededNoise (3 * rate, 1, 0.01 * earlierGain), seededNoise (seconds * rate, 2, 0.01));
    std::array<float, 1> signal {}, level {};
    render ({ noise }, { .noise = NoiseSource::automatic },
            { .sampleRateHz = rate,
              .beforeBlock = [&] (Engine& engine, int done)
              {
                  if (done < std::ssize (noise))
                      engine.describeModel (std::array { 3000.0f }, signal, level);
              } });
    CHECK (dbOf (level[0] / 1e-4) / 2.0 == Approx (0.0).margin (1.5));
}

TEST_CASE ("Auto does as well on a take after silence, dither or another take as on that take alone")
{
    constexpr int rate = 16000;
    const auto window = GENERATE (from_range (everyWindow));
    const auto clean = phrases (4.0, rate), take = sumOf (clean, darkNoise (4 * rate, 1, 0.03));

    // Dither for 16 bits has an RMS of half a step.
    const auto [name, before, settlingSamples] = GENERATE_COPY (table<std::string, Signal, int> (
        { { "silence", Signal (2 * rate), 0 },
          { "dither", seededNoise (2 * rate + 300, 2, 0.5 / 32768.0), 0 },
          { "a quiet take", sumOf (clean, seededNoise (4 * rate, 3, 0.001)), 2 * rate } }));
    CAPTURE (window, name);

    const auto errorDb = [&, length = clean.size() - settlingSamples] (const Signal& input)
    {
        const auto output = underAuto (input, window, rate);
        return relativeErrorDb (std::span (output).last (length), std::span (clean).last (length));
    };
    CHECK (errorDb (joined (before, take)) < errorDb (take) + 0.7);
}

TEST_CASE ("Auto takes rumble and a steady whine")
{
    constexpr int rate = 32000, length = 5 * rate;
    const auto window = GENERATE (from_range (everyWindow));
    const auto whineHz = GENERATE (3150.0, 9700.0);
    CAPTURE (window, whineHz);

    const auto low = rumble (length, rate, 0.03), whine = tone (length, whineHz, rate, 0.01);
    const auto output = underAuto (
        sumOf (sumOf (phrases (5.0, rate), seededNoise (length, 1, 0.003)), sumOf (low, whine)), window, rate);
    CHECK (leftOfDb (low, output, 2 * rate) < (window == Window::live ? -12.0 : -25.0));
    CHECK (leftOfDb (whine, output, 2 * rate) < -22.0);
}

TEST_CASE ("Auto leaves a held chord, a bell and a roll alone, from their first moment")
{
    constexpr int rate = 32000, length = 6 * rate;
    const auto window = GENERATE (from_range (everyWindow));
    const auto [name, clean, boundDb] =
        GENERATE_COPY (table<std::string, Signal, double> ({ { "organ", organChord (length, rate), -55.0 },
                                                             { "bell", struckBell (length, rate), -60.0 },
                                                             { "roll", snareRoll (length, rate), -23.0 } }));
    CAPTURE (window, name);

    const auto output = underAuto (clean, window, rate);
    CHECK (relativeErrorDb (output, clean) < boundDb);
    CHECK (relativeErrorDb (std::span (output).first (rate / 4), std::span (clean).first (rate / 4)) < boundDb);
}

TEST_CASE ("Auto takes a steady tone for signal, and leaves clean music alone")
{
    const auto window = GENERATE (from_range (everyWindow));
    const Settings settings { .noise = NoiseSource::automatic, .window = window };
    for (const auto frequencyHz : { 0.0, 55.0, 12345.6 })
    {
        CAPTURE (window, frequencyHz);
        const auto carrier = tone (96000, frequencyHz, 48000.0, 0.1, 1.0);
        const auto output = render ({ sumOf (carrier, seededNoise (96000, 1, 0.01)) }, settings).output[0];
        CHECK (relativeErrorDb (inner (output, 24000), inner (carrier, 24000)) < -30.0);
    }

    const auto clean = melody (2.0, 48000.0);
    CHECK (relativeErrorDb (render ({ clean }, settings).output[0], clean) < -55.0);
}
