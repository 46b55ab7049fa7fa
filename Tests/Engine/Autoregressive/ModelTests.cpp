#include "Engine/Regions.h"
#include "Engine/Repair/Solvers/Autoregressive/LookAheadPosterior.h"
#include "Support/Catch.h"
#include "Support/Signals.h"

#include <Eigen/Cholesky>
#include <numeric>

namespace sincere::test
{
namespace
{
/// x[n] = 1.6 x[n - 1] - 0.8 x[n - 2] + noise of variance 0.01.
Signal resonance (int length)
{
    auto signal = seededNoise (length);
    for (int n = 2; n < length; ++n)
        signal[n] += 1.6f * signal[n - 1] - 0.8f * signal[n - 2];
    return signal;
}

BurgFit fitOf (const Signal& signal, std::initializer_list<int> steps)
{
    const auto length = static_cast<int> (signal.size());
    Ring<float> ring (length);
    ring.write (0, signal);
    BurgFit fit (std::max (steps), length);
    fit.start (ring, length);
    for (const auto order : steps)
        fit.advanceTo (order);
    return fit;
}

/// Runs the model forward from `past`, driven by `innovations`.
Eigen::VectorXd driven (std::span<const double> whitener, std::vector<double> past, const Eigen::VectorXd& innovations)
{
    Eigen::VectorXd result = innovations;
    for (auto& value : result)
    {
        value -= std::inner_product (whitener.begin() + 1, whitener.end(), past.rbegin(), 0.0);
        past.push_back (value);
    }
    return result;
}
} // namespace

TEST_CASE ("Burg's method recovers a known process, in one step or in several")
{
    const auto signal = resonance (50000);
    const auto fit = fitOf (signal, { 5 }), stepwise = fitOf (signal, { 1, 2, 5 });

    const std::array expected { 1.0, -1.6, 0.8, 0.0, 0.0, 0.0 };
    for (std::size_t k = 0; k < expected.size(); ++k)
    {
        CHECK (fit.whitener()[k] == Approx (expected[k]).margin (0.03));
        CHECK (stepwise.whitener()[k] == fit.whitener()[k]);
    }
    CHECK (fit.innovationVariance() == Approx (0.01).epsilon (0.03));
}

TEST_CASE ("The look-ahead's posterior is that of dense regression on the model's covariance")
{
    const auto signal = resonance (4096);
    const auto fit = fitOf (signal, { 40 });
    Autoregression model (256, 100);
    model.adopt (fit);

    constexpr int length = 128, start = 4096 - length;
    auto region = regionOf ({ signal });
    auto& damage = region.channels[0].damage;
    damage.mark ({ start, start + 21 }, Damage::missing);
    damage.mark ({ start + 24, start + 40 }, Damage::dropout);
    LookAheadPosterior posterior (32, length - 32, 256);
    posterior.solve (region, { .target = { start, start + 32 }, .context = region.extent }, model, {},
                     region.channels[0].mean);

    Eigen::MatrixXd responses (length, length);
    std::vector<int> known, unknown;
    for (int n = 0; n < length; ++n)
    {
        responses.col (n) = driven (fit.whitener(), std::vector (40, 0.0), Eigen::VectorXd::Unit (length, n));
        (damage[start + n] == Damage::none ? known : unknown).push_back (n);
    }
    const Eigen::MatrixXd covariance = responses * responses.transpose(), cross = covariance (known, unknown);
    const Eigen::MatrixXd gains = Eigen::MatrixXd (covariance (known, known)).llt().solve (cross);
    const auto forecast =
        driven (fit.whitener(), { signal.begin(), signal.begin() + start }, Eigen::VectorXd::Zero (length));
    const Eigen::VectorXd surprise =
        Eigen::Map<const Eigen::VectorXf> (&signal[start], length).cast<double>() - forecast;

    REQUIRE (posterior.size() == std::ssize (unknown));
    for (int i = 0; i < posterior.size(); ++i)
    {
        const auto n = unknown[i];
        CHECK (posterior.meanOf (i) == Approx (forecast[n] + gains.col (i).dot (surprise (known))).margin (1e-9));
        CHECK (posterior.varianceOf (i) == Approx (covariance (n, n) - gains.col (i).dot (cross.col (i))));
        CHECK (model.forecastVariance (n) == Approx (covariance (n, n)));
    }
}

TEST_CASE ("A bound moves a Gaussian's mean and variance as integration says")
{
    const auto level = GENERATE (-0.2, 0.8, 3.0);
    const auto side = GENERATE (1.0, -1.0);
    const std::array information { 0.3 * side, -0.1 * side };
    const std::array<CensoredGaussian::Bound, 2> bounds { { { level * side, side }, {} } };
    CensoredGaussian gaussian (2);
    gaussian.precisionRow (0)[0] = 2.0;
    gaussian.precisionRow (1)[0] = -1.0;
    gaussian.precisionRow (1)[1] = 1.5;
    gaussian.solve (information, bounds, 0.5);

    auto mass = 0.0, firstMoment = 0.0, secondMoment = 0.0;
    for (int i = 0; i < 500; ++i)
    {
        for (int j = -500; j < 500; ++j)
        {
            const auto x = side * (level + 0.01 * (i + 0.5)), y = 0.02 * j;
            const auto density =
                std::exp (-(x * x - x * y + 0.75 * y * y - information[0] * x - information[1] * y) / 0.5);
            mass += density;
            firstMoment += density * y;
            secondMoment += density * y * y;
        }
    }
    const auto mean = firstMoment / mass;
    CHECK (gaussian.meanOf (1) == Approx (mean).margin (1e-3));
    CHECK (0.5 * gaussian.varianceOf (1) == Approx (secondMoment / mass - mean * mean).epsilon (1e-3));
}
} // namespace sincere::test
