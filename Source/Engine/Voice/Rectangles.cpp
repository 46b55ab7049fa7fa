#include "Engine/Voice/Rectangles.h"

#include "Engine/Voice/VoiceWeights.h"

#include <algorithm>

namespace sincere
{
namespace
{
struct RectangleRun
{
    int count, bins;
};

constexpr std::array<RectangleRun, 5> rectangleRuns {
    { { voice::resolvedRectangles, 1 }, { 24, 2 }, { 16, 3 }, { 8, 5 }, { 8, 6 } }
};

/// Each rectangle of the air is a tenth as wide as its frequency, which is enough bins for a steady level.
constexpr int airWidthDivisor = 10;
} // namespace

Rectangles::Rectangles (int modelledCount, int frameBins) : modelledRectangles (modelledCount), bins (frameBins)
{
    for (const auto& run : rectangleRuns)
        for (int index = 0; index < run.count * modelledCount / voice::rectangles; ++index)
            edges.push_back (edges.back() + run.bins);

    while (edges.back() + edges.back() / airWidthDivisor <= bins)
        edges.push_back (edges.back() + edges.back() / airWidthDivisor);
}

int Rectangles::paddedBins() const noexcept
{
    return std::max (bins, edges.back());
}

void Rectangles::pool (std::span<const std::complex<float>> spectrum, std::span<float> levels) const noexcept
{
    const auto* parts = reinterpret_cast<const float*> (spectrum.data());
    for (int rectangle = 0; rectangle < std::ssize (levels); ++rectangle)
    {
        auto sum = 0.0f;
        const auto first = 2 * edges[rectangle], end = 2 * edges[rectangle + 1];
#pragma omp simd reduction(+ : sum)
        for (auto part = first; part < end; ++part)
            sum += parts[part] * parts[part];
        levels[rectangle] = sum / static_cast<float> (width (rectangle));
    }
}

void Rectangles::spread (std::span<const float> values, std::span<float> perBin) const noexcept
{
    for (int rectangle = 0; rectangle < size(); ++rectangle)
        std::fill_n (&perBin[edges[rectangle]], width (rectangle), values[rectangle]);
    std::fill (perBin.begin() + edges.back(), perBin.end(), values.back());
}
} // namespace sincere
