#include "Support/Catch.h"
#include "Support/Signals.h"
#include "Trials/Trial.h"

using namespace sincere;
using namespace sincere::test;

TEST_CASE ("The trials clip to the distortion asked for")
{
    const trials::Recording clean { 8000.0, { seededNoise (8000) } };
    const auto damaged = trials::clipped (clean, 7.0);
    CHECK (relativeErrorDb (damaged.channels[0], clean.channels[0]) == Approx (-7.0).margin (0.01));
    CHECK (trials::snrDb (clean, damaged, clean.whole()) == Approx (7.0).margin (0.01));
}

TEST_CASE ("The trials puncture only programme, and score each gap by itself")
{
    trials::Recording clean { 8000.0, { tone (16000, 440.0, 8000.0) } };
    std::fill_n (clean.channels[0].begin(), 4000, 0.0f);
    const auto holed = trials::punctured (clean, 10.0, 1);
    REQUIRE (holed.gaps.size() == 3);

    // A gap left as zeros has an error equal to the signal, and a sine spends a third of its time within half its peak.
    const trials::Recording deviation { 8000.0, { Signal (16000, 0.25f / 1.96f) } };
    const auto score = trials::scoreGaps (clean, holed.gaps, { holed.damaged, deviation });
    CHECK (score.snrDb == Approx (0.0).margin (1e-6));
    CHECK (score.coverage == Approx (1.0 / 3.0).margin (0.05));
}

TEST_CASE ("The trials say why a recording is unfit")
{
    const auto check = [] (const Signal& signal) { trials::checkFitForTrials ({ 8000.0, { signal } }, "take.wav"); };
    auto holed = seededNoise (8000);
    CHECK_NOTHROW (check (holed));
    holed[100] = std::numeric_limits<float>::quiet_NaN();
    CHECK_THROWS_WITH (check (holed), Catch::Contains ("missing samples"));
    CHECK_THROWS_WITH (check (seededNoise (7000)), Catch::Contains ("shorter"));
    CHECK_THROWS_WITH (check (Signal (8000)), Catch::Contains ("silent"));
}
