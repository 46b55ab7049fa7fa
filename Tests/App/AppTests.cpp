#include "App/Audio/PeakGuard.h"
#include "App/Audio/Recorder.h"
#include "Bounce/Findings.h"
#include "Engine/Render.h"
#include "Files/Audio/AudioReader.h"
#include "Files/FileError.h"
#include "Support/AllocationCounter.h"
#include "Support/Catch.h"
#include "Support/ScratchFolder.h"

namespace sincere::test
{
namespace
{
void record (const std::filesystem::path& path, Channels stereo, int sampleRateHz = 48000)
{
    Recorder recorder;
    recorder.start (path, sampleRateHz);
    const auto pointers = pointersInto (stereo);
    const AllocationCounter counter;
    recorder.push (pointers.data(), static_cast<int> (stereo[0].size()));
    const auto allocations = counter.count();
    CHECK (allocations == 0);
    CHECK (recorder.stop() == "Recorded " + pathText (path) + ".");
}

Channels samplesOf (const std::filesystem::path& path)
{
    AudioReader reader (path);
    Channels audio (reader.info().channels, Signal (reader.info().frames));
    reader.read (pointersInto (audio).data(), static_cast<int> (reader.info().frames));
    return audio;
}
} // namespace

TEST_CASE ("A time is rounded to as many decimals as the ruler needs")
{
    CHECK (clockText (187.0, 0) == "3:07");
    CHECK (clockText (0.00005, 5) == "0:00.00005");
    CHECK (clockText (3599.996, 2) == "1:00:00.00");
    CHECK (clockText (3723.125) == "1:02:03.125");
}

TEST_CASE ("The peak guard is an exact delay up to full scale")
{
    auto input = seededNoise (5000);
    input[1000] = -1.0f;
    Channels audio { input, input };
    PeakGuard guard (44100.0);
    guard.process (pointersInto (audio).data(), 5000);
    CHECK (std::equal (audio[1].begin() + guard.latencySamples(), audio[1].end(), input.begin()));
}

TEST_CASE ("The peak guard lets nothing past full scale, keeps the waveform's shape and recovers")
{
    constexpr int second = 8000;
    const auto loud = tone (second, 100.0, second, 2.0);
    PeakGuard guard (second);
    Channels audio { loud, loud };
    guard.process (pointersInto (audio).data(), second);
    CHECK (peakOf (audio[0]) <= 1.0);
    CHECK (relativeErrorDb (
               std::span (audio[0]).last (4000),
               std::span<const float> (tone (second - guard.latencySamples(), 100.0, second, 1.0)).last (4000))
           < -100.0);

    audio = { seededNoise (20 * second, 1, 0.4), seededNoise (20 * second, 2, 0.4) };
    audio[0][100] = 1000.0f;
    audio[1][200] = std::numeric_limits<float>::quiet_NaN();
    guard.process (pointersInto (audio).data(), 20 * second);
    CHECK (std::isfinite (rmsOf (audio[1])));
    CHECK (std::max (peakOf (audio[0]), peakOf (audio[1])) <= 1.0);

    audio.assign (2, Signal (10 * second));
    guard.process (pointersInto (audio).data(), 10 * second);
    CHECK (guard.gain() == 1.0f);
}

TEST_CASE ("A recording is exact, keeps peaks above full scale and never replaces a file")
{
    const ScratchFolder scratch;
    const Channels audio { seededNoise (10000, 1, 1.0), seededNoise (10000, 2, 1.0) };
    record (scratch / "take.wav", audio);

    Recorder recorder;
    CHECK_THROWS_AS (recorder.start (scratch / "take.wav", 48000), FileError);
    CHECK_FALSE (recorder.isRecording());
    CHECK ((samplesOf (scratch / "take.wav") == audio));
}

#ifndef _WIN32
TEST_CASE ("What a crash would leave of a recording has its name and can be read")
{
    const ScratchFolder scratch;
    Channels audio { seededNoise (48000, 1), seededNoise (48000, 2) };
    Recorder recorder;
    recorder.start (scratch / "take.wav", 48000);
    recorder.push (pointersInto (audio).data(), 48000);
    for (int waits = 0; recorder.seconds() < 1.0 && waits < 2000; ++waits)
        std::this_thread::sleep_for (std::chrono::milliseconds (5));

    std::filesystem::copy_file (scratch / "take.wav", scratch / "left.wav");
    const auto left = samplesOf (scratch / "left.wav")[1];
    CHECK (left.size() > 36000);
    CHECK (std::equal (left.begin(), left.end(), audio[1].begin()));
}
#endif
} // namespace sincere::test
