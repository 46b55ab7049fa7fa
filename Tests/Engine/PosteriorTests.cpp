#include "Engine/Fixtures.h"

#include <Eigen/Cholesky>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double denseRateHz = 8000.0;
constexpr int denseLength = 640;

/// The covariance at a lag, in samples, of unit-height noise from `lowHz` to `highHz`: the sinc kernel.
double sincKernel (double lag, double lowHz, double highHz)
{
    const auto width = (highHz - lowHz) / denseRateHz, x = std::numbers::pi * width * lag;
    return 2.0 * width * (lag == 0.0 ? 1.0 : std::sin (x) / x)
           * std::cos (std::numbers::pi * (lowHz + highHz) * lag / denseRateHz);
}

/// K_zx (K + noise)^-1 y, with the covariances given as functions of two sample numbers.
template <typename Observed, typename Cross>
Signal denseMean (const Signal& observations, Observed observedCovariance, Cross crossCovariance)
{
    const auto matrixOf = [] (auto entry)
    {
        return Eigen::MatrixXd (Eigen::MatrixXd::NullaryExpr (
            denseLength, denseLength, [&] (Eigen::Index i, Eigen::Index j) { return entry (double (i), double (j)); }));
    };
    const Eigen::VectorXd y = Eigen::Map<const Eigen::VectorXf> (observations.data(), denseLength).cast<double>();
    const Eigen::VectorXf mean =
        (matrixOf (crossCovariance) * matrixOf (observedCovariance).llt().solve (y)).template cast<float>();
    return { mean.begin(), mean.end() };
}

/// Tones under a Gaussian envelope, which keeps them clear of the transition and of the ends.
Signal burstOf (std::initializer_list<double> frequenciesHz)
{
    Signal burst (denseLength);
    for (const auto frequencyHz : frequenciesHz)
        burst = sumOf (burst, tone (denseLength, frequencyHz, denseRateHz, 0.2, frequencyHz));
    for (int n = 0; n < denseLength; ++n)
        burst[n] *= static_cast<float> (std::exp (-0.5 * std::pow ((n - denseLength / 2.0) / 55.0, 2.0)));
    return burst;
}

Channels streamed (const Channels& input, Settings settings)
{
    settings.prior = Prior::flat;
    return render (input, settings, { .sampleRateHz = denseRateHz }).output;
}
} // namespace

TEST_CASE ("With nothing missing, filter and reconstruct agree with the dense posterior")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto mode = GENERATE (Mode::filter, Mode::reconstruct);
    const auto lowHz = GENERATE (0.0, 1000.0);
    constexpr auto highHz = 2600.0;
    CAPTURE (window, mode, lowHz);

    const auto isFilter = mode == Mode::filter;
    const auto input = isFilter ? burstOf ({ 300.0, 1600.0, 2000.0, 3300.0 }) : burstOf ({ 1600.0, 2000.0 });
    const auto outsideLevel = isFilter ? 0.25 : 1e-9;
    const auto inBand = [&] (double i, double j) { return sincKernel (i - j, lowHz, highHz); };
    const auto observed = [&] (double i, double j)
    { return (1.0 - outsideLevel) * inBand (i, j) + (i == j ? outsideLevel : 0.0); };

    auto settings = bandSettings (lowHz > 0.0 ? lowHz : -highHz, highHz, window);
    settings.mode = mode;
    CHECK (relativeErrorDb (streamed ({ input }, settings)[0], denseMean (input, observed, inBand)) < -90.0);
}

TEST_CASE ("With nothing missing, both demodulated channels agree with the dense posterior")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto channel = GENERATE (0, 1);
    constexpr auto carrierHz = 2012.3, bandwidthHz = 2400.0, phaseDegrees = 40.0;
    CAPTURE (window, channel);

    const auto input = burstOf ({ 1400.0, 1900.0, 2500.0 });
    const auto observed = [] (double i, double j) {
        return sincKernel (i - j, carrierHz - bandwidthHz / 2.0, carrierHz + bandwidthHz / 2.0) + (i == j ? 1e-9 : 0.0);
    };
    const auto cross = [&] (double i, double j)
    {
        const auto angle = twoPi * (carrierHz * j / denseRateHz + phaseDegrees / 360.0);
        return 2.0 * sincKernel (i - j, 0.0, bandwidthHz / 2.0) * (channel == 0 ? std::cos (angle) : std::sin (angle));
    };

    const Settings settings { .mode = Mode::demodulate,
                              .carrierHz = carrierHz,
                              .bandwidthHz = bandwidthHz,
                              .window = window,
                              .phaseDegrees = phaseDegrees };
    CHECK (relativeErrorDb (streamed ({ input }, settings)[channel], denseMean (input, observed, cross)) < -90.0);
}
