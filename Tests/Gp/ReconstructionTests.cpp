#include "Gp/LongGaps.h"
#include "Gp/RandomWalkTail.h"
#include "Gp/Reconstruction.h"
#include "Oracle.h"
#include "Support/Catch.h"

#include <numeric>

using namespace sincere::gp;
using namespace sincere::test;

namespace
{
Values countedTimes (size_t count)
{
    Values times (count);
    std::iota (times.begin(), times.end(), 0.0);
    return times;
}

Values withNoise (Values values, double noiseStd, unsigned seed)
{
    std::mt19937 random (seed + 1000);
    std::normal_distribution<double> normal (0.0, noiseStd);
    for (auto& value : values)
        value += normal (random);
    return values;
}

/// Its variance grows by 1 in a unit of time.
Values walkAt (const Values& sortedTimes, unsigned seed)
{
    std::mt19937 random (seed);
    std::normal_distribution<double> normal;
    Values walk { 0.0 };
    for (size_t i = 1; i < sortedTimes.size(); ++i)
        walk.push_back (walk.back() + normal (random) * std::sqrt (sortedTimes[i] - sortedTimes[i - 1]));
    return walk;
}

/// Three seasons of 120 days, a year apart, each with 18 nights of four readings.
Values nightlyTimes (unsigned seed)
{
    std::mt19937 random (seed);
    Values times;
    for (int night = 0; night < 54; ++night)
    {
        const int season = night % 3;
        const double day = 365.0 * season + static_cast<double> (random() % 120);
        for (const double time : randomTimes (4, day, day + 0.2, random()))
            times.push_back (time);
    }
    return times;
}

Reconstruction reconstructed (const Values& times, const Values& values)
{
    return { { times, values }, { .family = Family::generalisedSinc } };
}

double coveredShare (const Estimate::Channel& result, const Values& truth)
{
    double covered = 0.0;
    for (size_t i = 0; i < truth.size(); ++i)
        covered += std::abs (result.mean[i] - truth[i]) < 1.96 * result.deviation[i] ? 1.0 : 0.0;
    return covered / static_cast<double> (truth.size());
}
} // namespace

TEST_CASE ("A random walk's tail has the variance of its steps, and broadening tapers a kernel")
{
    const auto tail = randomWalkTail ({ 1.0e-4, 0.5 });
    for (const double lag : { 1.0, 2.0, 7.0 })
        CHECK (2.0 * (tail (0.0) - tail (lag)) == Approx (lag).epsilon (0.02));

    const auto sharp = sincKernel (1.0, 0.0, 0.1) + sincKernel (2.0, 0.5, 0.01);
    const auto broad = broadened (sharp, 0.01, 1.0);
    for (const double lag : { 0.0, 4.0, 12.0, 30.0 })
        CHECK (broad (lag) == Approx (sharp (lag) * std::exp (-2.0 * std::pow (pi * 0.01 * lag, 2))).margin (0.1));
}

TEST_CASE ("A random walk comes out no worse than it went in, with or without a cycle on it")
{
    const bool isEven = GENERATE (true, false);
    const auto [noiseStd, amplitude, limit] =
        GENERATE (table<double, double, double> ({ { 0.1, 0.0, 1.05 }, { 0.1, 5.0, 1.05 }, { 1.0, 0.0, 0.8 } }));
    constexpr unsigned runs = 3;
    double ratio = 0.0, covered = 0.0;
    for (unsigned seed = 1; seed <= runs; ++seed)
    {
        auto times = isEven ? countedTimes (250) : randomTimes (250, 0.0, 250.0, seed);
        std::sort (times.begin(), times.end());
        auto truth = walkAt (times, seed);
        for (size_t i = 0; i < times.size(); ++i)
            truth[i] += amplitude * std::sin (times[i]);

        const auto values = withNoise (truth, noiseStd, seed);
        const auto result = reconstructed (times, values).estimate ({ .times = times }).channels[0];
        ratio += rmsDifference (result.mean, truth) / rmsDifference (values, truth) / runs;
        covered += coveredShare (result, truth) / runs;
    }
    CAPTURE (isEven, noiseStd, amplitude);
    CHECK (ratio < limit);
    CHECK (covered > (noiseStd < 1.0 ? 0.95 : 0.85));
}

TEST_CASE ("A spike, a pulse or a jump on a sine is kept, and the rest is still denoised")
{
    const auto [length, limit] = GENERATE (table<size_t, double> ({ { 1, 0.35 }, { 4, 0.85 }, { 150, 1.05 } }));
    const auto times = countedTimes (250);
    auto truth = sampled ([] (double t) { return std::sin (t / 8.0); }, times);
    for (size_t i = 100; i < 100 + length; ++i)
        truth[i] += 5.0;

    const auto values = withNoise (truth, 0.05, 1);
    const auto result = reconstructed (times, values).estimate ({ .times = times }).channels[0];
    CAPTURE (length);
    CHECK (rmsDifference (result.mean, truth) < limit * rmsDifference (values, truth));
    CHECK (coveredShare (result, truth) > 0.9);
}

TEST_CASE ("A faulty reading spoils no other time, and its own band reaches the truth")
{
    const auto times = countedTimes (200);
    auto values = withNoise (sampled ([] (double t) { return std::sin (t / 8.0); }, times), 0.05, 1);
    values[50] = -999.0;
    const auto reconstruction = reconstructed (times, values);
    const auto result = reconstruction.estimate ({ .times = { 49.0, 50.0, 51.5 }, .pathCount = 1 }).channels[0];

    CHECK (reconstruction.spikeCount() == 1);
    CHECK (result.mean[0] == Approx (std::sin (49.0 / 8.0)).margin (0.05));
    CHECK (result.paths[0][2] == Approx (std::sin (51.5 / 8.0)).margin (0.1));
    CHECK (result.mean[1] + 1.96 * result.deviation[1] == Approx (std::sin (50.0 / 8.0)).margin (0.05));
}

TEST_CASE ("Gaussian noise, counts and noiseless values have no spikes")
{
    const auto times = countedTimes (150);
    const auto clean = sampled (bandLimitedSignal (0.0, 0.05), times);
    std::mt19937 random (1);
    Values counts (times.size());
    std::generate (counts.begin(), counts.end(), [&] { return random() % 6 == 0 ? 1.0 : 0.0; });

    for (const auto& values :
         { clean, withNoise (clean, 0.3, 1), withNoise (clean, 0.01, 2), counts, Values (150, 7.0) })
        CHECK (reconstructed (times, values).spikeCount() == 0);
}

TEST_CASE ("Between seasons of nightly readings the mean is calm and the band covers")
{
    const bool isPeriodic = GENERATE (false, true);
    constexpr unsigned runs = 4;
    double error = 0.0, covered = 0.0;
    for (unsigned seed = 1; seed <= runs; ++seed)
    {
        // Slow movements of several speeds, or a cycle faster than the nights.
        const auto slow = bandLimitedSignal (0.0, 0.002, seed), faster = bandLimitedSignal (0.0, 0.01, seed + 10);
        const auto signal = [&] (double t)
        { return 1.0 + (isPeriodic ? std::sin (2.0 * pi * t / 0.57) : slow (t) + 0.2 * faster (t)); };

        const auto times = nightlyTimes (seed), wanted = randomTimes (500, 0.0, 850.0);
        const auto truth = sampled (signal, wanted);
        const auto result =
            reconstructed (times, withNoise (sampled (signal, times), 0.1, seed)).estimate ({ .times = wanted });
        error += rmsDifference (result.channels[0].mean, truth) / runs;
        covered += coveredShare (result.channels[0], truth) / runs;
    }
    CAPTURE (isPeriodic);
    CHECK (error < (isPeriodic ? 0.5 : 0.6));
    CHECK (covered > (isPeriodic ? 0.87 : 0.9));
}
