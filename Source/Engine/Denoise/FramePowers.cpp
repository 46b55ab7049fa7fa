#include "Engine/Denoise/FramePowers.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
SINCERE_VECTORISED void includeProducts (const std::complex<float>* first, const std::complex<float>* second,
                                         float share, float kept, Buffer<float>& mean) noexcept
{
    const auto* a = reinterpret_cast<const float*> (first);
    const auto* b = reinterpret_cast<const float*> (second);
    auto* result = mean.data();
    const auto count = mean.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < count; ++bin)
        result[bin] = kept * result[bin] + share * (a[2 * bin] * b[2 * bin] + a[2 * bin + 1] * b[2 * bin + 1]);
}

SINCERE_VECTORISED void includeLevels (const float* levels, float share, float kept, Buffer<float>& mean) noexcept
{
    auto* result = mean.data();
    const auto count = mean.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < count; ++bin)
        result[bin] = kept * result[bin] + share * levels[bin];
}
} // namespace

void FramePowers::include (std::span<const std::complex<float>> noisySpectrum,
                           std::span<const std::complex<float>> pilotSpectrum, std::span<const float> noiseLevels,
                           float share, bool isFirst) noexcept
{
    const auto kept = isFirst ? 0.0f : 1.0f;
    includeProducts (noisySpectrum.data(), noisySpectrum.data(), share, kept, noisy);
    includeLevels (noiseLevels.data(), share, kept, noise);
    if (pilotSpectrum.empty())
        return;

    includeProducts (pilotSpectrum.data(), pilotSpectrum.data(), share, kept, pilot);
    includeProducts (noisySpectrum.data(), pilotSpectrum.data(), share, kept, cross);
}
} // namespace sincere
