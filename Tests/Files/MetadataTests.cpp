#include "Bounce/BounceFixture.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Containers/Positions.h"

namespace sincere::test
{
namespace
{
std::string bextChunk (std::uint64_t timeReference)
{
    return riffChunk ("bext", "Scene 4" + std::string (331, '\0') + field (timeReference, 8) + std::string (256, '\0'));
}

std::string cueChunk (int frame)
{
    return riffChunk ("cue ",
                      field (1, 4) + field (7, 4) + field (frame, 4) + "data" + field (0, 8) + field (frame, 4));
}

std::string ixmlChunk (int rateHz, std::uint64_t timeReference)
{
    return riffChunk (
        "iXML", "<BWFXML><FILE_SAMPLE_RATE>" + std::to_string (rateHz) + "</FILE_SAMPLE_RATE><BWF_TIME_REFERENCE_LOW>"
                    + std::to_string (timeReference & 0xffffffff) + "</BWF_TIME_REFERENCE_LOW><BWF_TIME_REFERENCE_HIGH>"
                    + std::to_string (timeReference >> 32) + "</BWF_TIME_REFERENCE_HIGH></BWFXML>");
}

constexpr std::uint64_t lateEvening = 4000000000;
constexpr std::uint32_t unusualMask = 0x10b;

/// As libsndfile finds it.
std::optional<std::uint64_t> timecodeOf (const Path& path)
{
    SF_INFO info {};
    SF_BROADCAST_INFO bext {};
    auto* file = sf_open (path.string().c_str(), SFM_READ, &info);
    const auto found = sf_command (file, SFC_GET_BROADCAST_INFO, &bext, sizeof (bext)) == SF_TRUE;
    sf_close (file);
    return found ? std::optional (std::uint64_t { bext.time_reference_high } << 32 | bext.time_reference_low)
                 : std::nullopt;
}

/// Four channels of 24 bits.
std::string broadcastWav()
{
    const std::string guid ("\x01\x00\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71", 16);
    const auto format = pcmFormatBody (4, 24, 0xfffe) + field (22, 2) + field (24, 2) + field (unusualMask, 4) + guid;
    return riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", format) + bextChunk (lateEvening)
                                  + riffChunk ("Big!", std::string (70001, 'x'))
                                  + riffChunk ("data", pcmBytes (4 * 4801, 3)) + ixmlChunk (48000, lateEvening)
                                  + cueChunk (2400)
                                  + riffChunk ("LIST", "adtl" + riffChunk ("labl", field (7, 4) + "slate" + '\0'))
                                  + riffChunk ("LIST", "INFO" + riffChunk ("INAM", std::string ("Take 12") + '\0')
                                                           + riffChunk ("IPRD", std::string ("Reel 3") + '\0'))
                                  + riffChunk ("Xyzw", "odd"));
}
} // namespace

TEST_CASE_METHOD (BounceFixture, "A broadcast WAV comes back byte for byte")
{
    writeBytes (job.input, broadcastWav());
    CHECK (run().empty());
    CHECK ((contentsOf (job.output) == broadcastWav()));
}

TEST_CASE_METHOD (BounceFixture, "A long header does not hide the audio")
{
    const auto large = riffChunk ("Big!", std::string (70000, 'x'));
    const auto bytes = riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 16)) + large + cueChunk (5)
                                              + large + ixmlChunk (48000, 0) + riffChunk ("data", pcmBytes (100, 2)));
    writeBytes (job.input, bytes);
    run();
    CHECK ((contentsOf (job.output) == bytes));
}

TEST_CASE_METHOD (BounceFixture, "W64 holds all that a broadcast WAV does")
{
    writeBytes (job.input, broadcastWav());
    job.output = folder / "between.w64";
    CHECK (run().empty());
    CHECK (haveSameSamples (job.output, job.input));

    job.input = std::exchange (job.output, folder / "out.wav");
    CHECK (run().empty());
    CHECK (haveSameSamples (job.output, job.input));
    CHECK (AudioReader (job.output).info().metadata.speakers.mask == unusualMask);
    for (const auto& part : { bextChunk (lateEvening).substr (8), cueChunk (2400).substr (8), std::string ("slate"),
                              std::string ("Xyzw") })
        CHECK (holds (contentsOf (job.output), part));
}

TEST_CASE_METHOD (BounceFixture, "Timecode and cues follow a change of sample rate")
{
    writeBytes (job.input, broadcastWav());
    job.rateHz = 96000;
    CHECK (run().empty());

    const auto written = contentsOf (job.output);
    CHECK (holds (written, bextChunk (2 * lateEvening)));
    CHECK (holds (written, ixmlChunk (96000, 2 * lateEvening)));
    CHECK (holds (written, cueChunk (4800)));
}

TEST_CASE_METHOD (BounceFixture, "Another container keeps the tags and the mask, and says what it lost")
{
    writeBytes (job.input, broadcastWav());
    const std::string extension = GENERATE ("aiff", "caf", "flac");
    CAPTURE (extension);
    job.output.replace_extension (extension);
    const auto notes = run();
    CHECK (holds (notes, "'Xyzw'"));
    CHECK (holds (notes, "'iXML'"));
    CHECK (holds (notes, "bext"));
    CHECK (holds (notes, "cues") == (extension != "aiff"));

    std::string title;
    readSound (job.output, &title);
    CHECK (title == "Take 12");

    job.input = std::exchange (job.output, folder / "back.wav");
    run();
    const auto metadata = AudioReader (job.output).info().metadata;
    CHECK (metadata.speakers.mask == unusualMask);
    CHECK (holds (contentsOf (job.output), "Reel 3"));
    CHECK (timecodeOf (job.output) == lateEvening);

    const auto cues = cuesIn (metadata.survey);
    REQUIRE (cues.size() == (extension == "aiff" ? 1 : 0));
    for (const auto& cue : cues)
        CHECK (std::pair (cue.frame, cue.name) == std::pair<std::uint64_t, std::string> (2400, "slate"));
}

TEST_CASE_METHOD (BounceFixture, "A region that becomes an AIFF marker is said to have lost its length")
{
    const auto region = riffChunk ("ltxt", field (7, 4) + field (1200, 4) + "rgn " + field (0, 8));
    writeBytes (job.input, riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 16))
                                                  + riffChunk ("data", pcmBytes (4800, 2)) + cueChunk (2400)
                                                  + riffChunk ("LIST", "adtl" + region)));
    job.output.replace_extension ("aiff");
    CHECK (holds (run(), "lengths"));
}

TEST_CASE_METHOD (BounceFixture, "The timecode comes back to a WAV at the rate that it then has")
{
    writeBytes (job.input, broadcastWav());
    job.output.replace_extension (GENERATE (as<std::string> {}, "aiff", "caf", "flac"));
    job.rateHz = 24000;
    run();
    job.input = std::exchange (job.output, folder / "back.wav");
    job.rateHz = 96000;
    run();
    CHECK (timecodeOf (job.output) == 2 * lateEvening);
    CHECK (! holds (contentsOf (job.output), "TIME_REFERENCE"));
}

TEST_CASE_METHOD (BounceFixture, "The text of an ID3 tag reaches FLAC, and survives a trip through WAV and AIFF")
{
    using namespace std::string_literals;
    const auto frame = [] (const std::string& id, const std::string& body)
    { return id + field (0, 3) + field (body.size(), 1) + field (0, 2) + body; };
    const auto frames =
        frame ("TIT2", "\1\xff\xfe\x2f\x04"s) + frame ("TCOM", "\0Faur\xe9"s) + frame ("TXXX", "\0Reel\0B7"s);
    const auto id3 = "ID3\3" + field (0, 5) + field (frames.size(), 1) + frames;
    writeBytes (job.input, riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 16))
                                                  + riffChunk ("LIST", "INFO" + riffChunk ("INAM", "\xdf\0"s))
                                                  + riffChunk ("data", pcmBytes (100, 2)) + riffChunk ("id3 ", id3)));

    for (const auto* name : { "first.flac", "second.wav", "third.aiff", "last.flac" })
    {
        job.output = folder / name;
        CHECK (holds (run(), "ID3") == (job.output.extension() == ".flac"));
        job.input = job.output;
    }
    const auto written = contentsOf (job.output);
    for (const auto* tag : { "TITLE=\u042f", "COMPOSER=Faur\u00e9", "REEL=B7" })
        CHECK (holds (written, tag));
    CHECK (written.find ("TITLE=") == written.rfind ("TITLE="));
}

TEST_CASE_METHOD (BounceFixture, "Speakers in an order that only Core Audio can state are never relabelled")
{
    // Layout 124: centre, left, right, surrounds, LFE.
    const auto layout = std::string ("\0\x7c\0\6", 4) + field (0, 8);
    writeSound (job.input, soundOf (Channels (6, seededNoise (100)), SF_FORMAT_CAF | SF_FORMAT_PCM_16));
    writeBytes (job.input, contentsOf (job.input).insert (52, "chan" + field (0, 7) + field (12, 1) + layout));

    job.output = folder / "out.aiff";
    CHECK (run().empty());
    CHECK (holds (contentsOf (job.output), layout));

    job.output = folder / "out.flac";
    CHECK (holds (run(), "the speaker layout"));
    CHECK (AudioReader (job.output).info().metadata.speakers.mask == 0u);
}

TEST_CASE_METHOD (BounceFixture, "FLAC keeps its pictures and its own tags")
{
    job.input.replace_extension ("flac");
    job.output.replace_extension ("flac");
    writeSound (job.input, soundOf ({ seededNoise (5000) }, SF_FORMAT_FLAC | SF_FORMAT_PCM_16), "Side A");
    const auto picture = std::string ("\6\0\0\x24", 4) + std::string (31, '\0') + "\4GIF8";
    writeBytes (job.input, contentsOf (job.input).insert (42, picture));

    CHECK (run().empty());
    std::string title;
    CHECK ((readSound (job.output, &title).channels == readSound (job.input).channels));
    CHECK (title == "Side A");
    CHECK (holds (contentsOf (job.output), picture));
}

TEST_CASE_METHOD (BounceFixture, "What follows the audio is not taken for audio")
{
    const auto audio =
        "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 8)) + "data" + field (1001, 4) + std::string (1001, 'a');
    const auto unknown = riffChunk ("Xyzw", "kept");
    const std::string id3 ("ID3\4\0\0\0\0\0\4kept", 14);
    const auto bytes =
        GENERATE_COPY (riffChunk ("RIFF", audio + unknown), riffChunk ("RIFF", audio) + unknown,
                       riffChunk ("RIFF", audio) + id3, riffChunk ("RIFF", audio + unknown) + "TAG cut short",
                       riffChunk ("RIFF", audio + '\0' + unknown) + std::string (300, '\0'),
                       riffChunk ("RIFF", audio + '\0' + unknown + "LIST" + field (5000, 4) + "cut short"));
    writeBytes (job.input, bytes);

    CHECK (holds (run(), "no whole chunk") == holds (bytes, "cut short"));
    CHECK (readSound (job.output).frames() == 1001);
    CHECK (holds (contentsOf (job.output), "kept"));
}

TEST_CASE_METHOD (BounceFixture, "Damaged headers give a whole output or none")
{
    auto original = broadcastWav();
    original.erase (original.find ("Big!"), 70010);
    std::mt19937 random (1);
    for (int round = 0; round < 60; ++round)
    {
        auto bytes = original;
        for (int change = 0; change < 4; ++change)
            bytes[(bytes.size() - 350 + random() % 450) % bytes.size()] = static_cast<char> (random());
        writeBytes (job.input, bytes);
        job.output = folder / std::array { "out.wav", "out.aiff", "out.flac" }[round % 3];
        job.rateHz = 16000;
        try
        {
            run();
            CHECK (AudioReader (job.output).info().frames > 0);
            std::filesystem::remove (job.output);
        }
        catch (const std::runtime_error&)
        {
            CHECK (folder.names() == Names { "in.wav" });
        }
    }
}
} // namespace sincere::test
