#include "Bounce/BounceFixture.h"
#include "Bounce/Drivers.h"
#include "Files/Audio/AudioReader.h"

#include <random>

namespace sincere::test
{
namespace
{
/// A noisy chord in two pieces and two channels, each with the same three gaps.
struct RangeFixture : BounceFixture
{
    static constexpr int rateHz = 8000, frames = 20 * rateHz;
    static constexpr std::array<SampleRange, 3> gaps { { { 16000, 16040 }, { 79980, 80020 }, { 120000, 120040 } } };

    RangeFixture()
    {
        for (const auto seed : { 1, 2 })
        {
            auto& channel = input.emplace_back (
                sumOf (tone (frames, 150.0 + 67.0 * seed, rateHz, 0.3, 1.0), seededNoise (frames, seed, 0.002)));
            for (const auto gap : gaps)
                std::fill_n (channel.begin() + gap.start, gap.length(), 0.0f);
        }
        writeSound (job.input, soundOf (input, SF_FORMAT_WAV | SF_FORMAT_FLOAT, rateHz));
        job.settings = { .window = Window::whole, .repairDropouts = true };
    }

    static TimeRange timeOf (SampleRange range)
    {
        return { static_cast<double> (range.start) / rateHz, static_cast<double> (range.end) / rateHz };
    }

    static Signal part (const Signal& audio, SampleRange range)
    {
        return { audio.begin() + range.start, audio.begin() + range.end };
    }

    std::vector<Signal> bounced()
    {
        result = bounce (job);
        const auto sound = readSound (job.output);
        return { sound.narrow (0), sound.narrow (1) };
    }

    std::vector<Signal> input;
    BounceResult result;
};

struct FirstChannel : DriverOutput
{
    FirstChannel() { planeCount = 2; }
    void add (const RepairEvent&) final {}
    void add (const Reduction&) final {}
    void add (const float* const* planes, int frames, const RadioStatus&) final
    {
        audio.insert (audio.end(), planes[0], planes[0] + frames);
    }

    Signal audio;
};
} // namespace

TEST_CASE_METHOD (RangeFixture, "Any ranges are processed, with short fades inside them, and the rest is exact")
{
    job.settings = { .window = GENERATE (Window::live, Window::master, Window::whole), .gainDb = -20.0 };
    std::mt19937 random (GENERATE (1, 2));
    std::vector<SampleRange> ranges { { 0, 900 }, { 79990, 80050 }, { frames - 2000, frames } };
    for (std::int64_t start = 2000; start < 150000; start += 41000)
        ranges.push_back ({ start + std::uniform_int_distribution (0, 9000) (random),
                            start + std::uniform_int_distribution (9001, 30000) (random) });
    std::ranges::transform (ranges, std::back_inserter (job.ranges), timeOf);

    auto output = bounced()[1];
    for (const auto range : ranges)
    {
        const auto fade = std::min<std::int64_t> (rateHz / 100, range.length() / 10);
        for (auto n = range.start; n < range.end; ++n)
        {
            const auto depth = std::min (
                { fade, range.start == 0 ? fade : n - range.start, range.end == frames ? fade : range.end - 1 - n });
            const auto gain = 1.0 - 0.9 * static_cast<double> (depth + 1) / static_cast<double> (fade + 1);
            if (std::abs (output[n] - gain * input[1][n]) < 1e-7)
                output[n] = input[1][n];
            else
                output[n] = 9.0f;
        }
    }
    CHECK ((output == input[1]));
}

TEST_CASE_METHOD (RangeFixture,
                  "Only damage within a range is repaired and counted, and only there is anything removed")
{
    job.settings.window = GENERATE (Window::mix, Window::whole);
    job.settings.listen = Listen::removed;
    job.ranges = { { 9.0, 11.0 } };
    auto removed = bounced()[0];

    CHECK (result.found == "found 2 dropouts (10 ms)");
    CHECK (std::ranges::count (part (removed, gaps[1]), 0.0f) == 0);
    CHECK (std::ranges::count (removed, 0.0f) == frames - gaps[1].length());
}

TEST_CASE_METHOD (RangeFixture, "Outside a range, no sample format is dithered or rounded")
{
    const auto format = GENERATE (as<int> {}, SF_FORMAT_PCM_16, SF_FORMAT_PCM_32, SF_FORMAT_DOUBLE);
    auto sound = soundOf ({ input[0] }, SF_FORMAT_WAV | format, rateHz);
    for (auto& sample : sound.channels[0])
        sample *= 0.999999123;
    writeSound (job.input, sound);
    job.settings = { .window = Window::whole, .gainDb = -3.0 };
    job.ranges = { { 19.0, 30.0 } };
    bounce (job);

    const auto before = readSound (job.input).channels[0], after = readSound (job.output).channels[0];
    const auto firstChange = std::ranges::mismatch (before, after).in1 - before.begin();
    CHECK ((firstChange >= 19 * rateHz && firstChange < 19 * rateHz + 3));
}

TEST_CASE_METHOD (RangeFixture, "What was taken off is measured over the ranges")
{
    job.settings = { .noise = NoiseSource::level,
                     .noiseLevelDb = -54.0,
                     .window = GENERATE (Window::mix, Window::whole) };
    job.ranges = { { 3.0, 5.0 }, { 7.0, 8.0 } };
    bounced();
    CHECK (result.noise.value_or (RemovedNoise {}).levelDb == Approx (-54.5).margin (1.0));
}

TEST_CASE_METHOD (RangeFixture, "Protection gives back one channel's input, and changes no other repair")
{
    job.settings.window = GENERATE (Window::live, Window::whole);
    job.marked = { timeOf ({ 40000, 40030 }) };
    auto expected = bounced();
    for (const auto range : { gaps[1], SampleRange { 40000, 40030 } })
    {
        REQUIRE (part (expected[1], range) != part (input[1], range));
        std::ranges::copy (part (input[1], range), expected[1].begin() + range.start);
        job.protectedRanges.push_back ({ timeOf (range), 1 });
    }

    CHECK ((bounced() == expected));
    CHECK (result.repairs["dropout"] == 5);
    CHECK (result.repairs["missing"] == 1);
}

TEST_CASE_METHOD (RangeFixture, "With ranges and protection, a part rendered alone equals that part of the bounce")
{
    job.settings.noise = NoiseSource::automatic;
    job.ranges = { { 1.0, 3.0 }, { 9.5, 10.01 }, { 14.0, 16.0 } };
    job.protectedRanges = { { timeOf (gaps[2]) } };
    const auto whole = bounced()[0];

    const BouncePlan plan (job, AudioReader (job.input).info());
    for (const auto range : { SampleRange { 80001, 125000 }, SampleRange { 7000, 9000 } })
    {
        FirstChannel output;
        driveInPieces (job, plan, range, output);
        CHECK ((output.audio == part (whole, range)));
    }
}

TEST_CASE_METHOD (RangeFixture, "A range that cannot be processed is refused")
{
    job.ranges = { { 20.0, 21.0 } };
    checkRefused ("ends at 20 s, before the range");
    job.ranges = { { 1.0, 1.00001 } };
    checkRefused ("no sample within the range");
    job.settings = { .mode = Mode::demodulate, .iq = true };
    checkRefused ("cannot be modulated or demodulated");
}
} // namespace sincere::test
