#include "Gp/Kernel.h"
#include "Oracle.h"
#include "Support/Catch.h"

using namespace sincere::gp;
using namespace sincere::test;

TEST_CASE ("The sinc kernel follows its formula, centred, off centre and with overlapping rectangles")
{
    const double carrier = GENERATE (0.0, 0.1, 2.0);
    const auto kernel = sincKernel (1.7, carrier, 0.6);
    for (const double lag : { 0.0, 1.0e-9, -0.4, 3.3, 100.1 })
        CHECK (kernel (lag) == Approx (sincFormula (1.7, carrier, 0.6) (lag, 0.0)).margin (1.0e-12));
}

TEST_CASE ("The generalised sinc kernel converges to the kernel of its spectrum")
{
    const auto triangle = [] (double f) { return 2.0 * (1.0 - f); };
    const auto errorWith = [&] (int count) {
        return std::abs (generalisedSincKernel (triangle, { 0.0, 1.0 }, count) (0.7) - std::pow (plainSinc (0.7), 2));
    };
    CHECK (errorWith (8) < 0.02);
    CHECK (errorWith (128) < errorWith (8) / 200.0);
}

TEST_CASE ("The part of a Gaussian spectrum in a band is its integral there")
{
    const double centre = GENERATE (0.0, 0.3, 2.0), lag = GENERATE (0.0, 0.2, -1.5, 9.0, 40.0);
    const auto kernel = spectralMixtureKernel ({ { 2.0, centre, 0.4 } });
    const Band band { 0.2, 2.1 };

    std::complex<double> integral;
    constexpr int steps = 20000;
    for (int i = 0; i <= steps; ++i)
    {
        const double f = band.low + band.width() * i / steps, simpson = i % steps == 0 ? 1.0 : 2.0 + 2.0 * (i % 2);
        const double density =
            2.0 / (0.4 * std::sqrt (2.0 * pi))
            * (std::exp (-std::pow (f - centre, 2) / 0.32) + std::exp (-std::pow (f + centre, 2) / 0.32));
        integral += std::polar (simpson * density * band.width() / (3.0 * steps), 2.0 * pi * f * lag);
    }
    CHECK (std::abs (kernel.analytic (lag, band) - integral) < 1.0e-9);
}

TEST_CASE ("The low and high parts of a squared exponential add up to it")
{
    const auto kernel = squaredExponentialKernel (3.0, 0.4);
    for (const double lag : { 0.0, 0.3, 1.0, 25.0 })
        CHECK (kernel (lag, { 0.0, 0.5 }) + kernel (lag, { 0.5 })
               == Approx (3.0 * std::exp (-lag * lag / 0.32)).margin (1.0e-11));
}

TEST_CASE ("A kernel's support joins touching bands and keeps separate ones apart")
{
    const auto kernel = sincKernel (1.0, 5.0, 1.0) + sincKernel (1.0, 0.0, 2.0) + sincKernel (1.0, 1.5, 1.0);
    CHECK (kernel.support() == std::vector<Band> { { 0.0, 2.0 }, { 4.5, 5.5 } });
    CHECK_THROWS_AS (sincKernel (1.0, 0.0, 0.0), std::invalid_argument);
}
