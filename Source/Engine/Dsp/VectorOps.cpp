#include "Engine/Dsp/VectorOps.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
float energyOf (std::span<const float> values) noexcept
{
    return runVectorised (
        [=]() noexcept -> float
        {
            float sum = 0.0f;
            const auto* data = values.data();
#pragma omp simd reduction(+ : sum)
            for (std::size_t n = 0; n < values.size(); ++n)
                sum += data[n] * data[n];
            return sum;
        });
}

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
} // namespace sincere
