#include "Gp/Estimate.h"
#include "Gp/Posterior.h"
#include "Oracle.h"
#include "Support/Catch.h"

using namespace sincere::gp;
using namespace sincere::test;

namespace
{
/// Before, among and beyond observations at 0 to 40.
const Values probeTimes { 17.3, -6.0, 0.01, 25.0, 39.5, 47.0 };

void checkAgainst (const DenseRegression& dense, const Covariance& cross, double priorVariance,
                   const Prediction& prediction, double tolerance)
{
    for (size_t i = 0; i < probeTimes.size(); ++i)
    {
        CHECK (prediction.mean[i] == Approx (dense.mean (probeTimes[i], cross)).margin (tolerance));
        CHECK (prediction.variance[i]
               == Approx (priorVariance - dense.explained (probeTimes[i], probeTimes[i], cross)).margin (tolerance));
    }
}

double toleranceOf (Solver solver)
{
    return solver == Solver::exact ? 1.0e-6 : 1.0e-3;
}
} // namespace

TEST_CASE ("Reconstruction and its likelihood match dense regression, with unsorted and repeated times")
{
    const auto solver = GENERATE (Solver::exact, Solver::sparse);
    const double carrier = GENERATE (0.0, 1.3);
    auto times = randomTimes (250, 0.0, 40.0);
    std::copy_n (times.begin(), 20, times.begin() + 100);
    const auto values = sampled (bandLimitedSignal (std::max (0.0, carrier - 0.15), carrier + 0.15), times, 0.1);

    const auto formula = sincFormula (1.2, carrier, 0.3);
    const DenseRegression dense (times, values, formula, 0.01);
    const Posterior posterior ({ times, values }, { sincKernel (1.2, carrier, 0.3), 0.01 }, { solver });

    checkAgainst (dense, formula, 1.2, posterior.predict (probeTimes), toleranceOf (solver));
    CHECK (posterior.logLikelihood() == Approx (dense.logLikelihood).margin (10.0 * toleranceOf (solver)));
    CHECK (posterior.covariance (probeTimes) (4, 5)
           == Approx (formula (39.5, 47.0) - dense.explained (39.5, 47.0, formula)).margin (toleranceOf (solver)));
}

TEST_CASE ("Both demodulated channels match dense regression")
{
    const auto solver = GENERATE (Solver::exact, Solver::sparse);
    const auto times = randomTimes (120, 0.0, 40.0);
    const auto values = sampled (bandLimitedSignal (1.8, 2.2), times, 0.1);
    const DenseRegression dense (times, values, sincFormula (1.0, 2.0, 0.4), 0.01);
    const Posterior posterior ({ times, values }, { sincKernel (1.0, 2.0, 0.4), 0.01 }, { solver });

    checkAgainst (
        dense, [] (double t, double s) { return plainSinc (0.4 * (t - s)) * std::cos (4.0 * pi * s); }, 1.0,
        posterior.predict (probeTimes, Quantity::channel1 (2.0)), toleranceOf (solver));
    checkAgainst (
        dense, [] (double t, double s) { return plainSinc (0.4 * (t - s)) * std::sin (4.0 * pi * s); }, 1.0,
        posterior.predict (probeTimes, Quantity::channel2 (2.0)), toleranceOf (solver));
}

TEST_CASE ("A band-pass across separate bands matches dense regression, with inducing points only for those bands")
{
    const auto solver = GENERATE (Solver::exact, Solver::sparse);
    const auto times = randomTimes (200, 0.0, 40.0);
    const auto values =
        sampled ([] (double t) { return std::sin (0.5 * t) + std::cos (2.0 * pi * 5.05 * t); }, times, 0.1);
    const auto low = sincFormula (1.0, 0.0, 0.4), high = sincFormula (2.0, 5.0, 0.4);
    const DenseRegression dense (
        times, values, [&] (double t, double s) { return low (t, s) + high (t, s); }, 0.01);
    const Posterior posterior ({ times, values }, { sincKernel (1.0, 0.0, 0.4) + sincKernel (2.0, 5.0, 0.4), 0.01 },
                               { solver });

    checkAgainst (dense, sincFormula (1.0, 5.1, 0.2), 1.0,
                  posterior.predict (probeTimes, Quantity::bandPass (5.0, 6.0)), toleranceOf (solver));
    CHECK (posterior.inducingCount() <= 3 * (20 + 17));
}

TEST_CASE ("The squared exponential's posterior matches dense regression, and its parts add up to it")
{
    const auto solver = GENERATE (Solver::exact, Solver::sparse);
    const auto times = randomTimes (150, 0.0, 40.0);
    const auto values = sampled (bandLimitedSignal (0.0, 0.2), times, 0.1);
    const auto formula = [] (double t, double s) { return std::exp (-std::pow (t - s, 2) / 4.5); };
    const Posterior posterior ({ times, values }, { squaredExponentialKernel (1.0, 1.5), 0.01 }, { solver });
    checkAgainst ({ times, values, formula, 0.01 }, formula, 1.0, posterior.predict (probeTimes), toleranceOf (solver));

    const Values time { 12.0 };
    CHECK (posterior.mean (time, Quantity::lowPass (0.1))[0] + posterior.mean (time, Quantity::highPass (0.1))[0]
           == Approx (posterior.mean (time)[0]).margin (1.0e-6));
}

TEST_CASE ("A trend is the limit of a vague polynomial prior")
{
    const auto solver = GENERATE (Solver::exact, Solver::sparse);
    const auto times = randomTimes (100, 0.0, 40.0);
    const auto values = sampled ([] (double t) { return 3.0 + 0.2 * t + std::sin (t); }, times, 0.1);
    const auto vague = [] (double t, double s)
    { return plainSinc (0.5 * (t - s)) + 1.0e6 * (1.0 + (t - 20.0) * (s - 20.0) / 400.0); };
    const DenseRegression dense (times, values, vague, 0.01);
    const auto prediction =
        Posterior ({ times, values }, { sincKernel (1.0, 0.0, 0.5), 0.01, 1 }, { solver }).predict (probeTimes);

    for (size_t i = 0; i < probeTimes.size(); ++i)
    {
        const double t = probeTimes[i];
        CHECK (prediction.mean[i] == Approx (dense.mean (t, vague)).margin (1.0e-3));
        CHECK (prediction.variance[i] == Approx (vague (t, t) - dense.explained (t, t, vague)).margin (1.0e-3));
    }
}

TEST_CASE ("Noiseless samples at the Nyquist rate give Whittaker-Shannon interpolation with vanishing variance")
{
    const int half = GENERATE (10, 200);
    Values times;
    for (int i = -half; i < half; ++i)
        times.push_back ((i + 0.5) / 4.0);
    const auto values = sampled ([] (double) { return 0.0; }, times, 1.0);
    const auto prediction = Posterior ({ times, values }, { sincKernel (1.0, 0.0, 4.0) }).predict (Values { 0.0 });

    double interpolated = 0.0;
    for (size_t i = 0; i < times.size(); ++i)
        interpolated += values[i] * plainSinc (4.0 * times[i]);
    CHECK (prediction.mean[0] == Approx (interpolated).margin (1.0e-8));
    CHECK (prediction.variance[0] == Approx (2.0 / (pi * pi * half)).epsilon (0.01));
}

TEST_CASE ("A white prior without noise gives the brick-wall filter")
{
    constexpr double rate = 8.0, bandwidth = 1.0;
    const double carrier = GENERATE (0.0, 2.0);
    Values times;
    for (int i = 0; i < 320; ++i)
        times.push_back (i / rate);
    const auto values = sampled ([] (double) { return 0.0; }, times, 1.0);
    const auto mean = Posterior ({ times, values }, { sincKernel (1.0, 0.0, rate) })
                          .mean (probeTimes, { Band::around (carrier, bandwidth) });

    const auto tap = sincFormula ((carrier > 0.0 ? 2.0 : 1.0) * bandwidth / rate, carrier, bandwidth);
    for (size_t p = 0; p < probeTimes.size(); ++p)
    {
        double filtered = 0.0;
        for (size_t i = 0; i < times.size(); ++i)
            filtered += values[i] * tap (probeTimes[p], times[i]);
        CHECK (mean[p] == Approx (filtered).margin (1.0e-8));
    }
}

TEST_CASE ("Answers at many times equal those at each time alone")
{
    const auto times = randomTimes (60, 0.0, 40.0), many = randomTimes (3000, -5.0, 45.0, 2);
    const Posterior posterior ({ times, sampled (bandLimitedSignal (0.0, 0.3), times, 0.1) },
                               { sincKernel (1.0, 0.0, 0.6), 0.01, 0 });
    const auto together = posterior.predict (many);
    for (size_t i = 0; i < 30; ++i)
    {
        const auto alone = posterior.predict (Values { many[i] });
        CHECK (together.mean[i] == Approx (alone.mean[0]).margin (1.0e-6));
        CHECK (together.variance[i] == Approx (alone.variance[0]).margin (1.0e-6));
    }
}

TEST_CASE ("Sample paths have the posterior's mean and covariance, and channels drawn together fit the data")
{
    const auto times = randomTimes (12, 0.0, 40.0);
    const auto values = sampled (bandLimitedSignal (0.9, 1.1), times);
    const Posterior posterior ({ times, values }, { sincKernel (1.0, 1.0, 0.2), 1.0e-6 });

    const Values pair { 45.0, 45.1 };
    const auto mean = posterior.mean (pair);
    const auto paths = posterior.samplePaths (pair, 4000, 1);
    double offset = 0.0, product = 0.0;
    for (const auto& path : paths[0])
    {
        offset += (path[0] - mean[0]) / 4000.0;
        product += (path[0] - mean[0]) * (path[1] - mean[1]) / 4000.0;
    }
    CHECK (std::abs (offset) < 0.06);
    CHECK (product == Approx (posterior.covariance (pair) (0, 1)).margin (0.07));

    const auto channels = posterior.samplePaths (times, 1, 1, { Quantity::channel1 (1.0), Quantity::channel2 (1.0) });
    for (size_t i = 0; i < times.size(); ++i)
        CHECK (channels[0][0][i] * std::cos (2.0 * pi * times[i]) + channels[1][0][i] * std::sin (2.0 * pi * times[i])
               == Approx (values[i]).margin (0.01));
}

TEST_CASE ("A long record is solved in windows, with honest error bars and no steps at the joints")
{
    const auto signal = bandLimitedSignal (0.0, 0.5);
    const auto times = randomTimes (30000, 0.0, 7500.0);
    Request request { .pathCount = 1 };
    for (int i = 0; i < 20000; ++i)
        request.times.push_back (3000.0 + 0.05 * i);
    const auto result =
        estimate ({ times, sampled (signal, times, 0.1) }, { sincKernel (1.0, 0.0, 1.0), 0.01, 0 }, request);
    const auto& [mean, deviation, paths] = result.channels[0];

    const Values zeros (mean.size());
    const double statedError = rmsDifference (deviation, zeros);
    CHECK (result.windowCount > 10);
    CHECK (rmsDifference (mean, sampled (signal, request.times)) == Approx (statedError).epsilon (0.15));
    CHECK (rmsDifference (mean, paths[0]) == Approx (statedError).epsilon (0.15));

    double sharpestBend = 0.0;
    for (size_t i = 3; i < mean.size(); ++i)
        sharpestBend = std::max (
            sharpestBend, std::abs (paths[0][i] - 3.0 * paths[0][i - 1] + 3.0 * paths[0][i - 2] - paths[0][i - 3]));
    CHECK (sharpestBend < 0.02);
}

TEST_CASE ("A band too narrow for the windows of a long record is still resolved")
{
    const auto times = randomTimes (20000, 0.0, 10000.0);
    const auto rest = bandLimitedSignal (0.3, 0.5);
    const auto tone = [] (double t) { return std::sin (2.0 * pi * 0.1 * t); };
    const auto values = sampled ([&] (double t) { return tone (t) + rest (t); }, times, 0.1);
    const Model model { sincKernel (1.0, 0.0, 1.0) + sincKernel (0.5, 0.1, 0.002), 0.01 };
    const auto result =
        estimate ({ times, values }, model, { .times = times, .quantities = { Quantity::bandPass (0.099, 0.101) } });

    CHECK (result.narrowedModel);
    CHECK (rmsDifference (result.channels[0].mean, sampled (tone, times)) < 0.08);
}

TEST_CASE ("The energy share of a band is that of the tone in it")
{
    Values times (400);
    for (size_t i = 0; i < times.size(); ++i)
        times[i] = 0.25 * i;
    const auto values =
        sampled ([] (double t) { return 50.0 + 2.0 * std::sin (0.6 * t) + std::sin (2.5 * t); }, times, 0.05);
    CHECK (energyShare ({ times, values }, { sincKernel (2.5, 0.0, 1.0), 0.0025, 0 }, { 0.0, 0.25 })
           == Approx (0.8).margin (0.02));
}

TEST_CASE ("An exact solve that is too large, and data that is not finite, are refused")
{
    const auto times = randomTimes (largestSolve + 1, 0.0, 1.0);
    CHECK_THROWS_AS (Posterior ({ times, times }, { sincKernel (1.0, 0.0, 1.0), 0.01 }, { Solver::exact }),
                     std::length_error);
    CHECK_THROWS_AS (Observations (Values { 0.0, NAN }, Values { 1.0, 2.0 }), std::invalid_argument);
    CHECK_THROWS_AS (Observations (Values { 0.0 }, Values { NAN }), std::invalid_argument);
}
