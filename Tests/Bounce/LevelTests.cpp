#include "Bounce/BounceFixture.h"

#include <cmath>

namespace sincere::test
{
namespace
{
/// Quiet at first, so that much has been written before it overflows at a gain of 12 dB.
Signal swell (double amplitude)
{
    auto samples = tone (30000, 440.0, 48000.0, amplitude);
    std::transform (samples.begin(), samples.begin() + 20000, samples.begin(),
                    [] (float sample) { return sample / 8.0f; });
    return samples;
}

double levelChangeDb (const Path& input, const Path& output)
{
    return 20.0 * std::log10 (rmsOf (readSound (output).narrow (0)) / rmsOf (readSound (input).narrow (0)));
}
} // namespace

TEST_CASE_METHOD (BounceFixture, "A result too loud for the input's format is written as float")
{
    const auto subtype = GENERATE (as<int> {}, SF_FORMAT_PCM_16, SF_FORMAT_PCM_32);
    writeSound (job.input, soundOf ({ swell (0.5) }, SF_FORMAT_WAV | subtype));
    job.settings.gainDb = 12.0;
    job.labelsFile = folder / "labels.txt";
    job.marked = { { 0.1, 0.1001 } };

    CHECK (holds (run(), "written as"));
    CHECK (readSound (job.output).subtype() == (subtype == SF_FORMAT_PCM_16 ? SF_FORMAT_FLOAT : SF_FORMAT_DOUBLE));
    CHECK (levelChangeDb (job.input, job.output) == Approx (12.0).margin (0.001));
    CHECK (contentsOf (job.labelsFile) == "0.100000\t0.100104\tmissing, channel 1\n");
    CHECK (folder.names() == Names { "in.wav", "out.wav", "labels.txt" });
}

TEST_CASE_METHOD (BounceFixture, "Where float is ruled out, it is turned down just enough")
{
    writeSound (job.input, soundOf ({ swell (0.5) }, SF_FORMAT_WAV | SF_FORMAT_PCM_24));
    job.settings.gainDb = 12.0;
    if (GENERATE (true, false))
        job.format = SampleFormat::pcm24;
    else
        job.output.replace_extension ("flac");

    CHECK (bounce (job).gainDb == Approx (-5.98).margin (0.01));
    const auto result = readSound (job.output);
    CHECK (result.subtype() == SF_FORMAT_PCM_24);
    CHECK (peakOf (result.narrow (0)) > 0.99999);
    CHECK (relativeErrorDb (result.narrow (0), swell (0.5 / peakOf (swell (0.5)))) < -110.0);
}

TEST_CASE_METHOD (BounceFixture, "Rebuilt peaks are not clipped again")
{
    const auto clean = tone (24000, 220.0, 48000.0, 1.3);
    writeSound (job.input, soundOf ({ clean }, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    job.settings = { .window = Window::mix, .repairClips = true };

    CHECK (holds (run(), "written as float"));
    CHECK (peakOf (inner (readSound (job.output).narrow (0), 4000)) == Approx (1.3).margin (0.1));
}

TEST_CASE_METHOD (BounceFixture, "A batch turns down only the files that need it, each as far as it needs")
{
    std::vector<BounceJob> jobs;
    job.settings.gainDb = 12.0;
    job.format = SampleFormat::pcm16;
    for (const auto amplitude : { 0.1, 0.5, 0.3 })
    {
        job.input = folder / ("in" + std::to_string (amplitude) + ".wav");
        job.output = folder / ("out" + std::to_string (amplitude) + ".wav");
        job.replace = false;
        writeSound (job.input, soundOf ({ swell (amplitude) }));
        jobs.push_back (job);
    }

    const auto outcomes = bounceAll (jobs, 2);
    const std::array gainsDb { 0.0, -5.98, -1.54 };
    for (std::size_t index = 0; index < jobs.size(); ++index)
    {
        CHECK (outcomes[index].result.gainDb == Approx (gainsDb[index]).margin (0.01));
        CHECK (levelChangeDb (jobs[index].input, jobs[index].output) == Approx (12.0 + gainsDb[index]).margin (0.01));
    }
    CHECK (folder.names().size() == 6);
}

TEST_CASE_METHOD (BounceFixture, "Sixteen bits are dithered: a level below one step survives, in noise of half a step")
{
    const auto steps = GENERATE (0.25, 0.5, 100.9);
    writeSound (job.input, soundOf ({ Signal (40000, static_cast<float> (steps / 32768.0)) }));
    job.format = SampleFormat::pcm16;
    run();

    const auto result = readSound (job.output).channels[0];
    double mean = 0.0, power = 0.0, correlation = 0.0, previous = 0.0;
    for (const auto sample : result)
    {
        const auto error = sample * 32768.0 - steps;
        mean += error / 40000.0;
        power += error * error / 40000.0;
        correlation += error * std::exchange (previous, error) / 40000.0;
    }
    CHECK (std::abs (mean) < 0.01);
    CHECK (power == Approx (0.25).margin (0.01));
    CHECK (std::abs (correlation) < 0.01);
}

TEST_CASE_METHOD (BounceFixture, "Dither keeps equal and opposite channels so, and is independent between others")
{
    // The last two differ by far less than a step, as two quiet microphones do.
    const auto first = seededNoise (40000, 1), second = seededNoise (40000, 2);
    auto opposite = first;
    std::transform (first.begin(), first.end(), opposite.begin(), std::negate());
    const Channels input {
        first, second, opposite, second, first, seededNoise (40000, 3, 1e-7), seededNoise (40000, 4, 1e-7)
    };
    writeSound (job.input, soundOf (input));
    job.format = SampleFormat::pcm16;
    run();

    const auto result = readSound (job.output).channels;
    CHECK ((result[0] == result[4]));
    CHECK ((result[1] == result[3]));
    CHECK (std::equal (result[0].begin(), result[0].end(), result[2].begin(),
                       [] (double a, double b) { return a == -b; }));

    const auto errorProduct = [&] (int a, int b)
    {
        double sum = 0.0;
        for (int frame = 0; frame < 40000; ++frame)
            sum += (result[a][frame] - input[a][frame]) * (result[b][frame] - input[b][frame]);
        return sum * 32768.0 * 32768.0 / 40000.0;
    };
    for (const auto channel : { 0, 5 })
    {
        CHECK (errorProduct (channel, channel) == Approx (0.25).margin (0.01));
        CHECK (std::abs (errorProduct (channel, channel + 1)) < 0.005);
    }
}

TEST_CASE_METHOD (BounceFixture, "Equal channels of sixteen bits stay equal through any processing")
{
    auto voice = sumOf (tone (12000, 440.0, 48000.0), seededNoise (12000, 1, 0.01));
    std::fill_n (voice.begin() + 6000, 100, 0.0f);
    Channels input (GENERATE (2, 3), voice);
    if (input.size() == 3)
        input[1] = seededNoise (12000, 2);
    writeSound (job.input, soundOf (input, SF_FORMAT_WAV | SF_FORMAT_PCM_16));

    const auto example = GENERATE (range (0, 5));
    CAPTURE (example, input.size());
    job.settings = std::array { Settings { .gainDb = -1.0 }, Settings { .carrierHz = 1850.0, .bandwidthHz = 3100.0 },
                                Settings { .noise = NoiseSource::automatic }, Settings { .repairDropouts = true },
                                Settings {} }[example];
    job.rateHz = example == 4 ? 44100 : 48000;
    run();
    const auto result = readSound (job.output).channels;
    CHECK ((result.front() == result.back()));
    CHECK ((result.front() != readSound (job.input).channels.front()));
}

TEST_CASE_METHOD (BounceFixture, "Around a repair, samples stay exact in every format")
{
    const auto subtype = GENERATE (as<int> {}, SF_FORMAT_PCM_16, SF_FORMAT_PCM_32, SF_FORMAT_DOUBLE);
    auto sound = soundOf ({ tone (24000, 440.0, 48000.0) }, SF_FORMAT_WAV | subtype);
    for (auto& sample : sound.channels[0])
        sample *= 1.0 + 1e-8;
    std::fill_n (sound.channels[0].begin() + 12000, 48, 0.9);
    writeSound (job.input, sound);
    job.missingFile = folder / "gaps.txt";
    writeBytes (job.missingFile, "0.250000\t0.251000\tthump\n");
    run();

    auto before = readSound (job.input).channels[0], after = readSound (job.output).channels[0];
    CHECK (after[12020] < 0.6);
    for (auto* samples : { &before, &after })
        samples->erase (samples->begin() + 12000, samples->begin() + 12048);
    CHECK ((before == after));
}

TEST_CASE_METHOD (BounceFixture, "A ceiling turns down a result whose true peak is above it, and no other")
{
    // At a quarter of the rate and this phase, every sample lies 3 dB under the peak between them.
    auto audio = tone (9600, 12000.0, 48000.0, 0.9, std::atan (1.0));
    for (std::size_t n = 0; n < 1000; ++n)
        for (auto* sample : { &audio[n], &audio[audio.size() - 1 - n] })
            *sample *= static_cast<float> (n) / 1000.0f;
    writeSound (job.input, soundOf ({ Signal (9600), audio },
                                    SF_FORMAT_WAV | GENERATE (as<int> {}, SF_FORMAT_FLOAT, SF_FORMAT_PCM_24)));

    job.ceilingDb = -0.5;
    CHECK (run().empty());
    CHECK (haveSameSamples (job.input, job.output));

    job.ceilingDb = -2.0;
    CHECK (holds (run(), "to meet the ceiling of -2 dBTP"));
    const auto output = readSound (job.output);
    CHECK (output.subtype() == readSound (job.input).subtype());
    CHECK (20.0 * std::log10 (std::sqrt (2.0) * peakOf (output.narrow (1))) == Approx (-2.0).margin (0.15));
}
} // namespace sincere::test
