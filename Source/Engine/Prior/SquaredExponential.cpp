#include "Engine/Prior/SquaredExponential.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace sincere
{
namespace
{
constexpr int candidateLengths = 28;

/// Against underflow, the logarithm of zero and division by it.
constexpr double negligibleHeight = 1e-16;
constexpr float leastFittedVariance = 1e-25f, leastShapeLevel = 1e-11f, leastCostCurvature = 1e-9f;

/// From a quarter of a sample, which is nearly white, upwards in half octaves.
float candidateLength (float index) noexcept
{
    return 0.25f * std::exp2 (0.5f * index);
}
} // namespace

void SquaredExponential::fillLevels (std::span<float> levels) const noexcept
{
    // exp (-(k step)^2 / 2) by its two-term recurrence, until it is negligible.
    const auto lastBin = static_cast<double> (levels.size() - 1);
    const auto step = std::numbers::pi * lengthSamples / lastBin;
    const auto curvature = std::exp (-step * step);
    double height = 1.0, ratio = std::sqrt (curvature), area = -0.5;
    std::size_t bin = 0;
    for (; bin < levels.size() && height > negligibleHeight; ++bin)
    {
        levels[bin] = static_cast<float> (height);
        area += height;
        height *= ratio;
        ratio *= curvature;
    }
    std::fill (levels.begin() + bin, levels.end(), 0.0f);

    const auto scale = static_cast<float> (variance * lastBin / (area - 0.5 * levels.back()));
    for (auto& level : levels.first (bin))
        level *= scale;
}

SquaredExponentialFit::SquaredExponentialFit (int binCount) : shapes (candidateLengths)
{
    for (int band = 1; band <= bandCount; ++band)
    {
        const auto geometric = static_cast<int> (std::lround (std::pow (binCount, double (band) / bandCount)));
        firstBins[band] = std::min (binCount, std::max (geometric, band));
        shareOfBins[band - 1] = float (firstBins[band] - firstBins[band - 1]) / float (binCount - 1);
    }

    // Only half of the bin at 0 Hz lies above it.
    shareOfBins.front() /= 2.0f;

    std::vector<float> levels (binCount);
    for (int index = 0; index < candidateLengths; ++index)
    {
        SquaredExponential { 1.0f, candidateLength (float (index)) }.fillLevels (levels);
        shapes[index] = meanInBands (levels);
    }
}

SquaredExponentialFit::Bands SquaredExponentialFit::meanInBands (std::span<const float> levels) const noexcept
{
    Bands means {};
    for (int band = 0; band < bandCount; ++band)
        means[band] = std::reduce (levels.begin() + firstBins[band], levels.begin() + firstBins[band + 1])
                      / float (std::max (1, firstBins[band + 1] - firstBins[band]));
    return means;
}

SquaredExponential SquaredExponentialFit::fit (std::span<const float> observed,
                                               std::span<const float> noise) const noexcept
{
    const auto power = meanInBands (observed), noisePower = meanInBands (noise);
    const auto total = std::inner_product (power.begin(), power.end(), shareOfBins.begin(), 0.0f);
    const auto variance = total - std::inner_product (noisePower.begin(), noisePower.end(), shareOfBins.begin(), 0.0f);
    if (! (variance > leastFittedVariance))
        return {};

    std::array<float, candidateLengths> costs {};
    using BandArray = Eigen::Array<float, bandCount, 1>;
    const auto arrayOf = [] (const Bands& bands) { return BandArray::Map (bands.data()); };
    for (int index = 0; index < candidateLengths; ++index)
    {
        const BandArray expected = variance * (arrayOf (shapes[index]) + leastShapeLevel) + arrayOf (noisePower);
        costs[index] = (arrayOf (shareOfBins) * ((expected / total).log() + arrayOf (power) / expected)).sum();
    }

    // A parabola through the best three lets the length move continuously.
    const auto best = static_cast<int> (std::min_element (costs.begin(), costs.end()) - costs.begin());
    auto index = static_cast<float> (best);
    if (best > 0 && best + 1 < candidateLengths)
        index += 0.5f * (costs[best - 1] - costs[best + 1])
                 / (costs[best - 1] - 2.0f * costs[best] + costs[best + 1] + leastCostCurvature);
    return { variance, candidateLength (index) };
}
} // namespace sincere
