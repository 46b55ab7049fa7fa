#include "Engine/Prior/SquaredExponential.h"
#include "Material.h"

#include <Eigen/Cholesky>
#include <numeric>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double gridRateHz = 8000.0, noiseRms = 0.05;
constexpr int drawLength = 32000, denseReach = 200;

/// A stationary Gaussian process: white noise of unit variance through these taps.
struct Process
{
    Signal taps;

    Signal draw() const { return convolved (seededNoise (drawLength, 7, 1.0), taps); }

    double covariance (Eigen::Index lag) const
    {
        double sum = 0.0;
        for (auto n = std::abs (lag); n < std::ssize (taps); ++n)
            sum += double (taps[n]) * taps[n - std::abs (lag)];
        return sum;
    }

    static Signal convolved (const Signal& input, const Signal& centredTaps)
    {
        const auto reach = std::ssize (centredTaps) / 2;
        Signal output (input.size());
        for (auto n = reach; n + reach < std::ssize (input); ++n)
            output[n] = std::inner_product (centredTaps.begin(), centredTaps.end(), input.begin() + n - reach, 0.0f);
        return output;
    }
};

/// Its covariance is a squared exponential with this length, times a cosine.
Process gaussianProcess (double lengthSamples, double centreHz)
{
    Signal taps;
    for (int lag = -100; lag <= 100; ++lag)
        taps.push_back (
            float (std::exp (-std::pow (lag / lengthSamples, 2.0)) * std::cos (twoPi * centreHz * lag / gridRateHz)));
    return { scaled (taps, 0.1 / (rmsOf (taps) * std::sqrt (taps.size()))) };
}

/// The exact posterior of one sample, given those within `denseReach` of it.
struct DensePosterior
{
    template <typename Covariance>
    explicit DensePosterior (Covariance covariance)
    {
        constexpr int size = 2 * denseReach + 1;
        const Eigen::VectorXd byLag = Eigen::VectorXd::NullaryExpr (size, covariance);
        Eigen::MatrixXd gram = Eigen::MatrixXd::NullaryExpr (
            size, size, [&] (Eigen::Index i, Eigen::Index j) { return byLag[std::abs (i - j)]; });
        const Eigen::VectorXd cross = gram.col (denseReach);
        gram.diagonal().array() += noiseRms * noiseRms;
        const Eigen::VectorXd solved = gram.llt().solve (cross);
        weights.assign (solved.begin(), solved.end());
        deviation = std::sqrt (byLag[0] - cross.dot (solved));
    }

    Signal weights;
    double deviation;
};

std::span<const float> settled (const Signal& signal)
{
    return inner (signal, 4000);
}
} // namespace

TEST_CASE ("Under the flat prior with known levels, mean and deviation are the dense posterior's")
{
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);
    constexpr double level = 0.005, lowHz = 1000.0, highHz = 3000.0;
    const DensePosterior dense (
        [] (Eigen::Index lag)
        {
            const auto turn = twoPi * double (lag) / gridRateHz;
            return 2.0 * level / gridRateHz
                   * (lag == 0
                          ? highHz - lowHz
                          : gridRateHz * (std::sin (highHz * turn) - std::sin (lowHz * turn)) / (twoPi * double (lag)));
        });

    auto settings = atNoiseLevel (noiseRms, window, Prior::flat);
    settings.carrierHz = settings.bandwidthHz = 2000.0;
    const auto input = gaussianProcess (20.0, 2000.0).draw();
    const auto result =
        render ({ input }, settings,
                { .sampleRateHz = gridRateHz, .withDeviation = true, .beforeBlock = [] (Engine& engine, int) {
                     engine.fixFlatLevels (FlatLevels { level, 0.0 });
                 } });

    // The dense solve sees too little of the sinc's tails to agree more closely.
    CHECK (relativeErrorDb (settled (result.output[0]), settled (Process::convolved (input, dense.weights))) < -45.0);
    CHECK (relativeErrorDb (settled (result.output[0]), settled (scaled (input, level / (level + noiseRms * noiseRms))))
           < -90.0);
    CHECK (rmsOf (settled (result.deviation[0])) == Approx (dense.deviation).epsilon (0.01));
}

TEST_CASE ("A prior learnt from the signal comes close to the dense posterior of the true one, and knows its error")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto prior = GENERATE (Prior::flat, Prior::smooth, Prior::adaptive);
    CAPTURE (window, prior);

    const auto process = gaussianProcess (prior == Prior::flat ? 0.1 : 4.0, prior == Prior::adaptive ? 1500.0 : 0.0);
    const DensePosterior dense ([&] (Eigen::Index lag) { return process.covariance (lag); });
    const auto truth = process.draw(), noisy = sumOf (truth, seededNoise (drawLength, 8, noiseRms));
    auto settings = atNoiseLevel (noiseRms, window, prior);
    settings.maxReductionDb = 40.0;
    const auto result = render ({ noisy }, settings, { .sampleRateHz = gridRateHz, .withDeviation = true });

    const auto error = sumOf (scaled (truth, -1.0), result.output[0]);
    const auto errors = settled (error), deviations = settled (result.deviation[0]);
    const auto covered =
        std::transform_reduce (errors.begin(), errors.end(), deviations.begin(), 0.0, std::plus(),
                               [] (float miss, float deviation) { return std::abs (miss) < 1.96f * deviation; });
    CHECK (dbOf (rmsOf (errors) / dense.deviation) < (prior == Prior::adaptive ? 1.2 : 0.3));
    CHECK (rmsOf (deviations) == Approx (dense.deviation).epsilon (0.15));
    CHECK (covered / double (errors.size()) == Approx (0.94).margin (0.04));
}

TEST_CASE ("The squared-exponential fit finds the variance and the length under noise")
{
    const auto length = GENERATE (0.8f, 3.3f, 50.0f);
    const std::vector noise (1025, 0.01f);
    auto observed = noise;
    SquaredExponential { 0.1f, length }.fillLevels (observed);

    // The spectrum's height at 0 Hz, from the kernel's integral.
    CHECK (observed[0] == Approx (0.1 * length * std::sqrt (twoPi)).epsilon (0.02));

    const auto fitted = SquaredExponentialFit (1025).fit (sumOf (observed, noise), noise);
    CHECK (fitted.variance == Approx (0.1).epsilon (0.05));
    CHECK (fitted.lengthSamples == Approx (length).epsilon (0.1));
}
