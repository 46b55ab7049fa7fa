#include "Files/TestFiles.h"
#include "Quality/Damages.h"

#include <iostream>

namespace sincere::test
{
namespace
{
const Path samplesFolder = "/usr/share/sonic-pi/samples", speechFolder = "/usr/share/sounds/alsa";

bool hasRecordings()
{
    const auto isInstalled = std::filesystem::exists (samplesFolder) && std::filesystem::exists (speechFolder);
    if (! isInstalled)
        std::cout << "Skipped: this test needs the packages sonic-pi-samples and alsa-utils\n";
    return isInstalled;
}

struct Recording
{
    Signal audio;
    double rateHz = 0.0;
};

Recording recordingOf (std::initializer_list<Path> parts, int length)
{
    Recording recording;
    for (const auto& part : parts)
    {
        const auto sound = readSound (part);
        std::ranges::copy (sound.narrow (0), std::back_inserter (recording.audio));
        recording.rateHz = sound.rateHz;
    }
    REQUIRE (std::ssize (recording.audio) >= length);
    recording.audio.resize (length);
    return recording;
}

Recording speech (int length)
{
    return recordingOf ({ speechFolder / "Front_Left.wav", speechFolder / "Rear_Center.wav",
                          speechFolder / "Side_Right.wav", speechFolder / "Front_Right.wav" },
                        length);
}

std::vector<Recording> speechAndMusic (int length)
{
    return { speech (length), recordingOf ({ samplesFolder / "guit_em9.flac" }, length),
             recordingOf ({ samplesFolder / "loop_tabla.flac" }, length) };
}

/// The mean gain in SNR, in each window, is at most half a decibel short of what has been reached.
void checkGains (const std::vector<Recording>& recordings, const std::function<Damaged (const Recording&)>& damage,
                 std::array<double, windowsAndWhole.size()> reachedDb)
{
    for (const auto window : windowsAndWhole)
    {
        double meanDb = 0.0;
        for (const auto& recording : recordings)
        {
            const auto damaged = damage (recording);
            const auto gainDb =
                snrGainDb (recording.audio, damaged.audio, remedied (damaged, window, recording.rateHz).output[0]);
            CAPTURE (window, &recording - recordings.data());
            CHECK (gainDb > 0.0);
            meanDb += gainDb / static_cast<double> (recordings.size());
        }
        CAPTURE (window);
        CHECK (meanDb > reachedDb[static_cast<std::size_t> (window)] - 0.5);
    }
}

Signal recordedHiss (const Recording& under)
{
    return recordingOf ({ samplesFolder / "vinyl_hiss.flac" }, static_cast<int> (under.audio.size())).audio;
}

Signal whiteHiss (const Recording& under)
{
    return seededNoise (static_cast<int> (under.audio.size()));
}

Signal mainsBuzz (const Recording& under)
{
    Signal buzz (under.audio.size());
    for (int harmonic = 1; harmonic < 12; ++harmonic)
        buzz = sumOf (buzz,
                      tone (static_cast<int> (buzz.size()), 50.04 * harmonic, under.rateHz, 1.0 / harmonic, harmonic));
    return buzz;
}
} // namespace

TEST_CASE ("Repairs of real recordings keep their quality", "[data]")
{
    if (! hasRecordings())
        return;

    const auto recordings = speechAndMusic (66000);
    SECTION ("clipping")
    {
        checkGains (recordings, [] (const auto& clean) { return clippedBy (clean.audio, 0.05); },
                    { 10.8, 13.8, 15.0, 15.0 });
    }
    SECTION ("clipping under hiss")
    {
        const auto underHiss = [] (const Recording& clean)
        {
            const auto damaged = clippedBy (clean.audio, 0.1);
            return withNoiseAt (damaged.audio, whiteHiss (clean), 30.0, damaged.remedy);
        };
        checkGains (recordings, underHiss, { 5.2, 9.7, 10.4, 10.4 });
    }
    SECTION ("dropouts")
    {
        checkGains (recordings, [] (const auto& clean) { return withDropouts (clean.audio, 64, 0, 1); },
                    { 22.3, 23.0, 23.0, 23.0 });
    }
    SECTION ("dropouts with soft edges")
    {
        checkGains (recordings, [] (const auto& clean) { return withDropouts (clean.audio, 64, 1, 1); },
                    { 15.8, 22.7, 22.6, 22.6 });
    }
    SECTION ("clicks")
    {
        checkGains (recordings, [] (const auto& clean) { return withClicks (clean.audio, 1); },
                    { 36.7, 40.4, 40.4, 40.4 });
    }
    SECTION ("lost samples")
    {
        checkGains (recordings, [] (const auto& clean) { return withLostSamples (clean.audio, 1); },
                    { 34.4, 39.7, 42.2, 41.8 });
    }
}

TEST_CASE ("Dropouts in real recordings are found under hiss, and nothing else is", "[data]")
{
    if (! hasRecordings())
        return;

    for (const auto& clean : speechAndMusic (120000))
    {
        const auto repaired = [&] (const Signal& audio)
        {
            return remedied (withNoiseAt (audio, whiteHiss (clean), 60.0, { .repairDropouts = true }), Window::mix,
                             clean.rateHz);
        };
        const auto holed = withDropouts (clean.audio, 240, 0, 1).audio;
        CHECK (repaired (clean.audio).events.empty());
        CHECK (snrGainDb (clean.audio, holed, repaired (holed).output[0]) > 17.4);
    }
}

TEST_CASE ("Denoising of real recordings keeps its quality", "[data]")
{
    if (! hasRecordings())
        return;

    constexpr int length = 250000;
    const auto adding = [] (Signal (*noiseFor) (const Recording&), const Settings& remedy)
    { return [=] (const Recording& clean) { return withNoiseAt (clean.audio, noiseFor (clean), 10.0, remedy); }; };
    SECTION ("a known level")
    {
        checkGains (speechAndMusic (length), adding (whiteHiss, { .noise = NoiseSource::level }),
                    { 11.7, 12.8, 13.0, 13.0 });
    }
    SECTION ("auto")
    {
        checkGains (speechAndMusic (length), adding (whiteHiss, { .noise = NoiseSource::automatic }),
                    { 10.5, 11.2, 12.6, 12.5 });
    }
    SECTION ("auto on a record's noise")
    {
        checkGains ({ speech (length) }, adding (recordedHiss, { .noise = NoiseSource::automatic }),
                    { 3.4, 3.4, 4.9, 3.4 });
    }
    SECTION ("voice")
    {
        checkGains ({ speech (length) }, adding (recordedHiss, { .noise = NoiseSource::voice }),
                    { 6.6, 13.4, 13.4, 13.4 });
    }
    SECTION ("hum")
    {
        checkGains (speechAndMusic (length), adding (mainsBuzz, { .hum = Hum::automatic }), { 6.6, 7.2, 29.9, 36.0 });
    }
}
} // namespace sincere::test
