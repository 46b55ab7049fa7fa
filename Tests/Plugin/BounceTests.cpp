#include "Bounce/Bounce.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/AudioWriter.h"
#include "Plugin/TestHost.h"
#include "State/PresetLibrary.h"
#include "Support/ScratchFolder.h"

namespace sincere::test
{
namespace
{
constexpr int bounceRateHz = 48000, bounceFrames = 20000;

/// Two tones in hiss on each side, with flattened peaks, a dropout, a click and a stretch to be marked.
Channels damagedProgramme()
{
    Channels audio;
    for (const auto side : { 1u, 2u })
    {
        auto signal =
            sumOf (tone (bounceFrames, 220.0 * side, bounceRateHz, 0.4),
                   sumOf (tone (bounceFrames, 1370.0, bounceRateHz, 0.2), seededNoise (bounceFrames, side, 0.003)));
        for (auto& sample : signal)
            sample = std::clamp (sample, -0.55f, 0.55f);
        std::fill_n (signal.begin() + 9000, 100, 0.0f);
        signal[12000 + side] = -signal[12000 + side] + 0.1f;
        std::fill_n (signal.begin() + 14400, 48, 0.3f);
        audio.push_back (signal);
    }
    return audio;
}

/// Through float files, with the command line's code.
Channels bounced (Channels audio, const Session& session)
{
    const ScratchFolder scratch;
    const BounceJob job { .input = scratch / "in.wav",
                          .output = scratch / "out.wav",
                          .settings = session.sound.settings,
                          .noiseProfile = session.sound.noiseProfile,
                          .marked = session.markedRanges };
    PendingFile input (job.input, false);
    AudioWriter writer (input, { .sampleRateHz = bounceRateHz, .channels = 2 });
    writer.write (pointersInto (audio).data(), bounceFrames);
    writer.close();
    input.commit();

    bounce (job);
    AudioReader reader (job.output);
    Channels result (reader.info().channels, Signal (reader.info().frames));
    reader.read (pointersInto (result).data(), static_cast<int> (reader.info().frames));
    return result;
}

void checkEqualsBounce (TestHost& host)
{
    host.processor.reset();
    host.blockSizes = { 512, 37, 0, 1, 8192 };
    host.position = 0;

    const auto input = damagedProgramme();
    const auto played = host.playAligned (input), expected = bounced (input, host.processor.document().session());
    for (std::size_t channel = 0; channel < expected.size(); ++channel)
    {
        CAPTURE (channel, relativeErrorDb (played[channel], expected[channel]));
        CHECK ((played[channel] == expected[channel]));
    }
    CHECK_FALSE (expected.empty());
}
} // namespace

TEST_CASE ("With each factory preset, the processor equals a bounced file bit for bit")
{
    for (const auto& factory : factoryPresets())
    {
        CAPTURE (factory.preset.name);
        TestHost host (factory.preset.settings, { bounceRateHz, 2, 2 });
        checkEqualsBounce (host);
    }
}

TEST_CASE ("With learnt noise, a mark and every repair, the processor equals a bounced file in each window")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    auto settings = bandSettings (100.0, 9000.0, window);
    settings.repairClips = settings.repairDropouts = settings.repairClicks = true;

    TestHost host (settings, { bounceRateHz, 2, 2 });
    host.processor.startLearning();
    host.playAligned ({ seededNoise (8000, 3, 0.003), seededNoise (8000, 4, 0.003) });
    REQUIRE (host.processor.stopLearning());
    host.processor.document().mark ({ 0.3, 0.301 });
    checkEqualsBounce (host);
}
} // namespace sincere::test
