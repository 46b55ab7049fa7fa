#include "Bounce/BounceFixture.h"

namespace sincere::test
{
namespace
{
constexpr int unmeasuredLoudness = 0x7fff;

/// Version 2. The loudness, its range, the true peak and the momentary maximum; the short-term one is unmeasured.
std::string bextBody (std::array<int, 4> loudness, const std::string& history)
{
    auto body = std::string (346, '\0') + field (2, 2) + std::string (64, '\0');
    for (const auto value : loudness)
        body += field (value, 2);
    return body + field (unmeasuredLoudness, 2) + std::string (180, '\0') + history;
}

std::string cartChunk (int levelReference, int segueFrame)
{
    return riffChunk ("cart", "0101" + std::string (676, 't') + field (levelReference, 4) + field (0, 4) + field (77, 4)
                                  + std::string (48, '\0') + "SEG1" + field (segueFrame, 4) + std::string (1300, '\0'));
}

std::string syncPoint (std::uint64_t frame, int frames)
{
    return "<SYNC_POINT><SYNC_POINT_LOW> " + std::to_string (frame & 0xffffffff) + "</SYNC_POINT_LOW><SYNC_POINT_HIGH>"
           + std::to_string (frame >> 32) + "</SYNC_POINT_HIGH><SYNC_POINT_EVENT_DURATION>" + std::to_string (frames)
           + "</SYNC_POINT_EVENT_DURATION></SYNC_POINT>";
}

std::string id3Frame (const std::string& id, const std::string& body)
{
    return id + field (0, 3) + field (body.size(), 1) + field (0, 2) + body;
}

/// A 24-bit recording with all that can go out of date.
struct MeasuredTake : BounceFixture
{
    const std::string history = "A=PCM,F=48000,W=24,M=mono,T=Recorder\r\n";
    const std::array<int, 4> loudness { -2300, 700, -500, -1800 };
    std::string notes, written;

    void bounceIt()
    {
        using namespace std::string_literals;
        const auto ixml = "<BWFXML><AUDIO_BIT_DEPTH>24</AUDIO_BIT_DEPTH><SYNC_POINT_LIST>" + syncPoint (100, 0)
                          + syncPoint (4000000000, 30) + "</SYNC_POINT_LIST><LOUDNESS><LOUDNESS_VALUE>-23.0"
                          + "</LOUDNESS_VALUE></LOUDNESS><TRACK_LIST></TRACK_LIST><SCENE>4</SCENE></BWFXML>";
        const auto frames = id3Frame ("TXXX", "\0replaygain_track_gain\0-3 dB"s) + id3Frame ("TIT2", "\0Side A"s);
        writeBytes (
            job.input,
            riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 24))
                                   + riffChunk ("bext", bextBody (loudness, history)) + cartChunk (0x800000, 2400)
                                   + riffChunk ("auxi", std::string (164, '\1')) + riffChunk ("iXML", ixml)
                                   + riffChunk ("axml", R"(<audioTrackUID sampleRate="48000" bitDepth="24"/>)")
                                   + riffChunk ("data", pcmBytes (4800, 3))
                                   + riffChunk ("id3 ", "ID3\3" + field (0, 5) + field (frames.size(), 1) + frames)));
        notes = run();
        written = contentsOf (job.output);
        UNSCOPED_INFO (notes);
    }

    void checkDropped (const std::string& content, const std::string& name) const
    {
        CAPTURE (name, notes);
        CHECK (! holds (written, content));
        CHECK (holds (notes, name));
    }
};
} // namespace

TEST_CASE_METHOD (MeasuredTake, "Measurements of audio that is unchanged are kept")
{
    bounceIt();
    CHECK (notes.empty());
    CHECK ((written == contentsOf (job.input)));
}

TEST_CASE_METHOD (MeasuredTake, "Timers, sync points and stated formats follow a new rate and bit depth")
{
    job.rateHz = 96000;
    job.format = SampleFormat::pcm16;
    bounceIt();
    CHECK (holds (written, cartChunk (0x8000, 4800)));
    CHECK (holds (written, syncPoint (200, 0) + syncPoint (8000000000, 60)));
    CHECK (holds (written, "<AUDIO_BIT_DEPTH>16<"));
    CHECK (holds (written, R"(sampleRate="96000" bitDepth="16")"));
    CHECK (holds (written, bextBody (loudness, history + "A=PCM,F=96000,W=16")));
    checkDropped ("auxi", "auxi");
}

TEST_CASE_METHOD (MeasuredTake, "A gain moves the loudness in bext, and other loudness is dropped and named")
{
    job.settings.gainDb = -6.5;
    bounceIt();
    CHECK (holds (written, riffChunk ("bext", bextBody ({ -2950, 700, -1150, -2450 }, history))));
    checkDropped ("LOUDNESS", "loudness in iXML");
    checkDropped ("replaygain", "loudness tags");
    CHECK (holds (written, "</SYNC_POINT_LIST><TRACK_LIST></TRACK_LIST><SCENE>4</SCENE></BWFXML>"));
    CHECK (holds (written, "Side A"));

    job.output.replace_extension ("flac");
    bounceIt();
    checkDropped ("REPLAYGAIN", "loudness tags");
}

TEST_CASE_METHOD (MeasuredTake, "Metadata follows what is done to a result that turns out too loud")
{
    job.settings.gainDb = 24.0;
    bounceIt();
    CHECK (holds (written, "<AUDIO_BIT_DEPTH>32<"));
    CHECK (holds (written, cartChunk (0, 2400)));
    CHECK (holds (notes, "level reference"));

    job.format = SampleFormat::pcm24;
    bounceIt();
    const auto gain = static_cast<int> (std::lround (-2000.0 * std::log10 (peakOf (readSound (job.input).narrow (0)))));
    CHECK (holds (written, bextBody ({ -2300 + gain, 700, -500 + gain, -1800 + gain }, history)));
}

TEST_CASE_METHOD (MeasuredTake, "Any other processing leaves the loudness unmeasured")
{
    const auto example = GENERATE (range (0, 4));
    CAPTURE (example);
    if (example == 0)
        job.settings.bandwidthHz = 2000.0;
    else if (example == 1)
        job.marked = { { 0.05, 0.051 } };
    else if (example == 2)
        job.rateHz = 8000;
    else
        job.settings = { .mode = Mode::demodulate, .carrierHz = 12000.0, .bandwidthHz = 8000.0 };
    bounceIt();

    constexpr auto none = unmeasuredLoudness;
    CHECK (holds (written, bextBody ({ none, none, none, none }, history)));
    CHECK (holds (notes, "loudness in bext"));
    CHECK (holds (written, "TRACK_LIST") == (example != 3));
}

TEST_CASE_METHOD (BounceFixture, "Peak chunks and checksums are dropped and named")
{
    const std::string id = GENERATE ("PEAK", "levl", "MD5 ");
    writeBytes (job.input,
                riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 16))
                                       + riffChunk (id, "of the old audio") + riffChunk ("data", pcmBytes (100, 2))));
    job.settings.gainDb = -1.0;
    CHECK (holds (run(), id.substr (0, 3)));
    CHECK (! holds (contentsOf (job.output), "of the old audio"));
}
} // namespace sincere::test
