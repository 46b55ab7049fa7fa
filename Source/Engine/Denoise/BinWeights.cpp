#include "Engine/Denoise/BinWeights.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// Residual noise at -22 dB or more covers any chance peak. Those reach about four times one bin's noise.
constexpr float coveringGain = 0.08f, chancePeakRatio = 4.0f;

/// |a Y + b Z|^2
inline float estimatePower (float a, float b, float noisy, float pilot, float cross) noexcept
{
    return std::abs (a * a * noisy + b * (2.0f * a * cross + b * pilot));
}
} // namespace

void applyWeights (const BinWeights& weights, std::span<const std::complex<float>> pilot,
                   std::span<std::complex<float>> noisy) noexcept
{
    runVectorised (
        [=, &weights]() noexcept
        {
            const auto *a = weights.noisy.data(), *b = weights.pilot.data();
            const auto* z = reinterpret_cast<const float*> (pilot.data());
            auto* y = reinterpret_cast<float*> (noisy.data());
            const auto width = noisy.size();
#pragma omp simd
            for (std::size_t bin = 0; bin < width; ++bin)
            {
                y[2 * bin] = a[bin] * y[2 * bin] + b[bin] * z[2 * bin];
                y[2 * bin + 1] = a[bin] * y[2 * bin + 1] + b[bin] * z[2 * bin + 1];
            }
        });
}

void limitReduction (const FramePowers& powers, float leastGain, BinWeights& weights) noexcept
{
    runVectorised (
        [=, &powers, &weights]() noexcept
        {
            const auto *y = powers.noisy.data(), *z = powers.pilot.data(), *cross = powers.cross.data();
            auto *a = weights.noisy.data(), *b = weights.pilot.data();
            const auto width = weights.noisy.size();
            const auto allowed = 1.0f - leastGain, keptIfAllowed = allowed > 0.0f ? 1.0f : 0.0f;
#pragma omp simd
            for (std::size_t bin = 0; bin < width; ++bin)
            {
                const auto removed =
                    1.0f - std::sqrt (estimatePower (a[bin], b[bin], y[bin], z[bin], cross[bin]) / (y[bin] + 1e-30f));
                const auto kept = removed > allowed ? allowed / removed : keptIfAllowed;
                a[bin] = 1.0f - kept * (1.0f - a[bin]);
                b[bin] *= kept;
            }
        });
}

void dropChancePeaks (const FramePowers& powers, float leastGain, BinWeights& weights) noexcept
{
    runVectorised (
        [=, &powers, &weights]() noexcept
        {
            if (leastGain >= coveringGain)
                return;

            const auto *y = powers.noisy.data(), *z = powers.pilot.data(), *cross = powers.cross.data();
            const auto* noise = powers.noise.data();
            auto *a = weights.noisy.data(), *b = weights.pilot.data();
            const auto width = weights.noisy.size();
            float ratio = 0.0f;
#pragma omp simd reduction(+ : ratio)
            for (std::size_t bin = 0; bin < width; ++bin)
                ratio += estimatePower (a[bin], b[bin], y[bin], z[bin], cross[bin]) / (noise[bin] + 1e-30f);

            const auto kept =
                std::clamp (ratio / (chancePeakRatio * (1.0f - leastGain / coveringGain)) - 1.0f, 0.0f, 1.0f);
            for (std::size_t bin = 0; bin < width; ++bin)
            {
                a[bin] *= kept;
                b[bin] *= kept;
            }
        });
}

void posteriorVariances (const FramePowers& powers, const BinWeights& weights, std::span<const float> noise,
                         float leastGain, std::span<float> variances) noexcept
{
    runVectorised (
        [=, &powers, &weights]() noexcept
        {
            const auto *y = powers.noisy.data(), *cross = powers.cross.data(), *a = weights.noisy.data(),
                       *b = weights.pilot.data();
#pragma omp simd
            for (std::size_t bin = 0; bin < variances.size(); ++bin)
            {
                const auto kept = a[bin] + b[bin] * cross[bin] / (y[bin] + 1e-30f);
                const auto gain = kept < 0.0f ? 0.0f : kept > 1.0f ? 1.0f : kept;
                const auto putBack = gain < leastGain ? leastGain - gain : 0.0f;
                variances[bin] = gain * noise[bin] + putBack * putBack * y[bin];
            }
        });
}
} // namespace sincere
