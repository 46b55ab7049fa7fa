#include "Bounce/BounceFixture.h"
#include "Files/Audio/AudioReader.h"
#include "Files/FileError.h"
#include "Files/Media/Ffmpeg.h"

#include <cstring>
#include <future>
#include <iostream>
#include <numbers>

// The oracle is the sweep that each file was made from: a slip of one sample leaves an error of -12 dB.
namespace sincere::test
{
namespace
{
constexpr int sweepFrames = 50001;
const Arguments picture { "-f", "lavfi", "-i", "testsrc=s=64x64:d=2:r=10" };

Signal sweep()
{
    Signal samples (sweepFrames);
    for (int n = 0; n < sweepFrames; ++n)
        samples[n] = static_cast<float> (std::round (8192.0 * std::sin (std::numbers::pi * n / sweepFrames)
                                                     * std::sin (0.1 * n + 0.15 * n * n / sweepFrames))
                                         / 32768.0);
    return samples;
}

bool lacksFfmpeg()
{
    const auto isAbsent = ! findProgram ("ffmpeg");
    if (isAbsent)
        std::cout << "Skipped: this test needs FFmpeg\n";
    return isAbsent;
}

Arguments operator+ (Arguments first, const Arguments& second)
{
    return first += second;
}

std::string outputOf (const char* program, const Arguments& arguments)
{
    const auto result = runProgram (findProgram (program).value_or (program), Arguments { "-v", "error" } + arguments);
    INFO (result.errors);
    REQUIRE (result.succeeded);
    return result.output;
}

struct MediaFixture : BounceFixture
{
    MediaFixture() { writeSound (folder / "sweep.wav", soundOf ({ sweep() }, SF_FORMAT_WAV | SF_FORMAT_PCM_16)); }

    void makeInput (const std::string& name, const Arguments& after, const Arguments& before = {})
    {
        job.input = folder / pathFromText (name);
        outputOf ("ffmpeg", before + source + after + Arguments { "-y", asFileUrl (job.input) });
    }

    Signal heard() const { return readSound (job.output).narrow (0); }

    /// The track as a player has it: each sample at its time, counted from the first picture.
    static Signal playedIn (const Path& path)
    {
        const auto start = std::stod (outputOf ("ffprobe", { "-select_streams", "v", "-show_entries",
                                                             "stream=start_time", "-of", "csv=p=0", pathText (path) }));
        const auto bytes =
            outputOf ("ffmpeg", { "-copyts", "-i", pathText (path), "-map", "0:a:0", "-af",
                                  "aresample=async=1:first_pts=" + std::to_string (std::lround (start * 48000.0)), "-f",
                                  "f32le", "-" });
        Signal samples (bytes.size() / sizeof (float));
        std::memcpy (samples.data(), bytes.data(), bytes.size());
        return samples;
    }

    Arguments source { "-i", pathText (folder / "sweep.wav") };
};

double errorDbFrom (const Signal& samples, std::size_t start, double gain = 1.0)
{
    REQUIRE (samples.size() >= start + sweepFrames);
    auto expected = sweep();
    for (auto& sample : expected)
        sample *= static_cast<float> (gain);
    return relativeErrorDb (std::span (samples).subspan (start, sweepFrames), expected);
}
} // namespace

TEST_CASE_METHOD (MediaFixture, "A phone's or a camera's sound has its first sample first, and its length")
{
    if (lacksFfmpeg())
        return;

    const auto [name, options, mostErrorDb] = GENERATE (table<std::string, Arguments, double> ({
        { "memo.m4a", {}, -30.0 },
        { "lossless.m4a", { "-c:a", "alac" }, -299.0 },
        { "camera.mp4", picture, -30.0 },
        { "camera.mov", picture + Arguments { "-c:a", "pcm_s24be" }, -299.0 },
        { "-screen: caf\xc3\xa9 $(x) \"%d'.mkv", { "-c:a", "flac" }, -299.0 },
        { "call.webm", {}, -25.0 },
    }));
    INFO (name);
#ifdef _WIN32
    if (name.find (':') != std::string::npos)
        return;
#endif
    makeInput (name, options + Arguments { "-metadata", "title=Take $1" });
    run();
    std::string title;
    CHECK (readSound (job.output, &title).frames() == sweepFrames);
    CHECK (errorDbFrom (heard(), 0) < mostErrorDb);
    CHECK (title == "Take $1");
}

TEST_CASE_METHOD (MediaFixture, "Apple's gapless tag gives the priming and the length where there is no edit list")
{
    if (lacksFfmpeg())
        return;

    // FFmpeg cannot write the tag, so it takes the place of a title of the same size.
    const auto atom = [] (const std::string& type, const std::string& body)
    { return std::string (3, '\0') + field (body.size() + 8, 1) + type + body; };
    const auto tag =
        atom ("----", atom ("mean", field (0, 4) + "com.apple.iTunes") + atom ("name", field (0, 4) + "iTunSMPB")
                          + atom ("data", field (1 << 24, 8) + " 00000000 00000400 000000AF 000000000000C351"));
    constexpr std::size_t titleHeaderBytes = 24;
    const std::string title (tag.size() - titleHeaderBytes, 'x');
    makeInput ("memo.m4a", { "-use_editlist", "0", "-metadata", "title=" + title });
    auto bytes = contentsOf (job.input);
    writeBytes (job.input, bytes.replace (bytes.find (title) - titleHeaderBytes, tag.size(), tag));

    run();
    CHECK (heard().size() == sweepFrames);
    CHECK (errorDbFrom (heard(), 0) < -30.0);
}

TEST_CASE_METHOD (MediaFixture, "Sound keeps its time beside the picture: after a late start, a cut and lost packets")
{
    if (lacksFfmpeg())
        return;

    SECTION ("late")
    {
        makeInput ("late.mkv", picture + Arguments { "-c:a", "flac" }, { "-itsoffset", "0.25" });
        CHECK (holds (run(), "0.25 s after its picture"));
        CHECK (errorDbFrom (heard(), 12000) < -299.0);
    }
    SECTION ("cut by an edit list")
    {
        makeInput ("whole.mov", picture);
        source = { "-ss", "0.5", "-i", pathText (job.input) };
        makeInput ("cut.mov", { "-c", "copy" });
        run();
        const auto whole = sweep(), cut = heard();
        CHECK (relativeErrorDb (std::span (cut).first (20000), std::span (whole).subspan (24000, 20000)) < -30.0);
    }
    SECTION ("lost")
    {
        makeInput ("lost.mkv", { "-af", "asetnsamples=4800:p=0,aselect=not(eq(n\\,3))", "-c:a", "pcm_s16le" });
        run();
        auto expected = sweep();
        std::fill_n (expected.begin() + 3 * 4800, 4800, 0.0f);
        CHECK (relativeErrorDb (heard(), expected) < -299.0);
    }
}

TEST_CASE_METHOD (MediaFixture, "A video's new sound is in time with its picture, which is copied")
{
    if (lacksFfmpeg())
        return;

    const auto [from, to, codec, mostErrorDb] = GENERATE (table<std::string, std::string, std::string, double> ({
        { "in.mp4", "out.mp4", "aac", -30.0 },
        { "in.mov", "out.mov", "pcm_s16le", -65.0 },
        { "in.mkv", "out.mkv", "flac", -65.0 },
        { "in.mov", "out.MP4", "alac", -65.0 },
    }));
    INFO (from << " to " << to);
    makeInput (from, picture + Arguments { "-c:v", "mpeg4", "-c:a", codec },
               { "-itsoffset", codec == "aac" ? "0" : "0.25" });
    job.output = folder / to;
    job.settings.gainDb = -6.0;
    CHECK (holds (run(), "lossy") == (codec == "aac"));

    CHECK (errorDbFrom (playedIn (job.output), codec == "aac" ? 0 : 12000, std::pow (10.0, -0.3)) < mostErrorDb);
    const auto pictureIn = [] (const Path& path) {
        return outputOf ("ffmpeg", { "-i", pathText (path), "-map", "0:v", "-c", "copy", "-f", "md5", "-" });
    };
    CHECK (pictureIn (job.output) == pictureIn (job.input));
    CHECK (folder.names() == Names { "sweep.wav", from, to });
}

TEST_CASE_METHOD (MediaFixture, "In WebM, whose clock counts milliseconds, the new sound is within one of the old")
{
    if (lacksFfmpeg())
        return;

    makeInput ("in.webm", picture + Arguments { "-c:v", "libvpx" });
    job.output = folder / "out.webm";
    run();
    const auto leadIn = [] (const Path& path)
    {
        const auto firstOf = [&] (const char* stream)
        {
            return std::stod (
                outputOf ("ffprobe", { "-select_streams", stream, "-show_entries", "frame=best_effort_timestamp_time",
                                       "-of", "csv=p=0", pathText (path) }));
        };
        return firstOf ("v") - firstOf ("a");
    };
    CHECK (leadIn (job.output) == Approx (leadIn (job.input)).margin (0.0011));
}

TEST_CASE_METHOD (MediaFixture, "One track is chosen and replaced, and the others and the metadata stay")
{
    if (lacksFfmpeg())
        return;

    makeInput ("in.mov", picture
                             + Arguments { "-f",
                                           "lavfi",
                                           "-i",
                                           "sine=d=1",
                                           "-map",
                                           "1",
                                           "-map",
                                           "2",
                                           "-map",
                                           "0",
                                           "-c:v",
                                           "mpeg4",
                                           "-c:a:1",
                                           "alac",
                                           "-timecode",
                                           "01:02:03:4",
                                           "-metadata",
                                           "title=Scene 4",
                                           "-metadata",
                                           "creation_time=2020-05-06T07:08:09Z",
                                           "-metadata:s:a:1",
                                           "language=ita" });
    CHECK (holds (run(), "first of its 2 audio tracks"));
    job.reading.track = 3;
    checkRefused ("no track 3");
    job.reading.track = 2;
    run();
    CHECK (errorDbFrom (heard(), 0) < -299.0);

    job.output = folder / "out.mov";
    run();
    const auto factsOf = [] (const Path& path)
    {
        return outputOf ("ffprobe", { "-show_entries",
                                      "stream=codec_type:stream_tags=language,timecode:stream_disposition=default:"
                                      "format_tags=title,creation_time",
                                      pathText (path) })
               + outputOf ("ffmpeg",
                           { "-i", pathText (path), "-map", "0:a:0", "-map", "0:a:1", "-f", "streamhash", "-" });
    };
    const auto facts = factsOf (job.output);
    CHECK (facts == factsOf (job.input));
    CHECK ((holds (facts, "01:02:03:4") && holds (facts, "2020-05-06") && holds (facts, "=ita")));

    job.output = folder / "out.webm";
    checkRefused ("cannot be written as WebM");
}

TEST_CASE_METHOD (MediaFixture, "A new sound keeps its rate and each channel its place, or is refused")
{
    if (lacksFfmpeg())
        return;

    // Lossless MP4 has a layout for six channels, and none for three or for these eight.
    const auto channels = GENERATE (3, 6, 8);
    Channels tones;
    for (int channel = 0; channel < channels; ++channel)
        tones.push_back (tone (4800, 50.0 + 10.0 * channel, 48000.0, 0.1));
    writeSound (folder / "sweep.wav", soundOf (tones, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    makeInput ("in.mov", { "-c:a", "pcm_s16le" });
    job.output = folder / "out.mp4";
    if (channels != 6)
    {
        checkRefused ("channels, each in its place");
        job.output = folder / "out.mkv";
    }
    run();
    const auto samplesIn = [] (const Path& path) {
        return outputOf ("ffmpeg", { "-i", pathText (path), "-f", "md5", "-" });
    };
    CHECK (samplesIn (job.output) == samplesIn (job.input));

    if (channels == 6)
    {
        job.output = folder / "out.webm";
        job.rateHz = 44100;
        checkRefused ("at 44100 Hz");
    }
}

TEST_CASE_METHOD (MediaFixture, "An M4A takes a video's sound without its picture")
{
    if (lacksFfmpeg())
        return;

    makeInput ("in.mp4", picture);
    job.output = folder / "out.m4a";
    CHECK (holds (run(), "not carried into M4A: the picture"));
    CHECK (MediaFile ({ job.output, job.output }, Container::mp4).streams.size() == 1);
}

TEST_CASE_METHOD (MediaFixture, "Decoding can be given up, and tried again")
{
    if (lacksFfmpeg())
        return;

    // This would never end.
    const Arguments endless { "-nostdin", "-re", "-f", "lavfi", "-i", "anullsrc", "-f", "null", "-" };
    const auto stopAtOnce = [] (double) { return false; };
    CHECK_THROWS_AS (runProgram (findProgram ("ffmpeg").value_or (""), endless, progressHeldAt (stopAtOnce, 0.0)),
                     BounceCancelled);

    makeInput ("memo.m4a", {});
    CHECK_THROWS_AS (AudioReader (job.input, {}, progressHeldAt (stopAtOnce, 0.0)), BounceCancelled);
    CHECK (AudioReader (job.input).info().frames == sweepFrames);
}

TEST_CASE_METHOD (MediaFixture, "Readers of one file share one decoding, and seek exactly, from any thread")
{
    if (lacksFfmpeg())
        return;

    makeInput ("memo.m4a", {});
    const auto partFrom = [this] (int start)
    {
        AudioReader reader (job.input);
        Signal samples (sweepFrames - start);
        auto* channel = samples.data();
        reader.seek (start);
        reader.read (&channel, sweepFrames - start);
        return std::pair (reader.info().track, samples);
    };
    auto other = std::async (std::launch::async, partFrom, 12345);
    const auto whole = partFrom (0), part = other.get();
    CHECK (whole.first == part.first);
    CHECK (std::ranges::equal (part.second, std::span (whole.second).subspan (12345)));
}

TEST_CASE_METHOD (MediaFixture, "A truncated video is refused, or salvaged")
{
    if (lacksFfmpeg())
        return;

    const auto isMatroska = GENERATE (true, false);
    makeInput (isMatroska ? "in.mkv" : "in.mp4", { "-c:a", "alac", "-movflags", "faststart" });
    std::filesystem::resize_file (job.input, std::filesystem::file_size (job.input) / 2);
    checkRefused ("truncated or damaged");
    job.reading.damagedFile = DamagedFile::salvage;
    CHECK (holds (run(), "salvaged"));
    const auto whole = sweep(), part = heard();
    CHECK (relativeErrorDb (std::span (part).first (16384), std::span (whole).first (16384)) < -299.0);
}

TEST_CASE_METHOD (MediaFixture, "A list of other files is not followed, whatever its name or its first bytes")
{
    if (lacksFfmpeg())
        return;

    makeInput ("real.m4a", {});
    job.input = folder / "list.mp4";
    writeBytes (job.input, "ffconcat version 1.0\nfile real.m4a\n");
    checkRefused ("cannot be read as audio");
    writeBytes (job.input, "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nreal.m4a\n#EXT-X-ENDLIST\n");
    checkRefused ("cannot be read as audio");

    // As if the file had been swapped after its first bytes were looked at.
    CHECK_THROWS_AS (MediaFile ({ job.input, job.input }, Container::mp4), FileError);
}

TEST_CASE_METHOD (MediaFixture, "A video with no sound, and a sound with no video to go into, are refused")
{
    job.input = folder / "sweep.wav";
    job.output = folder / "out.mp4";
    checkRefused ("must end in .wav");
    if (lacksFfmpeg())
        return;

    makeInput ("mute.mp4", picture + Arguments { "-an" });
    checkRefused ("holds no audio");
}
} // namespace sincere::test
