#include "Lessons.h"

#include "Engine/Denoise/NoiseLearner.h"
#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"
#include "Files/Audio/AudioReader.h"

#include <numbers>

#include <stdexcept>

namespace sincere::fitting
{
namespace
{
constexpr double tuneRateHz = 44100.0;
constexpr int lessonSamples = 1 << 17;

std::vector<float> gaussianNoise (int length, Random& random)
{
    std::vector<float> samples (length);
    std::generate (samples.begin(), samples.end(),
                   [&, normal = std::normal_distribution<float>()]() mutable { return normal (random); });
    return samples;
}

/// Circular filtering by `response`, a function of the bin.
template <typename Response>
std::vector<float> filtered (const std::vector<float>& samples, Response response)
{
    const RealFft<float> fft (static_cast<int> (samples.size()));
    Buffer<float> frame (samples.begin(), samples.end());
    Buffer<std::complex<float>> spectrum (fft.bins());
    fft.forward (frame.data(), spectrum.data());
    for (int bin = 0; bin < fft.bins(); ++bin)
        spectrum[bin] *= response (bin);
    fft.inverse (spectrum.data(), frame.data());
    return { frame.begin(), frame.end() };
}

void scaleToRms (std::vector<float>& samples, double rms)
{
    const auto scale = rms / std::sqrt (energyOf (samples) / static_cast<double> (samples.size()) + 1e-30);
    for (auto& sample : samples)
        sample *= static_cast<float> (scale);
}

struct Instrument
{
    double decayPerSecond, vibrato, tilt, stretch, lowestOctave, noteSeconds;
};

void addNote (std::span<float> tune, const Instrument& instrument, Random& random)
{
    const auto isStruck = instrument.decayPerSecond > 0.0;
    const auto seconds = isStruck ? 2.0 : 1.5 * instrument.noteSeconds + 0.3;
    const auto length = std::min (std::ssize (tune), static_cast<std::ptrdiff_t> (seconds * tuneRateHz));
    const auto pitchHz = std::exp2 (instrument.lowestOctave + between (random, 0.0, 1.3));
    const auto loudness = between (random, 0.3, 1.0), vibratoPhase = between (random, 0.0, 6.0);

    std::vector<float> envelope (length), phase (length);
    for (int n = 0; n < length; ++n)
    {
        const auto time = n / tuneRateHz, release = std::min (1.0, (seconds - time) / 0.3);
        envelope[n] =
            static_cast<float> (loudness * std::min (1.0, time / (isStruck ? 0.002 : 0.04)) * release * release);
        phase[n] = static_cast<float> (time + instrument.vibrato / 35.0 * std::sin (35.0 * time + vibratoPhase));
    }

    for (int partial = 1; partial < 25 && pitchHz * std::pow (partial, instrument.stretch) < 14000.0; ++partial)
    {
        const auto radiansPerSecond =
            static_cast<float> (2.0 * std::numbers::pi * pitchHz * std::pow (partial, instrument.stretch));
        const auto decay =
            static_cast<float> (std::exp (-instrument.decayPerSecond * std::sqrt (partial) / tuneRateHz));
        auto amplitude =
            static_cast<float> (std::pow (partial, -instrument.tilt) * std::exp (between (random, -1.2, 1.2)));
        for (int n = 0; n < length && amplitude > 1e-5f; ++n, amplitude *= decay)
            tune[n] += amplitude * envelope[n] * std::sin (radiansPerSecond * phase[n]);
    }
}

std::vector<float> inRoom (const std::vector<float>& dry, Random& random)
{
    const RealFft<float> fft (lessonSamples);
    const auto tail = gaussianNoise (lessonSamples, random);
    const auto wetness = between (random, 0.0, 0.015);
    Buffer<float> impulse (lessonSamples);
    for (int n = 0; n < lessonSamples; ++n)
        impulse[n] = n == 0 ? 1.0f : tail[n] * static_cast<float> (wetness * std::exp (-n / 8000.0));

    Buffer<std::complex<float>> response (fft.bins());
    fft.forward (impulse.data(), response.data());
    return filtered (dry, [&] (int bin) { return response[bin]; });
}

/// Bowed, blown or struck notes: the sustained, tonal music that free recordings are short of.
std::vector<float> syntheticTune (Random& random)
{
    const auto isStruck = random() % 2 == 0;
    const Instrument instrument { .decayPerSecond = isStruck ? between (random, 0.5, 5.0) : 0.0,
                                  .vibrato = ! isStruck && random() % 2 == 0 ? between (random, 0.002, 0.012) : 0.0,
                                  .tilt = between (random, 0.7, 2.4),
                                  .stretch = isStruck && random() % 3 == 0 ? between (random, 1.2, 1.7) : 1.0,
                                  .lowestOctave = between (random, 6.5, 9.8),
                                  .noteSeconds = between (random, 0.12, 1.0) };
    std::vector<float> tune (lessonSamples);
    for (std::size_t start = 4000; start < tune.size();
         start += static_cast<std::size_t> (tuneRateHz * instrument.noteSeconds * between (random, 0.5, 1.5)))
        addNote (std::span (tune).subspan (start), instrument, random);
    return inRoom (tune, random);
}

Lesson withNoise (std::vector<float> clean, double sampleRateHz, Random& random)
{
    const auto length = 2 * lessonSamples;
    const auto slope = random() % 2 == 0 ? 0.0 : between (random, -0.7, -0.3);
    auto noise =
        filtered (gaussianNoise (length, random), [&] (int bin)
                  { return static_cast<float> (std::pow (std::max (20.0, bin * sampleRateHz / length), slope)); });
    scaleToRms (clean, 0.1);
    scaleToRms (
        noise,
        0.1 * amplitudeFromDb (random() % 5 == 0 ? between (random, -40.0, -20.0) : between (random, -20.0, -3.0)));

    NoiseLearner learner (sampleRateHz, 1);
    const auto* noiseAlone = noise.data() + lessonSamples;
    learner.push (&noiseAlone, static_cast<int> (sampleRateHz));

    noise.resize (clean.size());
    std::transform (clean.begin(), clean.end(), noise.begin(), noise.begin(), std::plus());
    return { sampleRateHz, std::move (clean), std::move (noise), learner.profile().front() };
}

Lesson excerptOf (const std::string& path, Random& random)
{
    AudioReader file (path);
    const auto& info = file.info();
    if (info.sampleRateHz > lessonSamples)
        throw std::runtime_error (path + " has too high a sample rate");

    const auto length = static_cast<int> (std::min<std::int64_t> (lessonSamples, info.frames));
    std::vector<float> first (length), others (length);
    std::vector<float*> channels (info.channels, others.data());
    channels.front() = first.data();
    file.seek (static_cast<std::int64_t> (random() % (info.frames - length + 1)));
    file.read (channels.data(), length);
    return withNoise (std::move (first), info.sampleRateHz, random);
}
} // namespace

std::vector<Lesson> makeLessons (std::span<const std::string> recordings, Random& random)
{
    std::vector<Lesson> lessons;
    for (std::size_t index = 0; index < recordings.size(); ++index)
    {
        lessons.push_back (excerptOf (recordings[index], random));
        lessons.push_back (excerptOf (recordings[index], random));
        lessons.push_back (withNoise (syntheticTune (random), tuneRateHz, random));
        if (index % 3 == 0)
            lessons.push_back (withNoise (std::vector<float> (lessonSamples), tuneRateHz, random));
    }
    return lessons;
}
} // namespace sincere::fitting
