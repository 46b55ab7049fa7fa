#include "Bounce/BounceFixture.h"
#include "Bounce/Drivers.h"
#include "Bounce/RailSurvey.h"
#include "Engine/Render.h"
#include "Files/Audio/AudioReader.h"

namespace sincere::test
{
namespace
{
constexpr int piecesRateHz = 8000, piecesFrames = 20 * piecesRateHz;

struct Collected : DriverOutput
{
    Collected (const BounceJob& job, const BouncePlan& plan, SampleRange range)
    {
        planeCount = 1;
        driveInPieces (job, plan, range, *this);
    }

    void add (const RepairEvent& event) final { events.push_back (event); }
    void add (const float* const* planes, int frames, const RadioStatus&) final
    {
        audio.insert (audio.end(), planes[0], planes[0] + frames);
    }
    void add (const Reduction&) final {}

    Signal audio;
    std::vector<RepairEvent> events;
};

/// A noisy chord, with a gap across the place where its two pieces meet.
struct PieceFixture : BounceFixture
{
    PieceFixture()
    {
        input = sumOf (clean, seededNoise (piecesFrames, 1, 0.002));
        std::fill_n (input.begin() + gap.start, gap.length(), 0.0f);
        writeSound (job.input, soundOf ({ input }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, piecesRateHz));
        job.settings = { .window = Window::whole, .repairDropouts = true };
    }

    BouncePlan plan() const { return { job, AudioReader (job.input).info() }; }

    Signal clean =
        sumOf (tone (piecesFrames, 217.0, piecesRateHz, 0.3, 1.0), tone (piecesFrames, 531.0, piecesRateHz, 0.1));
    Signal input;
    SampleRange gap { piecesFrames / 2 - 20, piecesFrames / 2 + 20 };
};
} // namespace

TEST_CASE_METHOD (PieceFixture, "A gap across two pieces is one event and is repaired, and the rest is untouched")
{
    const auto planned = plan();
    REQUIRE (Pieces (planned).kept (0).end == piecesFrames / 2);
    const Collected all (job, planned, { 0, piecesFrames });

    REQUIRE (all.events.size() == 1);
    CHECK (all.events[0].range == gap);
    const auto inGap = [this] (const Signal& audio) { return std::span (audio).subspan (gap.start, gap.length()); };
    CHECK (relativeErrorDb (inGap (all.audio), inGap (clean)) < -35.0);

    std::ranges::copy (inGap (all.audio), input.begin() + gap.start);
    CHECK ((all.audio == input));
}

TEST_CASE_METHOD (PieceFixture, "A range rendered alone, on any number of cores, equals that part of the whole")
{
    job.settings.noise = GENERATE (NoiseSource::off, NoiseSource::automatic);
    const auto planned = plan();
    job.threads = 1;
    const Collected all (job, planned, { 0, piecesFrames });

    job.threads = 2;
    for (const auto range : { SampleRange { 0, piecesFrames }, SampleRange { 1000, 1001 }, gap,
                              SampleRange { piecesFrames / 2 + 1, piecesFrames } })
    {
        CAPTURE (range.start, range.end);
        CHECK ((Collected (job, planned, range).audio
                == Signal (all.audio.begin() + range.start, all.audio.begin() + range.end)));
    }
}

TEST_CASE_METHOD (PieceFixture, "Rails are sought again only in channels that clip or wrap somewhere")
{
    auto clippedAtEnd = clean, wrapped = clean, withHoles = clean;
    for (auto& sample : std::span (clippedAtEnd).last (piecesRateHz))
        sample = std::max (sample, -0.2f);
    for (auto& sample : wrapped)
        sample = std::remainder (3.0f * sample, 2.0f);
    withHoles[1000] = withHoles[1002] = withHoles.back() = std::numeric_limits<float>::quiet_NaN();
    writeSound (job.input,
                soundOf ({ clean, withHoles, clippedAtEnd, wrapped }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, piecesRateHz));
    job.settings.repairClips = true;

    const auto planned = plan();
    const auto rails = surveyRails (job, planned, Pieces (planned), {});
    REQUIRE (rails.size() == 2);
    for (const auto& piece : rails)
    {
        for (int channel = 0; channel < 4; ++channel)
            for (const auto& belief : piece[channel])
                CHECK (belief.isRuledOut == (channel < 2));
        CHECK (piece[2][1].rail.highest == 0.2f);
    }
}

TEST_CASE_METHOD (PieceFixture, "A whine stays away where two pieces meet in a long pause")
{
    // Three loud seconds, and then only the whine and some hiss.
    input = sumOf (tone (piecesFrames, 700.0, piecesRateHz, 0.003), seededNoise (piecesFrames, 1, 0.0003));
    for (int n = 0; n < 3 * piecesRateHz; ++n)
        input[n] += n % 4000 < 2000 ? clean[n] : 0.0f;
    writeSound (job.input, soundOf ({ input }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, piecesRateHz));
    job.settings = { .noise = NoiseSource::automatic, .window = Window::whole };

    const auto planned = plan();
    const SampleRange afterSeam { piecesFrames / 2 + 1000, piecesFrames / 2 + 4 * piecesRateHz };
    const Collected all (job, planned, { 0, piecesFrames }), part (job, planned, afterSeam);
    CHECK (20.0 * std::log10 (rmsOf (part.audio) / rmsOf (std::span (input).last (piecesRateHz))) < -22.0);
    CHECK (std::equal (part.audio.begin(), part.audio.end(), all.audio.begin() + afterSeam.start));
}

TEST_CASE_METHOD (PieceFixture, "Pieces leave no seam where one engine would have none")
{
    job.settings.noise = NoiseSource::level;
    job.settings.noiseLevelDb = -54.0;
    job.settings.bandwidthHz = 3000.0;
    const auto unbroken = render ({ input }, job.settings, { .sampleRateHz = piecesRateHz, .pace = Pace::offline });
    const Collected all (job, plan(), { 0, piecesFrames });

    const auto nearSeam = [] (const Signal& audio) { return inner (audio, piecesFrames / 2 - piecesRateHz / 4); };
    CHECK (relativeErrorDb (nearSeam (all.audio), nearSeam (clean))
           < relativeErrorDb (nearSeam (unbroken.output[0]), nearSeam (clean)) + 1.0);
}
} // namespace sincere::test
