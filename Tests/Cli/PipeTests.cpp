#include "Cli/Program.h"

#include <nlohmann/json.hpp>

namespace sincere::test
{
namespace
{
struct Pipes : Program
{
    /// The status of the last command. In the line, `sincere` is the program, whose messages go to `said`.
    int shell (const std::string& line)
    {
        const auto script = "sincere() { '" SINCERE_PROGRAM "' \"$@\" 2> said; } && { " + line + "; exit; }";
        const auto status = run ("", script);
        said = contentsOf (folder / "said");
        UNSCOPED_INFO (said);
        return status;
    }

    void writeStream (const std::string& format, const std::string& samples, std::uint64_t statedBytes,
                      const std::string& after = "") const
    {
        writeBytes (folder / "in.wav", "RIFF" + field (statedBytes + 36, 4) + "WAVE" + riffChunk ("fmt ", format)
                                           + "data" + field (statedBytes, 4) + samples + after);
    }
};

constexpr std::uint64_t unstatedBytes = 0xffffffff;
} // namespace

TEST_CASE_METHOD (Pipes, "Through pipes comes what master gives a file, whether or not the length is stated")
{
    const auto [frames, statedBytes, options] = GENERATE (table<int, std::uint64_t, std::string> ({
        { 20001, 4 * 20001, "--band 300:3400" },
        { 20001, unstatedBytes, "--band 300:3400 --rate 44100" },
        { 16384, 0, "--gain 3" },
        { 1, 0x7ffff000, "--gain 3" },
        { 20001, unstatedBytes, "--learn-noise 0:0.2" },
    }));
    INFO (options);
    writeStream (pcmFormatBody (2, 16), pcmBytes (2 * frames, 2), statedBytes);
    REQUIRE (shell ("sincere bounce in.wav file.wav --window master --format float " + options) == 0);

    CHECK (shell ("cat in.wav | sincere bounce - - --report report.json " + options + " > both.wav") == 0);
    CHECK (haveSameSamples (folder / "both.wav", folder / "file.wav"));
    CHECK (nlohmann::json::parse (contentsOf (folder / "report.json"))["frames"]
           == readSound (folder / "file.wav").frames());
    CHECK (shell ("cat in.wav | sincere bounce - from.wav --format float " + options) == 0);
    CHECK (haveSameSamples (folder / "from.wav", folder / "file.wav"));
    CHECK (shell ("sincere bounce in.wav - " + options + " | cat > to.wav") == 0);
    CHECK (haveSameSamples (folder / "to.wav", folder / "file.wav"));
}

TEST_CASE_METHOD (Pipes, "A stream that is left alone keeps every bit")
{
    const auto bytes = GENERATE (1, 3, 4);
    const auto samples = pcmBytes (40000, bytes);
    writeStream (pcmFormatBody (1, 8 * bytes), samples, unstatedBytes);
    CHECK (shell ("cat in.wav | sincere bounce - - > out.wav") == 0);
    CHECK (contentsOf (folder / "out.wav").substr (44).compare (samples) == 0);
}

TEST_CASE_METHOD (Pipes, "Any container can come down a pipe into a file")
{
    const auto format = GENERATE (as<int> {}, SF_FORMAT_FLAC, SF_FORMAT_AIFF, SF_FORMAT_CAF, SF_FORMAT_W64);
    writeSound (folder / "in", soundOf ({ seededNoise (9600) }, format | SF_FORMAT_PCM_16));
    REQUIRE (shell ("cat in | sincere bounce - out.wav") == 0);
    CHECK (haveSameSamples (folder / "in", folder / "out.wav"));
}

TEST_CASE_METHOD (Pipes, "A series goes through pipes, and never replaces its standard input")
{
    writeBytes (folder / "in.csv", "time,y\n1,1.1\n2,1.9\n4,4.2\n5,4.8\n7,7.1\n");
    REQUIRE (shell ("sincere series in.csv file.csv") == 0);
    CHECK (shell ("cat in.csv | sincere series - - > piped.csv") == 0);
    CHECK (contentsOf (folder / "piped.csv") == contentsOf (folder / "file.csv"));

    const auto fails = [this] (const std::string& arguments, const std::string& cause)
    { return shell ("sincere series " + arguments) == 1 && holds (said, cause); };
    CHECK (fails ("in.csv - 1< in.csv", "standard output: cannot be written"));
    CHECK (fails ("in.csv - --report -", "two outputs"));
    CHECK (fails ("- in.csv --force < in.csv", "never replaced"));
}

TEST_CASE_METHOD (Pipes, "An endless stream is passed on as it comes, until its reader leaves")
{
    shell ("sincere bounce - - --raw cs16 --raw-rate 48k < /dev/zero | head -c 100000 > out.wav");
    CHECK (contentsOf (folder / "out.wav").size() == 100000);
    CHECK (holds (said, "standard output: cannot be written"));
}

TEST_CASE_METHOD (Pipes, "A stream loses nothing in silence")
{
    const auto format = pcmFormatBody (1, 16), samples = pcmBytes (20000, 2);
    const auto fails = [this] (const std::string& options, const std::string& cause)
    { return shell ("cat in.wav | sincere bounce - - " + options + " > out.wav") == 1 && holds (said, cause); };

    writeStream (format, samples, 60000);
    CHECK (fails ("", "truncated"));
    writeStream (format, samples, 10000);
    CHECK (fails ("", "goes on past"));
    CHECK (shell ("cat in.wav | sincere bounce - - --salvage > out.wav") == 0);
    CHECK (readSound (folder / "out.wav").frames() == 20000);

    writeStream (format, samples, 40000, riffChunk ("iXML", "<BWFXML/>"));
    CHECK (shell ("cat in.wav | sincere bounce - - > out.wav") == 0);
    CHECK (holds (said, "metadata that followed the audio"));

    CHECK (fails ("--gain 20 --format pcm16", "too loud"));
    CHECK (shell ("sincere bounce in.wav - --gain 20 --format pcm16 > out.wav") == 0);
    CHECK (holds (said, "turned down"));
    CHECK (readSound (folder / "out.wav").frames() == 20000);

    CHECK (shell ("sincere bounce - in.wav --force < in.wav") == 1);
    CHECK (holds (said, "never replaced"));
    writeBytes (folder / "in.wav", "not audio, though long enough");
    CHECK (fails ("", "is not WAV"));
    writeBytes (folder / "in.wav", "");
    CHECK (fails ("", "is empty"));
}

TEST_CASE_METHOD (Pipes, "Without FFmpeg, a video gets a message that names it")
{
    writeBytes (folder / "in.mp4", field (0x10000000, 4) + "ftypisom" + field (0, 4));
    CHECK (shell ("PATH=/nowhere && sincere bounce in.mp4 out.wav") == 1);
    CHECK (holds (said, "install FFmpeg"));
}

TEST_CASE_METHOD (Pipes, "A raw capture needs a known format and a rate")
{
    writeBytes (folder / "in.cu8", std::string (48000, '\x80'));
    CHECK (shell ("sincere bounce in.cu8 out.wav --raw cu8") == 1);
    CHECK (holds (said, "--raw-rate"));
    CHECK (shell ("sincere bounce in.cu8 out.wav --raw cu7 --raw-rate 2.4M") == 1);
    CHECK (holds (said, "cu8, cs8"));
    CHECK (shell ("cat in.cu8 | sincere bounce - - --raw cu8 --raw-rate 2.4M --iq > out.wav") == 0);
    CHECK (readSound (folder / "out.wav").frames() == 480);
}
} // namespace sincere::test
