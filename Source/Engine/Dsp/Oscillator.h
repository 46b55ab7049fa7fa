#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

namespace sincere
{
/// A plain complex product. The standard one checks for infinities, which is slow and stops loops vectorising.
template <typename Real>
inline std::complex<Real> multiply (std::complex<Real> a, std::complex<Real> b) noexcept
{
    return { a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real() };
}

inline std::complex<double> phasorAt (double cycles) noexcept
{
    return std::polar (1.0, 2.0 * std::numbers::pi * cycles);
}

/// The fraction of a cycle that a carrier has turned at a sample position. Whole seconds are taken apart
/// exactly, so it is as precise after a day as at the start.
inline double cyclesAt (std::int64_t position, double frequencyHz, double sampleRateHz) noexcept
{
    const auto samples = static_cast<double> (position);
    const auto seconds = std::floor (samples / sampleRateHz);
    const auto product = frequencyHz * seconds;
    const auto roundingError = std::fma (frequencyHz, seconds, -product);
    const auto remainingSamples = std::fma (-seconds, sampleRateHz, samples);
    return (product - std::floor (product)) + roundingError + frequencyHz * remainingSamples / sampleRateHz;
}

/// exp (2 pi i f n) by repeated rotation. It drifts by about 1e-16 a step, so restart it for long runs.
class Oscillator
{
public:
    explicit Oscillator (double cyclesPerSample, double startCycles = 0.0) noexcept
        : step (phasorAt (cyclesPerSample)), phasor (phasorAt (startCycles))
    {
    }

    std::complex<double> next() noexcept
    {
        const auto current = phasor;
        phasor = multiply (phasor, step);
        return current;
    }

private:
    std::complex<double> step, phasor;
};
} // namespace sincere
