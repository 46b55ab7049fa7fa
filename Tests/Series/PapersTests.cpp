#include "Series/Papers/Baselines.h"
#include "Series/Papers/Experiments.h"
#include "Series/Papers/Papers.h"
#include "Support/Catch.h"
#include "Support/Signals.h"

#include <sstream>

using namespace sincere::series;
using namespace sincere::series::papers;

TEST_CASE ("The baselines do what their names say")
{
    std::vector<double> times, tone;
    for (int i = 0; i < 1000; ++i)
        tone.push_back (std::cos (sincere::gp::twoPi * 0.1 * times.emplace_back (i)));

    CHECK (zeroPhaseButterworth (tone, 0.1, 10)[500] == Approx (0.5));
    CHECK (cubicSpline ({ times, tone }, { 500.5 })[0]
           == Approx (std::cos (sincere::gp::twoPi * 0.05)).margin (1.0e-3));
    CHECK (brickWall (tone, { 0.09, 0.11 })[0] == Approx (1.0));
    CHECK (std::abs (brickWall (tone, { 0.0, 0.09 })[0]) < 1.0e-9);
}

TEST_CASE ("GPLP beats the Butterworth filter")
{
    const auto outcome = lowPass ({}, 1);
    CHECK (outcome.median ("Mean squared error: GPLP, even")
           < outcome.median ("Mean squared error: Butterworth, even"));
    CHECK (outcome.median ("Mean squared error: GPLP, random") < 0.3);
}

TEST_CASE ("The papers command prints its table, and names missing data before it starts")
{
    std::ostringstream table;
    runPapers ({ .only = "figure-2", .runs = 2 }, table);
    CHECK (table.str().find ("| figure-2 | Channel 1 error, % |") != std::string::npos);
    CHECK_THROWS (runPapers ({ .dataFolder = "absent" }, table));
}

TEST_CASE ("The experiments on real data reach the papers' conclusions", "[data]")
{
    const auto data = sincere::test::dataFolder();
    if (! data)
        return;
    const auto folder = *data / "papers";

    CHECK (heartRate (folder, 1).median ("Difference of their log likelihoods") < 0.5);
    CHECK (carbonDioxide (folder, 1).median ("Error against the band of the full record, %") < 15.0);
    CHECK (sparseHeartRate (folder, 1).median ("Lean grid: error over the exact one's") < 1.05);

    const auto spoken = speech (folder, 5);
    CHECK (spoken.median ("Error, %: sinc") < spoken.median ("Error, %: cubic spline"));
    CHECK (spoken.median ("Power above 750 Hz, dB: sinc") < spoken.median ("Power above 750 Hz, dB: spectral mixture"));

    const auto energy = heartEnergy (folder, 1);
    CHECK (energy.median ("Energy below 0.05 Hz, %: hr.11839") + 10.0
           < energy.median ("Energy below 0.05 Hz, %: hr.7257"));
}
