#include "Bounce/BounceFixture.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/AudioWriter.h"

#include <FLAC/stream_encoder.h>
#include <bit>
#include <numeric>

namespace sincere::test
{
namespace
{
/// Changes the granule position of the last page, and its checksum to match (RFC 3533).
std::string withOggLength (std::string bytes, std::uint64_t frames)
{
    const auto page = bytes.rfind ("OggS");
    bytes.replace (page + 6, 8, field (frames, 8)).replace (page + 22, 4, field (0, 4));
    std::uint32_t checksum = 0;
    for (const unsigned char byte : bytes.substr (page))
    {
        checksum ^= std::uint32_t { byte } << 24;
        for (int bit = 0; bit < 8; ++bit)
            checksum = checksum << 1 ^ (checksum >> 31) * 0x04c11db7;
    }
    return bytes.replace (page + 22, 4, field (checksum, 4));
}
} // namespace

TEST_CASE_METHOD (BounceFixture, "Every container keeps every sample format bit for bit")
{
    const auto extension = GENERATE ("wav", "W64", "aiff", "caf", "flac");
    const int subtype = GENERATE (as<int> {}, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32,
                                  SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE);
    const auto isWide = subtype == SF_FORMAT_PCM_32 || subtype == SF_FORMAT_FLOAT || subtype == SF_FORMAT_DOUBLE;
    CAPTURE (extension, subtype);

    auto sound = soundOf ({ seededNoise (9002, 1), seededNoise (9002, 2), seededNoise (9002, 3) },
                          SF_FORMAT_WAV | subtype, 44100);
    for (auto& sample : sound.channels[1])
        sample *= 1.0 + 1e-8;
    sound.channels[0][5] = -1.0;
    sound.channels[0][6] = subtype == SF_FORMAT_FLOAT || subtype == SF_FORMAT_DOUBLE ? 0.999 : 1.0;
    writeSound (job.input, sound);
    job.output.replace_extension (extension);
    const auto notes = run();

    const auto result = readSound (job.output);
    CHECK (result.rateHz == 44100);
    if (isWide && job.output.extension() == ".flac")
    {
        CHECK (result.subtype() == SF_FORMAT_PCM_24);
        CHECK (holds (notes, "FLAC cannot hold"));
        CHECK (relativeErrorDb (result.narrow (2), sound.narrow (2)) < -110.0);
        return;
    }
    CHECK (notes.empty());
    CHECK (haveSameSamples (job.output, job.input));
    CHECK ((result.subtype() == SF_FORMAT_PCM_S8 ? SF_FORMAT_PCM_U8 : result.subtype()) == subtype);

    job.input = std::exchange (job.output, folder / "back.wav");
    CHECK (run().empty());
    CHECK (haveSameSamples (job.output, folder / "in.wav"));
}

TEST_CASE_METHOD (BounceFixture, "Codecs come out as libsndfile decodes them")
{
    const auto format = GENERATE (SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_OGG | SF_FORMAT_OPUS,
                                  SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, SF_FORMAT_WAV | SF_FORMAT_ULAW,
                                  SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, SF_FORMAT_CAF | SF_FORMAT_ALAC_16,
                                  SF_FORMAT_RF64 | SF_FORMAT_PCM_24, SF_FORMAT_WAV | SF_FORMAT_PCM_24 | SF_ENDIAN_BIG);
    CAPTURE (format);
    writeSound (job.input, soundOf ({ tone (20000, 440.0, 48000.0), tone (20000, 900.0, 48000.0) }, format), "Take 4");
    run();

    std::string title;
    const auto result = readSound (job.output, &title), expected = readSound (job.input);
    REQUIRE (result.frames() == expected.frames());
    CHECK (relativeErrorDb (result.narrow (1), expected.narrow (1)) < -120.0);
    CHECK (title == "Take 4");
}

TEST_CASE_METHOD (BounceFixture, "An MP3 with a variable bit rate and no length header is read to its end")
{
    auto samples = seededNoise (24000);
    samples.resize (96000);
    writeSound (job.input, soundOf ({ samples }, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III));
    auto bytes = contentsOf (job.input);
    bytes.erase (0, bytes.find ("\xff\xfb", bytes.find ("LAME") + 40));
    writeBytes (job.input, bytes);

    run();
    CHECK (readSound (job.output).frames() >= 96000);

    // A lost disk sector early on.
    writeBytes (job.input, bytes.insert (1000, 4096, '\0'));
    run();
    CHECK (readSound (job.output).frames() >= 94000);
}

TEST_CASE_METHOD (BounceFixture, "MPEG frames in a WAV come out as they do on their own")
{
    const auto bare = folder / "bare.mp3";
    writeSound (bare, soundOf ({ tone (20000, 440.0, 48000.0) }, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III));
    const auto unknown = riffChunk ("Xyzw", contentsOf (bare));
    writeBytes (job.input, riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 0, 0x55)) + unknown
                                                  + riffChunk ("data", contentsOf (bare)) + unknown));
    CHECK (run().empty());
    REQUIRE (readSound (job.output).frames() == 20000);
    CHECK (relativeErrorDb (readSound (job.output).narrow (0), readSound (bare).narrow (0)) < -120.0);
}

TEST_CASE_METHOD (BounceFixture, "FLAC in Ogg is read exactly, in FLAC's channel order")
{
    const std::array<FLAC__int32, 6> samples { 1, 2, 3, 4, 5, 6 };
    auto* encoder = FLAC__stream_encoder_new();
    FLAC__stream_encoder_set_channels (encoder, 3);
    FLAC__stream_encoder_init_ogg_file (encoder, job.input.string().c_str(), nullptr, nullptr);
    FLAC__stream_encoder_process_interleaved (encoder, samples.data(), 2);
    FLAC__stream_encoder_finish (encoder);
    FLAC__stream_encoder_delete (encoder);

    CHECK (run().empty());
    CHECK (readSound (job.output).channels[1] == std::vector { 2.0 / 32768, 5.0 / 32768 });
}

TEST_CASE_METHOD (BounceFixture, "The channels of an Ogg land on their speakers")
{
    // The speakers of each channel in the Vorbis specification, as bits of WAV's mask.
    const auto speakers = GENERATE (
        std::vector { 0x1, 0x4, 0x2 }, std::vector { 0x1, 0x2, 0x10, 0x20 }, std::vector { 0x1, 0x4, 0x2, 0x10, 0x20 },
        std::vector { 0x1, 0x4, 0x2, 0x10, 0x20, 0x8 }, std::vector { 0x1, 0x4, 0x2, 0x200, 0x400, 0x100, 0x8 },
        std::vector { 0x1, 0x4, 0x2, 0x200, 0x400, 0x10, 0x20, 0x8 });
    const auto format = GENERATE (SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_OGG | SF_FORMAT_OPUS);
    CAPTURE (speakers, format);
    Channels channels;
    for (const auto speaker : speakers)
        channels.push_back (tone (4800, 50.0 + speaker / 16.0 + speaker % 16 * 3.0, 48000.0));
    writeSound (job.input, soundOf (channels, format));
    CHECK (run().empty());

    const auto stored = readSound (job.input), result = readSound (job.output);
    const auto mask = static_cast<unsigned> (std::accumulate (speakers.begin(), speakers.end(), 0));
    CHECK (AudioReader (job.output).info().metadata.speakers.mask == mask);
    for (std::size_t channel = 0; channel < speakers.size(); ++channel)
        CHECK ((result.channels[std::popcount (mask & (speakers[channel] - 1))] == stored.channels[channel]));
}

TEST_CASE_METHOD (BounceFixture, "A recording whose header was never finalised is read whole")
{
    const auto statedBytes = GENERATE (0u, 4000u, 0x7ffff000u, 0x7fffffffu, 0xffffffffu);
    const auto bytes = GENERATE (2, 3);
    CAPTURE (statedBytes, bytes);
    const auto format = riffChunk ("fmt ", pcmFormatBody (2, 8 * bytes)), data = pcmBytes (20000, bytes);
    writeBytes (folder / "whole.wav", riffChunk ("RIFF", "WAVE" + format + riffChunk ("data", data)));
    writeBytes (job.input,
                "RIFF" + field (statedBytes + 36, 4) + "WAVE" + format + "data" + field (statedBytes, 4) + data);

    CHECK (holds (run(), "never finalised"));
    CHECK (haveSameSamples (job.output, folder / "whole.wav"));
}

TEST_CASE_METHOD (BounceFixture, "Samples past a stale size are not taken for a chunk because they spell a name")
{
    writeBytes (job.input, riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (1, 8)) + "data"
                                                  + field (100, 4) + std::string (5000, 'x')));
    CHECK (holds (run(), "never finalised"));
    CHECK (readSound (job.output).frames() == 5000);
}

TEST_CASE_METHOD (BounceFixture, "A truncated file is refused unless it is to be salvaged")
{
    const auto format = GENERATE (SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_RF64 | SF_FORMAT_FLOAT,
                                  SF_FORMAT_W64 | SF_FORMAT_PCM_24, SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
                                  SF_FORMAT_CAF | SF_FORMAT_PCM_24, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                                  SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III);
    CAPTURE (format);
    writeSound (job.input, soundOf ({ seededNoise (96000) }, format));
    const auto whole = readSound (job.input).narrow (0);
    std::filesystem::resize_file (job.input, std::filesystem::file_size (job.input) * 3 / 4);
    checkRefused ("truncated");

    job.reading.damagedFile = DamagedFile::salvage;
    CHECK (holds (run(), "salvaged"));
    const auto rest = readSound (job.output).narrow (0);
    REQUIRE (rest.size() > 40000);
    REQUIRE (rest.size() < 80000);
    CHECK (relativeErrorDb (rest, std::span (whole).first (rest.size())) < -120.0);
}

TEST_CASE_METHOD (BounceFixture, "A Vorbis file may state part of a packet too much, but may not lose a page")
{
    writeSound (job.input, soundOf ({ seededNoise (192000) }, SF_FORMAT_OGG | SF_FORMAT_VORBIS));
    const auto bytes = contentsOf (job.input);
    writeBytes (job.input, withOggLength (bytes, 192000 + 1000));
    CHECK (run().empty());
    CHECK (readSound (job.output).frames() == 192000 + 1000);

    // However little is missing, if the pages' numbers skip.
    auto renumbered = bytes;
    ++renumbered[bytes.rfind ("OggS") + 18];
    writeBytes (job.input, withOggLength (renumbered, 192000 + 1000));
    checkRefused ("damaged");
}

TEST_CASE_METHOD (BounceFixture, "An Ogg file is refused whichever page of its audio is corrupt")
{
    const auto codec = GENERATE (as<int> {}, SF_FORMAT_VORBIS, SF_FORMAT_OPUS);
    writeSound (job.input, soundOf ({ seededNoise (192000) }, SF_FORMAT_OGG | codec));
    const auto bytes = contentsOf (job.input);

    // The first two pages hold the headers.
    std::vector<std::size_t> pageEnds;
    for (auto end = bytes.find ("OggS", 1); end != std::string::npos; end = bytes.find ("OggS", end + 1))
        pageEnds.push_back (end);
    pageEnds.push_back (bytes.size());
    REQUIRE (pageEnds.size() > 4);
    for (const auto end : std::span (pageEnds).subspan (2))
    {
        CAPTURE (codec, end);
        auto damaged = bytes;
        ++damaged[end - 1];
        writeBytes (job.input, damaged);
        checkRefused ("damaged");
    }

    job.reading.damagedFile = DamagedFile::salvage;
    CHECK (holds (run(), "salvaged"));
}

TEST_CASE_METHOD (BounceFixture, "A format whose length cannot be checked is only salvaged")
{
    writeSound (job.input, soundOf ({ seededNoise (9600) },
                                    GENERATE (as<int> {}, SF_FORMAT_AU, SF_FORMAT_NIST) | SF_FORMAT_PCM_16));
    checkRefused ("cannot be checked");

    job.reading.damagedFile = DamagedFile::salvage;
    run();
    CHECK (haveSameSamples (job.input, job.output));
}

TEST_CASE_METHOD (BounceFixture, "Damage inside a FLAC file, and files joined end to end, are never a short success")
{
    writeSound (job.input, soundOf ({ seededNoise (40000) }, SF_FORMAT_FLAC | SF_FORMAT_PCM_16));
    auto bytes = contentsOf (job.input);
    writeBytes (job.input, bytes.replace (bytes.size() / 2, 4, "oops"));
    checkRefused ("damaged at");

    // The low bytes of the length that the header states.
    writeSound (job.input, soundOf ({ seededNoise (40000) }, SF_FORMAT_FLAC | SF_FORMAT_PCM_16));
    writeBytes (job.input, contentsOf (job.input).replace (24, 2, field (0x10, 2)));
    checkRefused ("more audio than");

    for (const auto format :
         { SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_W64 | SF_FORMAT_PCM_16,
           SF_FORMAT_CAF | SF_FORMAT_PCM_16, SF_FORMAT_RF64 | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16 })
    {
        writeSound (job.input, soundOf ({ seededNoise (4000) }, format));
        writeBytes (job.input, contentsOf (job.input) + contentsOf (job.input));
        checkRefused ("in a row");
    }
}

TEST_CASE_METHOD (BounceFixture, "A WAV whose size has wrapped past 4 GB is read to its end")
{
    constexpr std::int64_t frames = (1ll << 30) + 1000;
    writeBytes (job.input,
                riffChunk ("RIFF", "WAVE" + riffChunk ("fmt ", pcmFormatBody (2, 16)) + "data" + field (4000, 4)));
    std::filesystem::resize_file (job.input, 44 + 4 * (frames - 1));
    std::ofstream (job.input, std::ios::binary | std::ios::app) << field (0x4000, 2) << field (0x2000, 2);

    AudioReader reader (job.input);
    REQUIRE (reader.info().frames == frames);
    std::array<double, 4> last {};
    reader.seek (frames - 1);
    CHECK (reader.readExactly (last.data(), 2) == 1);
    CHECK (last == std::array { 0.5, 0.25, 0.0, 0.0 });

    job.output.replace_extension ("aiff");
    checkRefused ("AIFF cannot pass 4 GB");
}

TEST_CASE_METHOD (BounceFixture, "A WAV becomes RF64 once it passes 4 GB")
{
    const auto frames = GENERATE (std::int64_t { 1000 }, std::int64_t { 600000000 });
    const auto header = headerFor ({}, frames).before;
    writeBytes (job.input, header);
    std::filesystem::resize_file (job.input, header.size() + 8 * frames);

    SF_INFO info {};
    sf_close (sf_open (job.input.string().c_str(), SFM_READ, &info));
    CHECK (header.size() == headerFor ({}, 0).before.size());
    CHECK (info.format == ((frames > 1000 ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | SF_FORMAT_FLOAT));
    CHECK (info.frames == frames);
    CHECK (AudioReader (job.input).info().frames == frames);
}

TEST_CASE_METHOD (BounceFixture, "A reader seeks to the sample, also after reaching the end")
{
    const auto format = GENERATE (SF_FORMAT_WAV | SF_FORMAT_PCM_24, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                                  SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III);
    CAPTURE (format);
    writeSound (job.input, soundOf ({ seededNoise (30000) }, format));

    AudioReader reader (job.input);
    Signal whole (30010), part (1000);
    auto *wholeStart = whole.data(), *partStart = part.data();
    CHECK (reader.read (&wholeStart, 30010) == 30000);
    for (const auto frame : { 0, 17001, 333 })
    {
        reader.seek (frame);
        CHECK (reader.read (&partStart, 1000) == 1000);
        CHECK (relativeErrorDb (part, std::span (whole).subspan (frame, 1000)) < -100.0);
    }
}

TEST_CASE_METHOD (BounceFixture, "Public files come out as libsndfile decodes them", "[data]")
{
    const auto data = dataFolder();
    if (! data)
        return;

    for (const auto& entry : std::filesystem::recursive_directory_iterator (*data / "formats"))
    {
        // libsndfile cannot give the length of the one FLAC that does not state it.
        job.input = entry.path();
        if (entry.is_directory() || job.input.extension() == ".txt" || holds (job.input.string(), "no_total"))
            continue;
        CAPTURE (job.input);
        run();
        CHECK (haveSameSamples (job.output, job.input));
    }
}
} // namespace sincere::test
