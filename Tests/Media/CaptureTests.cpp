#include "Bounce/BounceFixture.h"
#include "Bounce/Inspection.h"
#include "Files/Audio/Capture.h"
#include "Files/FileError.h"

#include <bit>

namespace sincere::test
{
namespace
{
std::string sigmfOf (const std::string& datatype, const std::string& more = R"(, "core:sample_rate": 96000.0)")
{
    return R"({"global": {"core:version": "1.0.0", "core:datatype": ")" + datatype + '"' + more
           + R"(}, "captures": [{"core:sample_start": 0}]})";
}
} // namespace

TEST_CASE_METHOD (BounceFixture, "Raw and SigMF samples have the values that their format gives them")
{
    const auto floatField = [] (float value) { return field (std::bit_cast<std::uint32_t> (value), 4); };
    const auto [datatype, bytes, inPhase, quadrature] =
        GENERATE_COPY (table<std::string, std::string, double, double> ({
            { "cu8", field (255, 1) + field (127, 1), 127.5 / 128.0, -0.5 / 128.0 },
            { "ci8", field (64, 1) + field (0x80, 1), 0.5, -1.0 },
            { "cs16", field (0x4000, 2) + field (0xffff, 2), 0.5, -1.0 / 32768.0 },
            { "ci16_be", field (0x0040, 2) + field (0x0100, 2), 0.5, 1.0 / 32768.0 },
            { "cf32_le", floatField (0.25f) + floatField (-1.5f), 0.25, -1.5 },
        }));
    INFO (datatype);
    writeBytes (folder / "in.sigmf-data", bytes + bytes + bytes);
    writeBytes (folder / "in.sigmf-meta", sigmfOf (datatype));

    const std::string way = GENERATE ("in.sigmf-meta", "in.sigmf-data", "raw");
    job.input = folder / (way == "raw" ? "in.sigmf-data" : way);
    if (way == "raw")
    {
        job.reading.raw = rawFormatNamed (datatype);
        job.reading.raw->sampleRateHz = 96000;
        std::filesystem::remove (folder / "in.sigmf-meta");
    }
    run();
    const auto sound = readSound (job.output);
    CHECK (sound.rateHz == 96000);
    CHECK (sound.channels == std::vector { std::vector (3, inPhase), std::vector (3, quadrature) });
}

TEST_CASE_METHOD (BounceFixture, "A SigMF recording may be named in capitals")
{
    writeBytes (job.input = folder / "IN.SIGMF-META", sigmfOf ("cu8"));
    writeBytes (folder / "IN.SIGMF-DATA", std::string (6, '\xc0'));
    run();
    CHECK (readSound (job.output).frames() == 3);
}

TEST_CASE_METHOD (BounceFixture, "A raw format is that of the noise too, and never that of a WAV")
{
    job.reading.raw = RawFormat { .sampleRateHz = 48000 };
    writeSound (job.input, soundOf ({ seededNoise (100, 1, 0.01) }));
    checkRefused ("has a header");

    const auto writeHiss = [] (const Path& path, unsigned seed)
    {
        std::string bytes;
        for (const auto sample : seededNoise (48000, seed, 0.01))
            bytes += field (std::bit_cast<std::uint32_t> (sample), 4);
        writeBytes (path, bytes);
    };
    writeHiss (job.input = folder / "in.cf32", 1);
    writeHiss (job.noiseFile = folder / "empty channel.cf32", 2);
    job.settings.maxReductionDb = 12.0;
    run();
    CHECK (20.0 * std::log10 (rmsOf (readSound (job.output).narrow (0))) == Approx (-51.0).margin (1.5));
}

TEST_CASE_METHOD (BounceFixture, "A capture is not inspected as sound, in which its carrier would be an offset")
{
    writeBytes (folder / "in.sigmf-meta", sigmfOf ("cu8"));
    writeBytes (folder / "in.sigmf-data", std::string (96000, '\xc0'));
    CHECK_THROWS_AS (inspect (folder / "in.sigmf-meta"), FileError);
}

TEST_CASE_METHOD (BounceFixture, "A capture that cannot be understood is refused, with the cause")
{
    job.input = folder / "in.cu8";
    writeBytes (job.input, std::string (100, '\x80'));
    checkRefused ("--raw-rate");

    job.input = folder / "in.sigmf-meta";
    writeBytes (job.input, sigmfOf ("cu8"));
    checkRefused ("in.sigmf-data: cannot be read");
    writeBytes (folder / "in.sigmf-data", std::string (100, '\x80'));
    job.reportFile = folder / "in.sigmf-data";
    checkRefused ("never replaced");
    job.reportFile.clear();

    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>> {
             { "{", "not valid SigMF" },
             { sigmfOf ("cu16_le"), "cu16_le" },
             { sigmfOf ("cu8", ""), "core:sample_rate" },
             { sigmfOf ("cu8", R"(, "core:sample_rate": 96000, "core:num_channels": 2)"), "several" },
             { sigmfOf ("cu8", R"(, "core:sample_rate": 96000, "core:dataset": "other.bin")"), "non-conforming" } })
    {
        writeBytes (job.input, text);
        checkRefused (cause);
    }
}
} // namespace sincere::test
