#include "App/Launch.h"
#include "Support/AllocationCounter.h"

namespace sincere::test
{
namespace
{
struct PlayerFixture
{
    explicit PlayerFixture (Signal audio, int rateHz = 48000) : input (std::move (audio))
    {
        writeSound (scratch / "in.wav", soundOf ({ input }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, rateHz));
        launch.open (scratch / "in.wav");
        launch.settle();
    }

    Workbench& bench() { return *launch.studio.workbench(); }
    Signal part (int start, int end) const { return { input.begin() + start, input.begin() + end }; }

    Signal input;
    ScratchFolder scratch;
    Launch launch { scratch, true };
};
} // namespace

TEST_CASE ("The player loops a selection without a gap, from the cursor")
{
    PlayerFixture fixture (seededNoise (9000));
    auto& bench = fixture.bench();
    bench.select (TimeRange { bench.secondsAt (1000), bench.secondsAt (4000) });
    bench.moveCursor (bench.secondsAt (2500));
    bench.setLooping (true);
    bench.togglePlaying();

    auto expected = fixture.part (2500, 4000);
    for (int pass = 0; pass < 2; ++pass)
        std::ranges::copy (fixture.part (1000, 4000), std::back_inserter (expected));
    CHECK ((fixture.launch.listen (expected.size()) == expected));
}

TEST_CASE ("A box plays only its band")
{
    const auto inBand = tone (24000, 1000.0, 48000.0, 0.1, 1.0);
    PlayerFixture fixture (
        sumOf (sumOf (inBand, tone (24000, 200.0, 48000.0, 0.4)), tone (24000, 5000.0, 48000.0, 0.4)));
    fixture.bench().select (TimeRange { 0.0, 0.5, FrequencyBand { 500.0, 2000.0 } });
    fixture.bench().togglePlaying();
    const auto heard = fixture.launch.listen (20000);
    CHECK (peakOf (std::span (heard).last (9600)) == Approx (0.1).margin (0.001));
}

TEST_CASE ("The cursor is where the sound is, a pause stops at once, and playing goes on from there")
{
    PlayerFixture fixture (seededNoise (20000));
    auto& bench = fixture.bench();
    auto& player = bench.player();
    const auto guardLatency = fixture.launch.studio.latencySamples();
    bench.togglePlaying();

    // The peak guard holds back the end of each block.
    constexpr int played = 20 * 256;
    CHECK ((fixture.launch.listen (played - guardLatency) == fixture.part (0, played - guardLatency)));
    CHECK (player.position() == played - guardLatency - Speaker::latencySamples);

    bench.togglePlaying();
    CHECK (player.position() == played);
    const auto last = fixture.launch.speaker().pull();
    CHECK (peakOf (std::span (last).subspan (guardLatency)) == 0.0);

    bench.togglePlaying();
    CHECK ((fixture.launch.listen (20000 - played) == fixture.part (played, 20000)));
    runUntil ([&] { return fixture.launch.speaker().pull().back() == 0.0f && ! player.isPlaying(); });
    CHECK (player.position() == 0);

    Channels block (2, Signal (64));
    const AllocationCounter counter;
    player.render (std::array { block[0].data(), block[1].data() }.data(), 64);
    const auto allocations = counter.count();
    CHECK (allocations == 0);
}

TEST_CASE ("A repair is heard before and then after, at the right pitch on a device of another rate")
{
    auto damaged = tone (16000, 500.0, 16000.0, 0.5, 1.0);
    std::fill_n (damaged.begin() + 8000, 32, 0.9f);
    PlayerFixture fixture (damaged, 16000);
    fixture.bench().select (TimeRange { 0.5, 0.502 });
    fixture.bench().repairSelection();

    const auto before = fixture.launch.listen (40000);
    CHECK (fixture.bench().player().tapOfPass() == Tap::input);
    CHECK (peakOf (before) > 0.85);

    runUntil ([&] { return fixture.launch.speaker().pull(), fixture.bench().player().tapOfPass() == Tap::result; });
    const auto after = fixture.launch.listen (40000);
    const auto steady = std::span (after).subspan (4000);
    CHECK (peakOf (steady) == Approx (0.5).margin (0.01));
    CHECK (relativeErrorDb (steady.last (steady.size() - 96), steady.first (steady.size() - 96)) < -40.0);
}
} // namespace sincere::test
