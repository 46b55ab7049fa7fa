#include "Engine/Denoise/Denoiser.h"
#include "Engine/Denoise/Material.h"
#include "Engine/Voice/QuietRoom.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/Resampler.h"
#include "Support/AllocationCounter.h"

#include <numeric>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double trainedRateHz = 16000.0;

/// The channels of the file that the training program writes. The song starts after 0.4 s.
enum Trained
{
    cleanSong,
    noisySong,
    firstEstimate
};

Signal readChannel (const std::filesystem::path& path, int channel, double mostSeconds)
{
    AudioReader file (path);
    Channels channels (file.info().channels, Signal (int (mostSeconds * file.info().sampleRateHz)));
    channels[channel].resize (file.read (pointersInto (channels, 0).data(), int (channels[0].size())));
    return channels[channel];
}

Signal trained (int channel)
{
    return readChannel (SINCERE_TRAINED_VOICE, channel, 2.0);
}

Signal trainedAt (int channel, double rateHz)
{
    auto input = trained (channel);
    Signal output (int (double (input.size()) * rateHz / trainedRateHz));
    input.resize (2 * input.size());
    Resampler (trainedRateHz, rateHz, 1)
        .convert (std::array<const float*, 1> { input.data() }.data(), int (input.size()),
                  std::array { output.data() }.data(), int (output.size()));
    return output;
}

Settings voiceIn (Window window, double maxReductionDb = 40.0)
{
    return { .noise = NoiseSource::voice, .maxReductionDb = maxReductionDb, .window = window };
}

/// The denoiser alone, whose frames start with the input as the training program's do. It must not allocate.
Signal denoised (Signal samples, const Settings& settings, double rateHz)
{
    const Timing timing (settings.window, rateHz);
    const auto length = samples.size();
    samples.resize ((length + timing.denoiseSamples) / timing.tickSamples * timing.tickSamples + timing.tickSamples);

    Denoiser denoiser (timing, 1);
    const Model model { .settings = settings, .band = BandPlan (settings, timing).input };
    const Ticks noStandIns (1, timing.tickSamples);
    const AllocationCounter allocations;
    for (auto* tick = samples.data(); tick != samples.data() + samples.size(); tick += timing.tickSamples)
        denoiser.process ({ &tick, 1 }, { std::array { SolvedNoise() }, noStandIns }, model, true);
    const auto allocationCount = allocations.count();
    CHECK (allocationCount == 0);
    return { &samples[timing.denoiseSamples], &samples[timing.denoiseSamples] + length };
}

/// The clean song twice, so that the second starts with a voice already heard, in a quiet room.
Signal songTwice()
{
    auto song = trained (cleanSong);
    std::ranges::copy (trained (cleanSong), std::back_inserter (song));
    return sumOf (song, seededNoise (int (song.size()), 3, 1e-3 * rmsOf (song)));
}

/// A burst that dies away in about 0.1 s, from half a second before the end.
Signal burstOf (Signal sound)
{
    const auto start = std::ssize (sound) - 8000;
    for (std::ptrdiff_t n = 0; n < std::ssize (sound); ++n)
    {
        const auto age = float (std::max (n - start, std::ptrdiff_t { 0 })) / 500.0f;
        sound[n] *= age * std::exp (1.0f - age);
    }
    return sound;
}

double toneAmplitude (std::span<const float> samples, double frequencyHz, double rateHz)
{
    std::complex<double> sum;
    for (std::size_t n = 0; n < samples.size(); ++n)
        sum += double (samples[n]) * std::polar (2.0, twoPi * frequencyHz * double (n) / rateHz);
    return std::abs (sum) / double (samples.size());
}
} // namespace

TEST_CASE ("The engine gives the trained model's output")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto expected = trained (firstEstimate + int (window));
    const auto output = denoised (trained (noisySong), voiceIn (window, 200.0), trainedRateHz);

    // The model saw 16 ms more input than the file holds, and master looks 0.2 s ahead. The file has 16 bits.
    const auto length = expected.size() - 4000;
    CHECK (relativeErrorDb (std::span (output).first (length), std::span (expected).first (length)) < -65.0);
}

TEST_CASE ("A voice comes out of noise at every rate")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (8000.0, 11025.0, 44100.0, 192000.0);
    CAPTURE (window, rateHz);
    const auto clean = trainedAt (cleanSong, rateHz), noisy = trainedAt (noisySong, rateHz);
    const auto output = denoised (noisy, voiceIn (window), rateHz);
    CHECK (relativeErrorDb (noisy, clean) - relativeErrorDb (output, clean) > (window == Window::live ? 2.3 : 3.6));
}

TEST_CASE ("With no reduction, voice is an exact delay at any rate")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (8000.0, 12000.0, 22000.0, 37800.0, 48000.0, 64000.0, 250000.0, 384000.0);
    CAPTURE (window, rateHz);
    const auto input = seededNoise (int (0.15 * rateHz));
    CHECK (relativeErrorDb (denoised (input, voiceIn (window, 0.0), rateHz), input) < -115.0);
}

TEST_CASE ("Neither the level, the block size, error bars nor leading silence change a voice")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto noisy = trained (noisySong);
    const auto expected = render ({ noisy }, voiceIn (window), { .sampleRateHz = trainedRateHz }).output[0];

    const RenderOptions ragged { .sampleRateHz = trainedRateHz, .blockSizes = { 1, 37, 4096 }, .withDeviation = true };
    CHECK (render ({ noisy }, voiceIn (window), ragged).output[0] == expected);

    for (const auto gain : { 1e-4, 100.0 })
    {
        const auto output = render ({ scaled (noisy, gain) }, voiceIn (window), { .sampleRateHz = trainedRateHz });
        CHECK (relativeErrorDb (output.output[0], scaled (expected, gain)) < -80.0);
    }

    auto late = noisy;
    late.insert (late.begin(), 64 * 256, 0.0f);
    const auto output = render ({ late }, voiceIn (window), { .sampleRateHz = trainedRateHz }).output[0];
    CHECK (relativeErrorDb (std::span (output).last (noisy.size()), expected) < -80.0);
}

TEST_CASE ("Without a voice, the room is turned down by max-reduction and keeps its sound")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto noise = darkNoise (64000, 1, 0.05);
    const auto output = denoised (noise, voiceIn (window, 20.0), 32000.0);
    CHECK (relativeErrorDb (std::span (output).last (48000), scaled ({ noise.end() - 48000, noise.end() }, 0.1))
           < (window == Window::live ? -17.0 : -30.0));
}

TEST_CASE ("In a quiet room a voice keeps its thumps, but not a rumble or a sudden hiss")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto song = songTwice();
    const auto length = int (song.size());
    const auto plain = denoised (song, voiceIn (window), trainedRateHz);
    const auto keptShareOf = [&] (const Signal& added)
    {
        const auto output = denoised (sumOf (song, added), voiceIn (window), trainedRateHz);
        const auto kept = sumOf (output, scaled (plain, -1.0));
        return std::inner_product (kept.begin(), kept.end(), added.begin(), 0.0)
               / std::inner_product (added.begin(), added.end(), added.begin(), 0.0);
    };

    const auto bass = tone (length, 25.0, trainedRateHz, rmsOf (song));
    CHECK (keptShareOf (burstOf (scaled (bass, 2.0))) > 0.9);
    CHECK (keptShareOf (scaled (bass, 0.3)) < (window == Window::live ? 0.3 : 0.1));

    auto hiss = seededNoise (length, 4, 0.3 * rmsOf (song));
    std::fill (hiss.begin(), hiss.end() - 12000, 0.0f);
    CHECK (keptShareOf (hiss) < 0.35);
}

TEST_CASE ("A quiet room's corrections depend on neither level nor block size")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto song = songTwice();
    const auto input = sumOf (song, burstOf (tone (int (song.size()), 25.0, trainedRateHz, rmsOf (song))));
    const auto expected = render ({ input }, voiceIn (window), { .sampleRateHz = trainedRateHz }).output[0];
    const RenderOptions ragged { .sampleRateHz = trainedRateHz, .blockSizes = { 1, 37, 4096 } };
    CHECK (
        relativeErrorDb (render ({ scaled (input, 1e-3) }, voiceIn (window), ragged).output[0], scaled (expected, 1e-3))
        < -80.0);
}

TEST_CASE ("A quiet room raises the voice's odds until noise has lasted a few seconds")
{
    constexpr int framesPerSecond = 100;
    QuietRoom room (1000.0 / framesPerSecond, 1);
    const auto sharesAfter = [&] (int seconds, float level, float share)
    {
        std::array<float, 2> shares {};
        for (int frame = 0; frame < seconds * framesPerSecond; ++frame)
        {
            shares = { 0.0f, share };
            room.correct (std::array { level, level }, shares);
        }
        return shares;
    };

    CHECK (sharesAfter (1, 1e-12f, 0.0f) == std::array { 0.0f, 0.0f });
    CHECK (std::abs (sharesAfter (1, 1.0f, 0.5f)[1] - 2.0f / 3.0f) < 1e-6f);
    CHECK (sharesAfter (4, 1.0f, 0.0f) == std::array { 0.0f, 0.0f });
    CHECK (sharesAfter (1, 1.0f, 0.5f) == std::array { 0.0f, 0.5f });
}

TEST_CASE ("Linked channels get the same gains, so a voice keeps its place")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    auto settings = voiceIn (window);
    settings.link = Link::on;

    // The third channel is a mix of the others. It stays that mix only if all three are filtered alike.
    const auto left = trained (noisySong);
    const auto right = sumOf (scaled (trained (cleanSong), -0.3), seededNoise (int (left.size()), 2, 0.01));
    const auto output =
        render ({ left, right, sumOf (left, right) }, settings, { .sampleRateHz = trainedRateHz }).output;
    CHECK (relativeErrorDb (sumOf (output[0], output[1]), output[2]) < -110.0);
    CHECK (relativeErrorDb (output[0], trained (cleanSong)) < -9.5);
}

TEST_CASE ("Switching to and from voice makes no click")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto other = GENERATE (NoiseSource::off, NoiseSource::level);
    CAPTURE (window, other);
    auto before = atNoiseLevel (0.05, window);
    before.noise = other;
    const auto move = [&] (Engine& engine, int done)
    { engine.setSettings (done > 26000 && done < 40000 ? voiceIn (window) : before); };

    const auto drone = tone (56000, 60.0, trainedRateHz, 0.001);
    const auto output = render ({ drone }, before, { .sampleRateHz = trainedRateHz, .beforeBlock = move }).output[0];
    CHECK (sharpestBend (inner (output, 3000)) < 0.01 * peakOf (drone));
    if (other == NoiseSource::off)
        CHECK (std::equal (&output[50000], &output[54000], &drone[50000]));
}

TEST_CASE ("Real speech keeps its air, loses a whine up there, and lies within its error bars", "[data]")
{
    const auto folder = dataFolder();
    if (! folder)
        return;

    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    const auto path = *folder / "speech" / "p232.wav";
    const double rateHz = AudioReader (path).info().sampleRateHz;

    // The recording has a rumble of its own, which is no part of the voice.
    const auto aboveRumble = bandSettings (70.0, rateHz / 2.0, Window::master);
    const auto speech = render ({ readChannel (path, 0, 4.0) }, aboveRumble, { .sampleRateHz = rateHz }).output[0];
    const auto length = int (speech.size());
    const auto airOf = [&] (const Signal& samples)
    { return render ({ samples }, bandSettings (9000.0, 14000.0, Window::mix), { .sampleRateHz = rateHz }).output[0]; };
    CHECK (relativeErrorDb (airOf (denoised (speech, voiceIn (window), rateHz)), airOf (speech)) < -22.0);

    const auto noise = sumOf (darkNoise (length, 1, 0.3 * rmsOf (speech)), tone (length, 15625.0, rateHz, 0.01));
    const auto result =
        render ({ sumOf (speech, noise) }, voiceIn (window), { .sampleRateHz = rateHz, .withDeviation = true });
    CHECK (relativeErrorDb (result.output[0], speech) < -13.5);
    CHECK (dbOf (toneAmplitude (result.output[0], 15625.0, rateHz) / 0.01) < -26.0);

    auto covered = 0;
    for (int n = 0; n < length; ++n)
        covered += std::abs (result.output[0][n] - speech[n]) < 1.96f * result.deviation[0][n] ? 1 : 0;
    CHECK (covered > 0.94 * length);
    CHECK (covered < 0.985 * length);
}
