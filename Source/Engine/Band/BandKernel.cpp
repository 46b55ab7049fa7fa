#include "Engine/Band/BandKernel.h"

#include "Engine/Dsp/Oscillator.h"
#include "Gp/Sinc.h"

#include <algorithm>
#include <cmath>

namespace sincere
{
namespace
{
/// By its series, because libc++ lacks std::cyl_bessel_i. This many terms are exact to 1e-15 up to x = 14.
double besselI0 (double x)
{
    constexpr int terms = 28;
    double sum = 1.0;
#pragma GCC unroll 28
    for (int k = terms; k > 0; --k)
        sum = 1.0 + sum * x * x * (0.25 / (k * k));
    return sum;
}
} // namespace

BandKernel::BandKernel (const Timing& timing) : sampleRateHz (timing.sampleRateHz), taper (timing.bandHalfTaps + 1)
{
    const auto peak = besselI0 (timing.kaiserBeta);
    for (int lag = 0; lag <= timing.bandHalfTaps; ++lag)
    {
        const auto x = static_cast<double> (lag) / std::max (timing.bandHalfTaps, 1);
        taper[lag] = besselI0 (timing.kaiserBeta * std::sqrt (1.0 - x * x)) / peak;
    }
}

void BandKernel::design (Band band, std::span<float> weights) const noexcept
{
    const auto middle = taps() / 2;
    const auto widthCycles = band.widthHz() / sampleRateHz;
    gp::SincKernelLags kernel (0.5 * (band.lowHz + band.highHz) / sampleRateHz, widthCycles);
    for (int lag = 0; lag <= middle; ++lag)
        weights[middle - lag] = weights[middle + lag] =
            static_cast<float> (2.0 * widthCycles * kernel.next() * taper[lag]);
}

std::vector<double> BandKernel::response (Band band, std::span<const double> frequenciesHz) const
{
    std::vector<float> weights (taps());
    design (band, weights);

    const auto middle = taps() / 2;
    std::vector<double> gains;
    gains.reserve (frequenciesHz.size());
    for (const auto frequencyHz : frequenciesHz)
    {
        Oscillator wave (frequencyHz / sampleRateHz);
        double gain = -weights[middle];
        for (int lag = 0; lag <= middle; ++lag)
            gain += 2.0 * weights[middle + lag] * wave.next().real();
        gains.push_back (std::abs (gain));
    }
    return gains;
}
} // namespace sincere
