#include "Bounce/BounceFixture.h"
#include "Engine/Render.h"

#include <cmath>
#include <complex>
#include <nlohmann/json.hpp>
#include <numbers>

namespace sincere::test
{
namespace
{
constexpr double turn = 2.0 * std::numbers::pi;

/// C-QUAM with a 1 kHz tone at 50% on the left only, and its pilot, beside a stronger mono station.
Channels capturedBroadcast (int rateHz, double stationHz, double seconds)
{
    Channels iq (2);
    for (int frame = 0; frame < rateHz * seconds; ++frame)
    {
        const auto time = static_cast<double> (frame) / rateHz, left = 0.5 * std::sin (turn * 1000.0 * time);
        const auto angle = std::atan2 (left + 0.05 * std::sin (turn * 25.0 * time), 1.0 + left);
        const auto sample = std::polar (0.1 * (1.0 + left), angle + turn * stationHz * time)
                            + std::polar (0.4, -turn * stationHz * time);
        iq[0].push_back (static_cast<float> (sample.real()));
        iq[1].push_back (static_cast<float> (sample.imag()));
    }
    return iq;
}
} // namespace

TEST_CASE_METHOD (BounceFixture, "A bounce is the engine's output, bit for bit, on any number of threads")
{
    Channels input;
    for (const auto channel : { 1, 2, 3 })
    {
        auto& samples =
            input.emplace_back (sumOf (tone (20000, 300.0 * channel, 48000.0), seededNoise (20000, channel, 0.003)));
        std::fill_n (samples.begin() + 4000 * channel, 100, 0.0f);
    }
    writeSound (job.input, soundOf (input));
    job.settings = GENERATE (
        Settings { .carrierHz = 1850.0, .bandwidthHz = 3100.0, .window = Window::master },
        Settings { .bandwidthHz = 9000.0, .noise = NoiseSource::automatic, .repairDropouts = true },
        Settings { .noise = NoiseSource::level, .link = Link::on, .window = Window::live, .repairClicks = true },
        Settings { .bandwidthHz = 8000.0,
                   .noise = NoiseSource::level,
                   .repairClips = true,
                   .repairDropouts = true,
                   .repairClicks = true },
        Settings { .window = Window::live, .repairClips = true, .repairDropouts = true, .repairClicks = true });
    job.deviationFile = folder / "std.wav";
    const auto expected = render (input, job.settings, { .withDeviation = true });

    for (const auto threads : { 1, 2 })
    {
        CAPTURE (threads, job.settings.bandwidthHz, job.settings.repairClicks);
        job.threads = threads;
        run();
        CHECK ((readSound (job.output).channels == soundOf (expected.output).channels));
        CHECK ((readSound (job.deviationFile).channels == soundOf (expected.deviation).channels));
    }
}

TEST_CASE_METHOD (BounceFixture, "The report and the labels name each repair, within the file")
{
    auto samples = tone (24000, 440.0, 48000.0);
    std::fill_n (samples.begin() + 9600, 48, NAN);
#ifndef _WIN32 // There the path's backslashes need escaping instead.
    job.input = folder / "say \"when\".wav";
#endif
    writeSound (job.input, soundOf ({ tone (24000, 440.0, 48000.0), samples }));
    job.settings.window = Window::mix;
    job.marked = { { 0.499, 0.6 } };
    job.reportFile = folder / "report.json";
    job.labelsFile = folder / "labels.txt";
    CHECK (bounce (job).repairs.at ("missing") == 3);

    const auto report = nlohmann::json::parse (contentsOf (job.reportFile));
    CHECK (report["input"] == job.input.string());
    CHECK (report["counts"]["missing"] == 3);
    REQUIRE (report["repairs"].size() == 3);
    CHECK (report["repairs"][0]["channel"] == 2);
    CHECK (report["repairs"][0]["start"] == 9600);
    CHECK (report["repairs"][0]["std"] > 0.0);
    CHECK (report["repairs"][2]["end"] == 24000);
    CHECK (readLabels (job.labelsFile, 48000.0)
           == std::vector<Label> { { { 0.2, 0.201 }, 1 }, { { 0.499, 0.5 }, 0 }, { { 0.499, 0.5 }, 1 } });
}

TEST_CASE_METHOD (BounceFixture, "Noise is learnt from the stretch that is named")
{
    auto samples = seededNoise (48000, 1, 0.01);
    std::fill_n (samples.begin(), 12000, 0.0f);
    writeSound (job.input, soundOf ({ samples }));
    job.settings.window = Window::mix;

    job.learnNoise = { 0.0, 0.2 };
    checkRefused ("heard nothing");
    job.learnNoise = { 1.5, 2.0 };
    checkRefused ("ends at 1 s");
    job.learnNoise = { 0.3, 0.8 };
    run();
    CHECK (rmsOf (readSound (job.output).narrow (0)) < rmsOf (samples) / 5.0);
}

TEST_CASE_METHOD (BounceFixture, "Another sample rate keeps the duration, the alignment and the level")
{
    const auto rateHz = GENERATE (8000, 44100, 192000);
    writeSound (job.input, soundOf ({ tone (24000, 1000.0, 48000.0) }));
    job.rateHz = rateHz;
    run();

    const auto result = readSound (job.output);
    CHECK (result.rateHz == rateHz);
    REQUIRE (result.frames() == rateHz / 2);
    CHECK (
        relativeErrorDb (inner (result.narrow (0), rateHz / 20), inner (tone (rateHz / 2, 1000.0, rateHz), rateHz / 20))
        < -120.0);
}

TEST_CASE_METHOD (BounceFixture, "Below 8 kHz the band is still in Hz")
{
    const auto wanted = tone (6000, 300.0, 2000.0, 0.3);
    writeSound (job.input,
                soundOf ({ sumOf (tone (6000, 600.0, 2000.0, 0.3), wanted) }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, 2000));
    job.settings = { .carrierHz = 300.0, .bandwidthHz = 200.0 };
    run();
    CHECK (relativeErrorDb (inner (readSound (job.output).narrow (0), 1000), inner (wanted, 1000)) < -100.0);
}

TEST_CASE_METHOD (BounceFixture, "A high-pass cuts the lows and is open above at any sample rate")
{
    const auto rateHz = GENERATE (2000, 48000, 96000);
    const auto wanted = tone (3 * rateHz, 0.48 * rateHz, rateHz, 0.3);
    writeSound (job.input, soundOf ({ sumOf (tone (3 * rateHz, 40.0, rateHz, 0.3), wanted) },
                                    SF_FORMAT_WAV | SF_FORMAT_FLOAT, rateHz));
    // What --band 80: sets.
    job.settings = { .carrierHz = 96040.0, .bandwidthHz = 191920.0, .window = Window::master };
    run();

    // At 2 kHz the filter rings for 1.2 s.
    const auto margin = 5 * rateHz / 4;
    CHECK (relativeErrorDb (inner (readSound (job.output).narrow (0), margin), inner (wanted, margin)) < -100.0);
}

TEST_CASE_METHOD (BounceFixture, "A station in an I/Q capture comes out at 48 kHz with left on the left")
{
    const auto rateHz = GENERATE (96000, 1024000);
    const auto swapped = rateHz > 96000;
    const auto tuneHz = -0.3 * rateHz;
    auto capture = capturedBroadcast (rateHz, tuneHz + 37.0, 2.0);
    std::fill_n (capture[0].begin() + rateHz * 3 / 2, rateHz / 1000, NAN);
    if (swapped)
        std::swap (capture[0], capture[1]);
    writeSound (job.input, soundOf (capture, SF_FORMAT_WAV | SF_FORMAT_FLOAT, rateHz));
    job.settings = { .mode = Mode::demodulate,
                     .bandwidthHz = 20000.0,
                     .scheme = Scheme::cquam,
                     .emphasis = Emphasis::none,
                     .iq = true,
                     .swapIq = swapped,
                     .tuneHz = tuneHz };
    job.reportFile = folder / "report.json";
    CHECK (run().empty());

    const auto heard = readSound (job.output);
    CHECK (heard.rateHz == 48000);
    REQUIRE (heard.frames() == 96000);
    const auto settled = [] (const Signal& samples)
    { return Signal (samples.begin() + 60000, samples.begin() + 90000); };
    CHECK (relativeErrorDb (settled (heard.narrow (0)), settled (tone (96000, 1000.0, 48000.0))) < -25.0);
    CHECK (rmsOf (settled (heard.narrow (1))) < 0.02);

    const auto report = nlohmann::json::parse (contentsOf (job.reportFile));
    CHECK (report["counts"]["missing"] > 0);
    CHECK (report["radio"]["locked"] == true);
    CHECK (report["radio"]["pilot"] == true);
    CHECK (report["radio"]["offsetHz"].get<double>() == Approx (37.0).margin (0.5));
}

TEST_CASE_METHOD (BounceFixture, "The DC spike of a wide capture is removed")
{
    constexpr int rateHz = 512000;
    auto capture = capturedBroadcast (rateHz, 8037.0, 3.0);
    capture[0] = sumOf (capture[0], Signal (capture[0].size(), 0.01f));
    writeSound (job.input, soundOf (capture, SF_FORMAT_WAV | SF_FORMAT_FLOAT, rateHz));
    job.settings = {
        .mode = Mode::demodulate, .bandwidthHz = 20000.0, .scheme = Scheme::cquam, .iq = true, .tuneHz = 8000.0
    };
    run();
    CHECK (rmsOf (std::span<const float> (readSound (job.output).narrow (1)).subspan (96000, 24000)) < 0.002);
}

TEST_CASE_METHOD (BounceFixture, "A bounce says how far C-QUAM was limited")
{
    job.settings = { .mode = Mode::modulate, .bandwidthHz = 20000.0, .scheme = Scheme::cquam, .iq = true };
    for (const auto amplitude : { 0.45, 0.9 })
    {
        writeSound (job.input, soundOf ({ tone (9600, 500.0, 48000.0, amplitude) }));
        CHECK (holds (run(), "limited by up to ") == (amplitude > 0.5));
    }
}

TEST_CASE_METHOD (BounceFixture, "Demodulating, and modulating to I/Q, write two channels from one")
{
    writeSound (job.input, soundOf ({ seededNoise (4800) }));
    job.settings = GENERATE (Settings { .mode = Mode::demodulate, .carrierHz = 12000.0, .bandwidthHz = 8000.0 },
                             Settings { .mode = Mode::modulate, .bandwidthHz = 8000.0, .iq = true });
    run();
    CHECK (readSound (job.output).channels.size() == 2);
}

TEST_CASE_METHOD (BounceFixture, "A plot that cannot be written is called by the name that was given")
{
    struct FailingPlotter final : BouncePlotter
    {
        void addAudio (const float* const*, const float* const*, const float* const*, int) override {}
        void addRepair (const RepairEvent&) override {}
        void write (const Path& path, const std::string&) override { throw std::runtime_error (path.string()); }
    };
    writeSound (job.input, soundOf ({ seededNoise (100) }));
    job.plotFile = folder / "plot.png";
    job.makePlotter = [] (double, int) { return std::make_unique<FailingPlotter>(); };
    checkRefused ("plot.png: cannot be written");
}

TEST_CASE_METHOD (BounceFixture, "A private output stays private when it is replaced")
{
    writeSound (job.input, soundOf ({ seededNoise (100) }));
    writeBytes (job.output, "earlier");
    std::filesystem::permissions (job.output, std::filesystem::perms::owner_all);
    const auto before = std::filesystem::status (job.output).permissions();
    run();
    CHECK (std::filesystem::status (job.output).permissions() == before);
}

TEST_CASE_METHOD (BounceFixture, "Nothing is replaced by accident")
{
    writeSound (job.input, soundOf ({ seededNoise (4800) }));
    const auto original = contentsOf (job.input);
    writeBytes (job.output, "earlier");

    SECTION ("An existing output")
    {
        job.replace = false;
        checkRefused ("already exists");
    }
    SECTION ("The input, under another name")
    {
        job.deviationFile = folder / "link.wav";
#ifdef _WIN32 // Symbolic links need a privilege there.
        std::filesystem::create_hard_link (job.input, job.deviationFile);
#else
        std::filesystem::create_symlink (job.input, job.deviationFile);
#endif
        checkRefused ("an input is never replaced");
    }
    SECTION ("Any file that is read, by any output, under any name")
    {
        const auto read = GENERATE (&BounceJob::input, &BounceJob::presetFile, &BounceJob::missingFile);
        const auto written = GENERATE (&BounceJob::output, &BounceJob::deviationFile, &BounceJob::reportFile,
                                       &BounceJob::labelsFile, &BounceJob::plotFile);
        job.*read = folder / "kept.wav";
        writeBytes (job.*read, original);
        std::filesystem::create_hard_link (job.*read, folder / "twin.wav");
        std::filesystem::create_directory (folder / "sub");
#ifdef _WIN32
        std::filesystem::create_directory (folder / "via");
#else
        std::filesystem::create_directory_symlink (folder / "sub", folder / "via");
#endif
        for (const auto* name : { "kept.wav", "twin.wav", "via/../kept.wav" })
        {
            auto clashing = job;
            clashing.*written = folder / name;
            CHECK_THROWS_WITH (bounce (clashing), Catch::Contains ("an input is never replaced"));

            // In a batch it may be another job that reads it.
            clashing.*read = folder / "other.wav";
            auto reading = job;
            reading.output = folder / "no/such/folder.wav";
            CHECK (holds (bounceAll ({ clashing, reading }, 1)[0].failure, "an input is never replaced"));
        }
        CHECK ((contentsOf (job.*read) == original));
    }
#ifndef _WIN32
    SECTION ("A link, or the file that it leads to")
    {
        job.reportFile = folder / "link.json";
        std::filesystem::create_symlink (folder / "elsewhere.json", job.reportFile);
        checkRefused ("is a link");
    }
#endif
    SECTION ("One output by another")
    {
        job.deviationFile = folder.path() / "." / "out.wav";
        checkRefused ("two outputs");
    }
    SECTION ("By a bounce that is cancelled")
    {
        job.reportFile = folder / "report.json";
        CHECK_THROWS_AS (bounce (job, [] (double) { return false; }), BounceCancelled);
        CHECK (folder.names() == Names { "in.wav", "out.wav" });
    }
    CHECK ((contentsOf (job.input) == original));
    CHECK (contentsOf (job.output) == "earlier");
}
} // namespace sincere::test
