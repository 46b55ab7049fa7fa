#include "App/Audio/FilePlayer.h"
#include "App/Audio/PeakGuard.h"
#include "App/Audio/Recorder.h"
#include "App/BounceTask.h"
#include "Engine/Render.h"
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

Channels contentsOf (const std::filesystem::path& path)
{
    AudioReader reader (path);
    Channels audio (reader.info().channels, Signal (reader.info().frames));
    reader.read (pointersInto (audio).data(), static_cast<int> (reader.info().frames));
    return audio;
}

/// The left channel from its first sound, less the blocks for which the player's thread was not ready.
/// It must have no silent block of its own.
Signal listenTo (FilePlayer& player, std::size_t length)
{
    Signal heard;
    for (int waits = 0; heard.size() < length && waits < 20000;)
    {
        Channels block (2, Signal (64));
        player.render (pointersInto (block).data(), 64);
        if (peakOf (block[0]) == 0.0)
        {
            juce::Thread::sleep (1);
            ++waits;
            continue;
        }
        std::copy_if (block[0].begin(), block[0].end(), std::back_inserter (heard),
                      [&] (float sample) { return sample != 0.0f || ! heard.empty(); });
    }
    REQUIRE (heard.size() >= length);
    heard.resize (length);
    return heard;
}

BounceTask::Outcome outcomeOf (const BounceTask& task)
{
    while (! task.outcome())
        juce::Thread::sleep (5);
    return task.outcome().value_or (BounceTask::Outcome());
}
} // namespace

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
    CHECK ((contentsOf (scratch / "take.wav") == audio));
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
        juce::Thread::sleep (5);

    std::filesystem::copy_file (scratch / "take.wav", scratch / "left.wav");
    const auto left = contentsOf (scratch / "left.wav")[1];
    CHECK (left.size() > 36000);
    CHECK (std::equal (left.begin(), left.end(), audio[1].begin()));
}
#endif

TEST_CASE ("The player runs a recording through the processor")
{
    const juce::ScopedJuceInitialiser_GUI library;
    const ScratchFolder scratch;
    Processor processor;
    const auto noise = seededNoise (3000);

    SECTION ("and loops without a gap from where it was placed")
    {
        record (scratch / "noise.wav", { noise, noise });
        FilePlayer player (processor, scratch / "noise.wav");
        player.setLooping (true);
        player.seek (1000.0 / 48000.0);
        player.setPlaying (true);
        player.start (48000.0, 64);

        Signal expected (noise.begin() + 1000, noise.end());
        for (int pass = 0; pass < 2; ++pass)
            expected.insert (expected.end(), noise.begin(), noise.end());
        CHECK ((listenTo (player, expected.size()) == expected));
    }

    SECTION ("and stops and rewinds at the end")
    {
        record (scratch / "noise.wav", { noise, noise });
        FilePlayer player (processor, scratch / "noise.wav");
        player.setPlaying (true);
        player.start (48000.0, 64);
        CHECK ((listenTo (player, noise.size()) == noise));
        CHECK_FALSE (player.isPlaying());
        CHECK (player.positionSeconds() == 0.0);
    }

    SECTION ("at the file's own rate, where its marked ranges lie, and at the right pitch")
    {
        auto damaged = tone (16000, 500.0, 16000.0);
        std::fill_n (damaged.begin() + 4000, 32, 0.9f);
        record (scratch / "tone.wav", { damaged, damaged }, 16000);
        processor.document().mark ({ 0.25, 0.252 });
        FilePlayer player (processor, scratch / "tone.wav");
        player.setPlaying (true);
        player.start (48000.0, 64);

        const auto heard = listenTo (player, 36000);
        const auto steady = std::span (heard).subspan (9000);
        CHECK (processor.getSampleRate() == 16000.0);
        CHECK (peakOf (steady) == Approx (0.5).margin (0.01));
        CHECK (relativeErrorDb (steady.last (steady.size() - 96), steady.first (steady.size() - 96)) < -40.0);
    }
}

TEST_CASE ("Learn, stopped by ear before the voice, has none of the voice that the player has read ahead")
{
    const juce::ScopedJuceInitialiser_GUI library;
    const ScratchFolder scratch;
    constexpr int rateHz = 16000, pauseSamples = 8000, marginSamples = 640;
    auto take = seededNoise (3 * rateHz, 1, 0.3);
    std::copy_n (seededNoise (pauseSamples, 2, 0.001).begin(), pauseSamples, take.begin());
    record (scratch / "take.wav", { take, take }, rateHz);

    Processor processor;
    processor.parameters().set ({ .window = GENERATE (Window::live, Window::master) });
    processor.startLearning();
    FilePlayer player (processor, scratch / "take.wav");
    player.setPlaying (true);
    player.start (rateHz, 64);
    listenTo (player, pauseSamples - marginSamples);

    // Time to read as far ahead as it may.
    juce::Thread::sleep (50);
    REQUIRE (processor.stopLearning());
    CHECK (std::ranges::max (processor.document().sound().noiseProfile.at (0).powerPerHz)
           < 10.0 * 0.001 * 0.001 / (rateHz / 2.0));
}

TEST_CASE ("The app's bounce has the session's sound in the whole window, and loses nothing when it fails")
{
    const ScratchFolder scratch;
    const Channels audio { seededNoise (20000, 1), seededNoise (20000, 2) };
    record (scratch / "in.wav", audio);
    const Session session { { .settings = { .bandwidthHz = 4000.0, .window = Window::live, .bypass = true } } };

    const BounceTask task (session, scratch / "in.wav", scratch / "out.wav", false);
    CHECK_FALSE (outcomeOf (task).failed);
    CHECK (task.progress() > 0.9);
    CHECK ((contentsOf (scratch / "out.wav")
            == render (audio, { .bandwidthHz = 4000.0, .window = Window::whole }).output));

    CHECK (outcomeOf (BounceTask (session, scratch / "in.wav", scratch / "in.wav", true)).failed);
    CHECK ((contentsOf (scratch / "in.wav") == audio));
}

TEST_CASE ("A cancelled bounce leaves no file")
{
    const ScratchFolder scratch;
    record (scratch / "in.wav", Channels (2, seededNoise (1000000)));
    const Session slow { { .settings = { .repairClips = true, .clipLevelDb = -20.0 } } };
    BounceTask task (slow, scratch / "in.wav", scratch / "out.wav", false);
    task.cancel();
    CHECK (outcomeOf (task).message.find ("cancelled") != std::string::npos);
    CHECK (std::distance (std::filesystem::directory_iterator (scratch / "."), {}) == 1);
}
} // namespace sincere::test
