#include "Gp/Estimate.h"
#include "Gp/LevelPenalty.h"
#include "Gp/Training.h"
#include "Oracle.h"
#include "Support/Catch.h"

#include <numeric>

using namespace sincere::gp;
using namespace sincere::test;

TEST_CASE ("The likelihood's gradient matches finite differences")
{
    auto times = randomTimes (80, 0.0, 30.0);
    times[1] = times[0];
    times[3] = times[2] + 1.0e-9;
    const Observations data (times, sampled (bandLimitedSignal (0.1, 0.6), times, 0.2));
    const PolynomialFit trend (data, 2);
    const auto residual = trend.subtractedFrom (data);
    const auto likelihood = GENERATE_COPY (Likelihood ({ residual }, trend),
                                           Likelihood ({ residual.slice (0, 30), residual.slice (30, 79) }, trend));

    const Model model { sincKernel (0.7, 0.3, 0.35) + sincKernel (0.2, 0.5, 0.3)
                            + spectralMixtureKernel ({ { 0.3, 0.4, 0.1 } }),
                        0.05, 1 };
    const auto gradient = likelihood (model, Likelihood::Derivatives::all).gradient;
    REQUIRE (gradient.size() == 10);
    for (size_t i = 0; i < gradient.size(); ++i)
    {
        const auto movedBy = [&] (double step)
        {
            auto parameters = parametersOf (model);
            parameters[i] += step;
            return likelihood (withParameters (model, parameters)).value;
        };
        CHECK (gradient[i]
               == Approx ((movedBy (1.0e-5) - movedBy (-1.0e-5)) / 2.0e-5).epsilon (1.0e-4).margin (1.0e-4));
    }
}

TEST_CASE ("Either optimiser finds a sinc kernel's band and noise, in any units")
{
    const auto optimiser = GENERATE (Optimiser::lbfgs, Optimiser::bobyqa);
    const auto low = GENERATE (0.0, 0.6);
    const double second = GENERATE (1.0, 1.0e6);
    auto times = randomTimes (250, 0.0, 100.0);
    auto values = sampled (bandLimitedSignal (low, low + 0.25), times, 0.1);
    for (size_t i = 0; i < times.size(); ++i)
    {
        times[i] = (times[i] + 5000.0) * second;
        values[i] = (values[i] + 300.0) / second;
    }

    const auto model = train ({ times, values }, { .optimiser = optimiser });
    CHECK (model.kernel.support()[0].low * second == Approx (low).margin (0.015));
    CHECK (model.kernel.support()[0].high * second == Approx (low + 0.25).margin (0.015));
    CHECK (std::sqrt (model.noiseVariance) * second == Approx (0.1).epsilon (0.2));
    CHECK (model.trendDegree == 0);
}

TEST_CASE ("What is given stays fixed while the rest is learnt")
{
    const auto times = randomTimes (200, 0.0, 100.0);
    const Observations data (times, sampled (bandLimitedSignal (1.9, 2.1), times, 0.1));

    const auto withCarrier = train (data, { .carrier = 2.0, .noiseVariance = 0.02 });
    CHECK (withCarrier.kernel.support()[0].centre() == Approx (2.0));
    CHECK (withCarrier.kernel.support()[0].width() == Approx (0.2).margin (0.03));
    CHECK (withCarrier.noiseVariance == Approx (0.02));

    const auto withBandwidth = train (data, { .bandwidth = 0.22, .signalVariance = 1.5 });
    CHECK (withBandwidth.kernel.support()[0].centre() == Approx (2.0).margin (0.02));
    CHECK (withBandwidth.kernel.support()[0].width() == Approx (0.22));
    CHECK (withBandwidth.kernel.variance() == Approx (1.5));
}

TEST_CASE ("A learnt sum of rectangles leaves noise to the noise term and forecasts a season on a trend")
{
    const auto signal = [] (double t)
    { return 300.0 + 0.02 * t * t + 3.0 * std::sin (2.0 * pi * t) + std::sin (4.0 * pi * t); };
    Values months, future;
    for (int i = 0; i < 324; ++i)
        (i < 300 ? months : future).push_back (i / 12.0);
    const Observations data (months, sampled (signal, months, 0.2));
    const auto model = train (data, { .family = Family::generalisedSinc });

    CHECK (model.trendDegree == 2);
    CHECK (std::sqrt (model.noiseVariance) == Approx (0.2).epsilon (0.2));
    CHECK (rmsDifference (estimate (data, model, { .times = future }).channels[0].mean, sampled (signal, future))
           < 0.4);
}

namespace
{
Values wholeNumbers (size_t count)
{
    Values times (count);
    std::iota (times.begin(), times.end(), 0.0);
    return times;
}

Estimate::Channel adaptiveEstimate (const Observations& data, const Values& times, size_t exactLimit = 600)
{
    const auto model = train (data, { .family = Family::generalisedSinc, .exactLimit = exactLimit });
    return estimate (data, model, { .times = times }).channels[0];
}
} // namespace

TEST_CASE ("Copies of rows change nothing")
{
    auto times = wholeNumbers (60), values = sampled (bandLimitedSignal (0.0, 0.1), times, 0.3);
    const auto clean = adaptiveEstimate ({ times, values }, { 10.0, 50.0 });
    for (size_t i = 0; i < 20; ++i)
    {
        times.push_back (times[i]);
        values.push_back (values[i]);
    }
    CHECK (adaptiveEstimate ({ times, values }, { 10.0, 50.0 }).deviation == clean.deviation);
}

TEST_CASE ("White noise is never learnt as signal, however small its unit")
{
    std::mt19937 random (GENERATE (range (1u, 9u)));
    std::normal_distribution<double> normal (0.0, 1.0e-60);
    Values values (100);
    std::generate (values.begin(), values.end(), [&] { return normal (random); });
    const auto model = train ({ wholeNumbers (100), values }, { .family = Family::generalisedSinc });
    CHECK (std::sqrt (model.noiseVariance) * 1.0e60 == Approx (1.0).epsilon (0.35));
}

TEST_CASE ("Levels that are learnt from short blocks leave no holes for the whole record to find")
{
    const auto times = wholeNumbers (1500);
    const auto signal = bandLimitedSignal (0.0, 0.1);
    const auto result = adaptiveEstimate ({ times, sampled (signal, times, 0.3) }, times, 160);
    CHECK (rmsDifference (result.mean, sampled (signal, times)) < 0.15);
}

TEST_CASE ("A long random walk with missing values keeps the detail that its periodogram hides")
{
    std::mt19937 random (1);
    std::normal_distribution<double> normal;
    Values times, values, missingTimes, missingValues;
    double position = 0.0;
    for (const double time : wholeNumbers (4000))
    {
        const bool isMissing = random() % 5 == 0;
        (isMissing ? missingTimes : times).push_back (time);
        (isMissing ? missingValues : values).push_back (position += normal (random));
    }
    CHECK (rmsDifference (adaptiveEstimate ({ times, values }, missingTimes).mean, missingValues) < 1.0);
}

TEST_CASE ("A random walk is seldom taken for a parabola")
{
    std::mt19937 random (1);
    std::normal_distribution<double> normal;
    int parabolas = 0;
    for (int run = 0; run < 100; ++run)
    {
        Values values (200);
        std::generate (values.begin(), values.end(), [&, sum = 0.0]() mutable { return sum += normal (random); });
        parabolas += detectTrendDegree ({ wholeNumbers (200), values }) == 2 ? 1 : 0;
    }
    CHECK (parabolas < 6);
}

TEST_CASE ("The penalty on levels has the gradient of its value")
{
    const auto times = randomTimes (80, 0.0, 30.0);
    const Training training;
    const TrainingData data ({ times, sampled (bandLimitedSignal (0.1, 0.6), times, 0.2) }, training);
    const Model model { generalisedSincKernel ([] (double f) { return std::exp (-9.0 * f); }, { 0.0, 0.9 }, 3), 0.05 };

    Likelihood::Result exact { .gradient = Values (10) };
    penaliseLevels (exact, model, data);
    for (const size_t i : { 0, 3, 6, 9 })
    {
        auto parameters = parametersOf (model);
        parameters[i] += 1.0e-6;
        Likelihood::Result moved;
        penaliseLevels (moved, withParameters (model, parameters), data);
        CHECK (exact.gradient[i] == Approx ((moved.value - exact.value) / 1.0e-6).margin (1.0e-4));
    }
}

TEST_CASE ("A band of interest that runs past the Nyquist frequency takes in no aliases")
{
    const auto family = GENERATE (Family::sinc, Family::generalisedSinc);
    Values times (200);
    for (size_t i = 0; i < times.size(); ++i)
        times[i] = 0.25 * i;
    const auto fast = [] (double t) { return std::sin (5.0 * t); };
    const Observations data (times, sampled ([&] (double t) { return std::sin (0.7 * t) + fast (t); }, times, 0.05));

    const Band band { 0.4, 50.0 };
    const auto model = train (data, { .family = family, .bandOfInterest = band });
    const auto mean = estimate (data, model, { .times = times, .quantities = { { band } } }).channels[0].mean;
    CHECK (model.kernel.support().back().high <= 2.0);
    CHECK (rmsDifference (mean, sampled (fast, times)) < 0.1);
}

TEST_CASE ("A spectral mixture finds two peaks")
{
    const auto times = randomTimes (250, 0.0, 80.0);
    const auto first = bandLimitedSignal (0.25, 0.35), second = bandLimitedSignal (0.95, 1.05, 4);
    const auto model = train ({ times, sampled ([&] (double t) { return first (t) + second (t); }, times, 0.1) },
                              { .family = Family::spectralMixture, .mixtureComponents = 2 });
    CHECK (model.kernel.bells[0].centre == Approx (0.3).margin (0.04));
    CHECK (model.kernel.bells[1].centre == Approx (1.0).margin (0.04));
}

TEST_CASE ("Training on a dense record finds a signal far below its noise")
{
    const auto times = randomTimes (30000, 0.0, 100.0);
    const auto model = train ({ times, sampled (bandLimitedSignal (0.0, 0.25), times, 3.0) });
    CHECK (model.kernel.support()[0].high == Approx (0.25).margin (0.02));
    CHECK (std::sqrt (model.noiseVariance) == Approx (3.0).epsilon (0.03));
}

TEST_CASE ("Every family copes with three points and with a constant")
{
    const auto family =
        GENERATE (Family::sinc, Family::generalisedSinc, Family::squaredExponential, Family::spectralMixture);
    const auto values = GENERATE (Values { 1.0, 3.0, 2.0 }, Values (20, 7.0), Values (20, 0.0));
    const Observations data (randomTimes (values.size(), 0.0, 1.0), values);
    const auto result = estimate (data, train (data, { .family = family }), { .times = data.times }).channels[0];

    CHECK (rmsDifference (result.mean, data.values) < (values.size() == 3 ? 1.0 : 1.0e-9));
    CHECK (std::isfinite (result.deviation[0]));
}
