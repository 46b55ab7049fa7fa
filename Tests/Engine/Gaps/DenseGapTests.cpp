#include "../Sparse/DensePosterior.h"
#include "Engine/Prior/BandedPosterior.h"
#include "Engine/Repair/Solvers/Gaps/SpanPosterior.h"
#include "Programme.h"

#include <Eigen/Cholesky>
#include <numeric>

namespace sincere::test
{
namespace
{
constexpr int circleSamples = 256;

/// The covariance of a process on a circle, or with `exponent` -1 its precision: two peaks over a falling floor.
std::vector<double> lagsOnCircle (double exponent)
{
    std::vector<double> lags (circleSamples);
    for (int bin = 0; bin < circleSamples; ++bin)
    {
        const double k = std::min (bin, circleSamples - bin);
        const auto level =
            30.0 / (1.0 + std::pow (k - 9.0, 2)) + 4.0 / (1.0 + std::pow (k - 31.0, 2)) + 0.01 / (1.0 + k);
        for (int lag = 0; lag < circleSamples; ++lag)
            lags[lag] += std::pow (level, exponent) * std::cos (twoPi * bin * lag / circleSamples) / circleSamples;
    }
    return lags;
}

std::vector<double> impulseResponseOf (std::span<const double> filter, int length)
{
    std::vector<double> response (length);
    for (int n = 0; n < length; ++n)
    {
        response[n] = n == 0 ? 1.0 : 0.0;
        for (int k = 1; k < std::ssize (filter) && k <= n; ++k)
            response[n] -= filter[k] * response[n - k];
    }
    return response;
}
} // namespace

TEST_CASE ("A span's posterior is the dense one, with and without observed islands")
{
    constexpr int start = 100;
    const auto length = GENERATE (1, 2, 37, 64);
    const auto hasIslands = GENERATE (false, true) && length > 30;
    const auto islands = hasIslands ? std::vector { 9, 10, 11, 12, 20, 25, 26 } : std::vector<int>();
    CAPTURE (length, hasIslands);

    const auto covariances = lagsOnCircle (1.0), precisions = lagsOnCircle (-1.0);
    const Covariance kernel = [&] (int n, int m) { return covariances[std::abs (n - m)]; };
    const auto samples = seededNoise (circleSamples);
    auto observed = withBurst (samples, start, length);
    for (const auto island : islands)
        observed[start + island] = samples[start + island];
    const DensePosterior dense (observed, kernel);

    std::vector<double> gradient (length);
    for (int n = 0; n < length; ++n)
        for (int m = 0; m < circleSamples; ++m)
            gradient[n] += precisions[std::abs (start + n - m)] * samples[m];

    SpanPosterior posterior (64, 16);
    posterior.start (precisions, gradient, islands);
    while (! posterior.isFinished())
        posterior.step();

    auto mean = samples;
    for (int n = 0; n < length; ++n)
        mean[start + n] -= static_cast<float> (posterior.excess()[n]);
    CHECK (errorDbIn (mean, dense.mean (kernel), start, length) < -100.0);

    for (int n = 0; n < length; ++n)
    {
        const auto expected = dense.variance (start + n, covariances.front(), kernel);
        CHECK (posterior.variance()[n] > 0.9999 * expected);
        CHECK ((hasIslands || posterior.variance()[n] < 1.0001 * expected));
    }

    Eigen::MatrixXd precision (length, length);
    for (int n = 0; n < length * length; ++n)
        precision (n) = precisions[std::abs (n / length - n % length)];
    const Eigen::MatrixXd covariance = precision.llt().solve (Eigen::MatrixXd::Identity (length, length));
    for (int lag = 0; lag < length; ++lag)
        CHECK (posterior.missingLags()[lag] == Approx (covariance.diagonal (lag).sum()).margin (1e-9));
}

TEST_CASE ("The banded posterior is the dense one for any pattern, up to the last sample")
{
    constexpr int length = 160;
    std::vector<double> filter (ShortPrior::mostTaps);
    filter[0] = 1.0;
    filter[1] = -1.2;
    filter[2] = 0.5;
    filter.back() = 0.1;

    const auto response = impulseResponseOf (filter, length);
    const Covariance kernel = [&] (int n, int m)
    { return std::inner_product (&response[0], &response[std::min (n, m)] + 1, &response[std::abs (n - m)], 0.0); };

    const auto samples = seededNoise (length);
    const auto observed = withBurst (withBurst (thinned (samples, 0.7, GENERATE (1U, 2U, 3U)), 50, 45), length - 3, 3);
    const DensePosterior dense (observed, kernel);
    const auto expected = dense.mean (kernel);

    std::vector<double> errors (length);
    std::vector<int> unknowns;
    for (int n = 0; n < length; ++n)
    {
        for (int k = 0; k < std::ssize (filter) && k <= n; ++k)
            errors[n] += filter[k] * samples[n - k];
        if (std::isnan (observed[n]))
            unknowns.push_back (n);
    }

    BandedPosterior posterior (length);
    posterior.factor (filter, errors, unknowns);
    posterior.findVariances();
    for (int i = 0; i < std::ssize (unknowns); ++i)
    {
        const auto n = unknowns[i];
        CHECK (samples[n] - posterior.excess (i) == Approx (expected[n]).margin (1e-6));
        CHECK (posterior.variance (i) == Approx (dense.variance (n, kernel (n, n), kernel)));
    }
}

TEST_CASE ("The engine, learning blind, comes close to a dense posterior that is told the spectrum")
{
    // One sharp resonance, driven by white noise.
    constexpr double radius = 0.995, drive = 0.002;
    const std::array filter { 1.0, -2.0 * radius * std::cos (0.2), radius * radius };
    auto clean = seededNoise (150000, 3, drive);
    for (std::size_t n = 2; n < clean.size(); ++n)
        clean[n] -= static_cast<float> (filter[1] * clean[n - 1] + filter[2] * clean[n - 2]);

    constexpr int gapSamples = 100, margin = 40, spacing = 2400;
    const auto response = impulseResponseOf (filter, 4000);
    std::vector<double> lags (gapSamples + 2 * margin);
    for (std::size_t lag = 0; lag < lags.size(); ++lag)
        lags[lag] = drive * drive * std::inner_product (response.begin() + lag, response.end(), response.begin(), 0.0);
    const Covariance kernel = [&] (int n, int m) { return lags[std::abs (n - m)]; };

    auto input = clean, expected = clean;
    for (int start = 6000; start < 144000; start += spacing)
    {
        input = withBurst (std::move (input), start, gapSamples);
        const auto mean =
            DensePosterior ({ &input[start - margin], &input[start + gapSamples + margin] }, kernel).mean (kernel);
        std::copy_n (mean.begin() + margin, gapSamples, expected.begin() + start);
    }

    const auto result =
        render ({ input }, { .window = GENERATE (Window::mix, Window::master) }, { .withDeviation = true });
    CHECK (relativeErrorDb (result.output[0], clean) < relativeErrorDb (expected, clean) + 1.5);
    CHECK (coverageOf (result, clean, input, 0) > 0.92);
}
} // namespace sincere::test
