#include "Engine/Prior/Periodogram.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <algorithm>

namespace sincere
{
void setPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> power) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            const auto* parts = reinterpret_cast<const float*> (spectrum.data());
#pragma omp simd
            for (std::size_t bin = 0; bin < power.size(); ++bin)
                power[bin] = scale * (parts[2 * bin] * parts[2 * bin] + parts[2 * bin + 1] * parts[2 * bin + 1]);
        });
}

void addPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> sum) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            const auto* parts = reinterpret_cast<const float*> (spectrum.data());
#pragma omp simd
            for (std::size_t bin = 0; bin < sum.size(); ++bin)
                sum[bin] += scale * (parts[2 * bin] * parts[2 * bin] + parts[2 * bin + 1] * parts[2 * bin + 1]);
        });
}

void addScaled (std::span<const float> values, float weight, std::span<float> sum) noexcept
{
    runVectorised (
        [=]() noexcept
        {
#pragma omp simd
            for (std::size_t n = 0; n < sum.size(); ++n)
                sum[n] += weight * values[n];
        });
}

void blendInto (std::span<const float> values, float share, std::span<float> mean) noexcept
{
    runVectorised (
        [=]() noexcept
        {
#pragma omp simd
            for (std::size_t n = 0; n < mean.size(); ++n)
                mean[n] += share * (values[n] - mean[n]);
        });
}

void multiplyEach (std::span<const float> first, std::span<const float> second, std::span<float> product) noexcept
{
    runVectorised (
        [=]() noexcept
        {
#pragma omp simd
            for (std::size_t n = 0; n < product.size(); ++n)
                product[n] = first[n] * second[n];
        });
}

void addProduct (std::span<const float> first, std::span<const float> second, std::span<float> sum) noexcept
{
    runVectorised (
        [=]() noexcept
        {
#pragma omp simd
            for (std::size_t n = 0; n < sum.size(); ++n)
                sum[n] += first[n] * second[n];
        });
}

Periodogram::Periodogram (int transformSize) : fft (transformSize), frame (transformSize), spectrum (fft.bins()) {}

std::span<const std::complex<float>> Periodogram::transform (std::span<const float> samples,
                                                             std::span<const float> taper) noexcept
{
    multiplyEach (samples, taper, std::span (frame).first (taper.size()));
    std::fill (frame.begin() + std::ssize (taper), frame.end(), 0.0f);
    fft.forward (frame.data(), spectrum.data());
    return spectrum;
}

void Periodogram::measure (std::span<const float> samples, std::span<const float> taper,
                           std::span<float> levels) noexcept
{
    setPower (transform (samples, taper), 1.0f / energyOf (taper), levels);
}
} // namespace sincere
