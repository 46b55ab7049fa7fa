#include "Files/BounceFixture.h"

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

TEST_CASE_METHOD (BounceFixture, "A batch is turned down by one gain")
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

    for (const auto& outcome : bounceAll (jobs, 2))
        CHECK (outcome.result.gainDb == Approx (-5.98).margin (0.01));
    for (const auto& done : jobs)
        CHECK (levelChangeDb (done.input, done.output) == Approx (6.02).margin (0.01));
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
} // namespace sincere::test
