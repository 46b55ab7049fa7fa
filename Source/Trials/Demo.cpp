#include "Trials/Demo.h"

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/RealFft.h"
#include "Engine/Timing.h"
#include "Files/FileError.h"
#include "Trials/Trial.h"

#include <bit>
#include <cmath>
#include <cstdio>

namespace sincere::trials
{
namespace
{
constexpr Window demoWindow = Window::whole;

/// The brick wall that the filter stands for, by one long transform.
Recording idealLowPass (Recording recording, double cutoffHz)
{
    const RealFft<double> fft (static_cast<int> (std::bit_ceil (2U * recording.frames())));
    Buffer<std::complex<double>> spectrum (fft.bins());
    for (auto& channel : recording.channels)
    {
        Buffer<double> samples (fft.size());
        std::copy (channel.begin(), channel.end(), samples.begin());
        fft.forward (samples.data(), spectrum.data());
        std::fill (spectrum.begin() + std::lround (cutoffHz / recording.sampleRateHz * fft.size()), spectrum.end(),
                   0.0);
        fft.inverse (spectrum.data(), samples.data());
        for (std::size_t n = 0; n < channel.size(); ++n)
            channel[n] = static_cast<float> (samples[n] / fft.size());
    }
    return recording;
}

void printStep (const char* job, double beforeDb, double afterDb, const Bounced& bounced)
{
    std::printf ("%-46s", job);
    for (const auto db : { beforeDb, afterDb })
        std::isnan (db) ? std::printf ("%11s", "-") : std::printf ("%8.1f dB", 0.0 - db);
    std::printf ("%9.0fx\n", 1.0 / bounced.cpuSecondsPerSecond);
    std::fflush (stdout);
}

/// Errors are measured inside the ends, where the filter rings into what the file does not hold.
void demonstrateBandJobs (const Recording& clean, const std::filesystem::path& folder)
{
    const auto cutoffHz = std::min (3000.0, clean.sampleRateHz / 8.0);
    const auto margin = std::min (clean.frames() / 4, Timing (demoWindow, clean.sampleRateHz).bandHalfTaps);
    const SampleRange inner { margin, clean.frames() - margin };
    const auto none = std::nan ("");

    const auto ideal = idealLowPass (clean, cutoffHz);
    const auto filter =
        bounceThroughFiles (clean, { .bandwidthHz = 2.0 * cutoffHz, .window = demoWindow }, folder / "filter");
    printStep ("filter: low-pass, against an ideal brick wall", snrDb (ideal, clean, inner),
               snrDb (ideal, filter.output, inner), filter);

    const auto& filtered = filter.output;
    const auto widthHz = 2.1 * cutoffHz;
    Settings thinning { .prior = Prior::flat, .window = demoWindow, .keepPercent = 50.0 };
    const auto holed = bounceThroughFiles (filtered, thinning, folder / "discard");
    thinning.mode = Mode::reconstruct;
    thinning.bandwidthHz = widthHz;
    const auto rebuilt = bounceThroughFiles (filtered, thinning, folder / "reconstruct");
    printStep ("reconstruct: from half of the filtered samples", snrDb (filtered, holed.output, inner),
               snrDb (filtered, rebuilt.output, inner), rebuilt);

    Settings radio {
        .mode = Mode::modulate, .carrierHz = clean.sampleRateHz / 4.0, .bandwidthHz = widthHz, .window = demoWindow
    };
    const auto sent = bounceThroughFiles (filtered, radio, folder / "modulate");
    printStep ("modulate: stereo AM", none, none, sent);
    radio.mode = Mode::demodulate;
    const auto heard = bounceThroughFiles (sent.output, radio, folder / "demodulate");
    printStep ("demodulate: against what was sent", none, snrDb (filtered, heard.output, inner), heard);
}

void demonstrateRestoration (const Recording& clean, const std::filesystem::path& folder)
{
    const auto restore = [&] (const char* job, const char* stem, const Recording& damaged, Settings settings)
    {
        settings.window = demoWindow;
        const auto bounced = bounceThroughFiles (damaged, settings, folder / stem);
        printStep (job, snrDb (clean, damaged, clean.whole()), snrDb (clean, bounced.output, clean.whole()), bounced);
    };

    // `auto` would also take a recording's own noise, such as the hum under the guitar, which would count as error.
    const auto hissRms = 0.1 * clean.rms();
    restore ("denoise: hiss of a given level", "denoise", withNoise (clean, hissRms, 1),
             { .noise = NoiseSource::level, .noiseLevelDb = dbFromAmplitude (hissRms) });
    restore ("clips: found blind and repaired", "clips", clipped (clean, 15.0), { .repairClips = true });
    restore ("dropouts: 20 ms, found blind and repaired", "dropouts", punctured (clean, 20.0, 1).damaged,
             { .repairDropouts = true });
    restore ("clicks: found blind and repaired", "clicks", withClicks (clean, 1), { .repairClicks = true });
}
} // namespace

void runDemo (const std::filesystem::path& recording, const std::filesystem::path& folder)
{
    auto clean = loadRecording (recording);
    clean.channels.resize (std::min<std::size_t> (clean.channels.size(), 2));
    checkFitForTrials (clean, recording);
    std::filesystem::create_directories (folder);
    const auto name = pathText (recording.filename());
    if (std::filesystem::equivalent (std::filesystem::canonical (recording).parent_path(), folder)
        && (name.ends_with ("-before.wav") || name.ends_with ("-after.wav")))
        throw FileError (recording, "the demo's results could replace it; move it out of their folder");

    std::printf ("\n%s: %.1f s at %g Hz. Error is relative to the signal, and speed to real time on one core.\n\n",
                 pathText (recording).c_str(), clean.frames() / clean.sampleRateHz, clean.sampleRateHz);
    std::printf ("%-46s%11s%11s%10s\n", "", "error in", "error out", "speed");
    demonstrateBandJobs (clean, folder);
    demonstrateRestoration (clean, folder);
    std::printf ("\nEach job's audio, before and after, is in %s\n",
                 pathText (std::filesystem::absolute (folder)).c_str());
}
} // namespace sincere::trials
