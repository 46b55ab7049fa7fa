#include "Engine/Band/MinimumPhase.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sincere
{
namespace
{
/// The cepstrum is endless, and wraps around. At this length that moves the gain by under 0.01 dB.
constexpr unsigned leastTransformOverTaps = 4;

/// The stop band's nulls have no logarithm, so the gain is kept above -134 dB.
constexpr double stopBandFloor = 2e-7;

/// The logarithms and the exponentials each take this many steps, so that no step is longer than a transform.
constexpr int sliceCount = 4;

enum DesignStep
{
    toGains,
    firstLogarithms,
    toCepstrum = firstLogarithms + sliceCount,
    toLogSpectrum,
    firstExponentials,
    toTaps = firstExponentials + sliceCount
};
} // namespace

MinimumPhase::MinimumPhase (int taps)
    : tapCount (taps), fft (static_cast<int> (std::bit_ceil (leastTransformOverTaps * taps))), samples (fft.size()),
      spectrum (fft.bins())
{
}

void MinimumPhase::start (std::span<const float> linearTaps, double scale, double offset) noexcept
{
    std::fill (samples.begin(), samples.end(), 0.0);
    std::transform (linearTaps.begin(), linearTaps.end(), samples.begin(), [scale] (float tap) { return scale * tap; });
    samples[tapCount / 2] += offset;
    stepsDone = 0;
}

bool MinimumPhase::step() noexcept
{
    const auto current = stepsDone++;
    const auto inverseScale = 1.0 / fft.size();
    if (current == toGains || current == toLogSpectrum)
    {
        fft.forward (samples.data(), spectrum.data());
    }
    else if (current < toCepstrum)
    {
        for (auto& bin : slice (current - firstLogarithms))
            bin = 0.5 * inverseScale
                  * std::log (bin.real() * bin.real() + bin.imag() * bin.imag() + stopBandFloor * stopBandFloor);
    }
    else if (current == toCepstrum)
    {
        fft.inverse (spectrum.data(), samples.data());
        foldCepstrum();
    }
    else if (current < toTaps)
    {
        for (auto& bin : slice (current - firstExponentials))
            bin = std::polar (inverseScale * std::exp (bin.real()), bin.imag());
    }
    else
    {
        fft.inverse (spectrum.data(), samples.data());
    }
    return current == toTaps;
}

std::span<std::complex<double>> MinimumPhase::slice (int index) noexcept
{
    return { spectrum.begin() + index * fft.bins() / sliceCount,
             spectrum.begin() + (index + 1) * fft.bins() / sliceCount };
}

/// Moving the cepstrum's past onto its future keeps the gain, and makes the filter and its inverse causal.
void MinimumPhase::foldCepstrum() noexcept
{
    const auto middle = samples.begin() + fft.size() / 2;
    std::for_each (samples.begin() + 1, middle, [] (double& value) { value *= 2.0; });
    std::fill (middle + 1, samples.end(), 0.0);
}
} // namespace sincere
