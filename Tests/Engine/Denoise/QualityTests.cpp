#include "Engine/Prior/Periodogram.h"
#include "Engine/Prior/Tapers.h"
#include "Files/Audio/AudioReader.h"
#include "Material.h"

#include <unsupported/Eigen/FFT>

using namespace sincere;
using namespace sincere::test;

namespace
{
/// The mean square of the short-time power over its squared mean: 2 for Gaussian noise, more for musical noise.
double spectralKurtosis (std::span<const float> samples, int frameSamples)
{
    Periodogram periodogram (frameSamples);
    const auto taper = hannTaper (frameSamples);
    std::vector<float> levels (periodogram.bins());
    double count = 0.0, sum = 0.0, sumOfSquares = 0.0;
    for (; samples.size() >= taper.size(); samples = samples.subspan (frameSamples / 2))
    {
        periodogram.measure (samples, taper, levels);
        for (const double level : inner (levels, 2))
        {
            count += 1.0;
            sum += level;
            sumOfSquares += level * level;
        }
    }
    return count * sumOfSquares / (sum * sum);
}

/// The RMS of what lies above a frequency in cycles per sample, from Eigen's transform in double precision.
/// The taper, a sine to the eighth power, leaks nothing that float samples could show.
double rmsAbove (std::span<const float> samples, double frequency)
{
    const auto length = static_cast<double> (samples.size());
    std::vector<double> tapered;
    double taperEnergy = 0.0;
    for (const auto sample : samples)
    {
        const auto taper = std::pow (std::sin (std::numbers::pi * static_cast<double> (tapered.size()) / length), 8);
        tapered.push_back (taper * sample);
        taperEnergy += taper * taper;
    }

    std::vector<std::complex<double>> spectrum;
    Eigen::FFT<double>().fwd (spectrum, tapered);
    double energy = 0.0;
    for (auto bin = static_cast<std::size_t> (frequency * length); bin < samples.size() / 2; ++bin)
        energy += 2.0 * std::norm (spectrum[bin]);
    return std::sqrt (energy / (length * taperEnergy));
}
} // namespace

TEST_CASE ("Denoising gains as much at every sample rate")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (8000.0, 16000.0, 37800.0, 48000.0, 96000.0, 384000.0);
    CAPTURE (window, rateHz);

    // The same noise per hertz, of which the part up to 4 kHz is the measure.
    const auto clean = melody (1.5, rateHz);
    const auto rms = 0.02 * std::sqrt (rateHz / 8000.0);
    auto settings = atNoiseLevel (rms, window);
    settings.maxReductionDb = 60.0;
    const auto gainDb =
        improvementDb (clean, seededNoise (int (clean.size()), 1, rms), settings, { .sampleRateHz = rateHz });
    CHECK (gainDb - dbOf (rms / 0.02) > std::array { 4.0, 7.0, 9.0 }[static_cast<std::size_t> (window)]);
}

TEST_CASE ("The same noisy speech improves alike at very different levels, and keeps its level", "[data]")
{
    const auto folder = dataFolder();
    if (! folder)
        return;

    AudioReader file (*folder / "speech" / "p232.wav");
    Signal speech (3 * file.info().sampleRateHz);
    auto* samples = speech.data();
    file.read (&samples, int (speech.size()));

    const auto source = GENERATE (NoiseSource::level, NoiseSource::automatic);
    std::vector<double> errorsDb;
    for (const auto rms : { 1e-4, 0.03, 2.0 })
    {
        const auto clean = scaled (speech, rms / rmsOf (speech));
        auto settings = atNoiseLevel (0.3 * rms, Window::master);
        settings.noise = source;
        const auto output =
            render ({ sumOf (clean, seededNoise (int (clean.size()), 1, 0.3 * rms)) }, settings).output[0];
        CHECK (dbOf (rmsOf (output) / rms) == Approx (0.0).margin (0.15));
        errorsDb.push_back (relativeErrorDb (output, clean));
        CHECK (errorsDb.back() < -19.0);
        CHECK (errorsDb.back() == Approx (errorsDb.front()).margin (0.1));
    }
}

TEST_CASE ("Noise alone is turned down by max-reduction, with no musical noise")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto source = GENERATE (NoiseSource::level, NoiseSource::automatic);
    const auto reductionDb = GENERATE (10.0, 24.0, 40.0);
    CAPTURE (window, source, reductionDb);

    const auto noise = seededNoise (3 * 48000, 2, 0.01);
    auto settings = atNoiseLevel (0.01, window);
    settings.noise = source;
    settings.maxReductionDb = reductionDb;
    const auto output = render ({ noise }, settings).output[0];

    const auto before = inner (noise, 30000), after = inner (output, 30000);
    CHECK (dbOf (rmsOf (after) / rmsOf (before)) == Approx (-reductionDb).margin (0.5));
    for (const auto frameSamples : { 256, 2048 })
        CHECK (spectralKurtosis (after, frameSamples) < 1.3 * spectralKurtosis (before, frameSamples));
}

TEST_CASE ("An attack keeps its edge, and little comes before it")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto onset = GENERATE (24000, 24700, 25931);
    CAPTURE (window, onset);

    Signal hit (48000);
    const auto strike = sumOf (seededNoise (9600, 3, 0.1), tone (9600, 900.0, 48000.0, 0.3));
    for (int n = 0; n < 9600; ++n)
        hit[onset + n] = strike[n] * std::exp (static_cast<float> (-n) / 1200.0f);
    const auto output = render ({ sumOf (hit, seededNoise (48000, 4, 0.01)) }, atNoiseLevel (0.01, window)).output[0];

    const auto firstTwoMs = [&] (const Signal& signal) { return std::span (signal).subspan (onset, 96); };
    CHECK (dbOf (rmsOf (firstTwoMs (output)) / rmsOf (firstTwoMs (hit))) == Approx (0.0).margin (0.3));
    CHECK (dbOf (rmsOf (std::span (output).subspan (onset - 2400, 1920)) / 0.01) < -15.0);
    CHECK (dbOf (rmsOf (std::span (output).subspan (onset - 480, 480)) / 0.01) < -3.0);
}

TEST_CASE ("The band's rejection holds while the gains move")
{
    const auto window = GENERATE (from_range (everyWindow));
    auto settings = atNoiseLevel (0.03, window);
    settings.bandwidthHz = 6000.0;
    const auto output = render ({ sumOf (melody (2.0, 48000.0), seededNoise (96000, 6, 0.03)) }, settings).output[0];
    CHECK (rmsAbove (tone (9600, 5000.0, 48000.0, 1.0), 4000.0 / 48000.0) == Approx (std::sqrt (0.5)));
    CHECK (dbOf (rmsAbove (inner (output, 4800), 4000.0 / 48000.0) / 0.03)
           < (window == Window::live ? -100.0 : -115.0));
}
