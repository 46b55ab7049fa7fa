#include "Engine/Denoise/FloorNetwork.h"

#include "Engine/Denoise/FramePowers.h"
#include "Engine/Dsp/Lanes.h"
#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"

#include <numbers>

namespace sincere
{
namespace
{
constexpr int floorUnits = FloorNetwork::units, outputsAtOnce = 8;

/// A dense map on every band, several outputs at a time so that their sums overlap in the processor.
/// Returns the weights that follow its own.
constexpr Vectorised mapBands = [] (const float* weights, const float* from, int inputs, float* to, int outputs,
                                    std::ptrdiff_t width) noexcept -> const float*
{
    const auto* biases = weights + inputs * outputs;
    for (std::ptrdiff_t first = 0; first < width; first += binsPerVector)
        for (int output = 0; output < outputs; output += outputsAtOnce)
        {
            // Past the last output, the last is worked out again.
            const auto rowOf = [&] (int member) { return std::min (output + member, outputs - 1); };
            std::array<std::array<float, binsPerVector>, outputsAtOnce> sums {};
            for (int input = 0; input < inputs; ++input)
            {
                const auto* values = from + input * width + first;
#pragma GCC unroll 8
                for (int member = 0; member < outputsAtOnce; ++member)
                {
                    const auto weight = weights[rowOf (member) * inputs + input];
                    SINCERE_LANES (binsPerVector)
                    for (int lane = 0; lane < binsPerVector; ++lane)
                        sums[member][lane] += weight * values[lane];
                }
            }
#pragma GCC unroll 8
            for (int member = 0; member < outputsAtOnce; ++member)
            {
                const auto bias = biases[rowOf (member)];
                SINCERE_LANES (binsPerVector)
                for (int lane = 0; lane < binsPerVector; ++lane)
                    to[rowOf (member) * width + first + lane] = sums[member][lane] + bias;
            }
        }
    return biases + outputs;
};

/// Within 0.001. A parabola takes the straight pieces of roughExp2 on to the curve.
inline float logistic (float logOdds) noexcept
{
    const auto limited = logOdds > 20.0f ? 20.0f : logOdds < -20.0f ? -20.0f : logOdds;
    const auto exponent = -std::numbers::log2e_v<float> * limited, raised = exponent + 32.0f;
    const auto fraction = raised - static_cast<float> (static_cast<int> (raised));
    return 1.0f / (1.0f + roughExp2 (exponent - 0.34f * fraction * (1.0f - fraction)));
}

/// Moves each state towards its target, or to `least` if that is higher. In a first frame it goes all the way.
constexpr Vectorised followTargets =
    [] (const float* logOdds, const float* targets, float least, bool isFirst, std::span<float> states) noexcept
{
    const auto mayKeep = isFirst ? 0.0f : 1.0f;
#pragma omp simd
    for (std::size_t n = 0; n < states.size(); ++n)
    {
        const auto target = targets[n] > least ? targets[n] : least;
        states[n] = target + mayKeep * logistic (-logOdds[n]) * (states[n] - target);
    }
};

/// Adds to each band those `reach` below and above it, and a dense map of the mean of all.
/// Returns the weights that follow its own.
constexpr Vectorised hearOthers = [] (const float* weights, const float* stream, float* heard, int reach, int bands,
                                      std::ptrdiff_t width) noexcept -> const float*
{
    std::array<float, floorUnits> means {};
    for (int unit = 0; unit < floorUnits; ++unit)
    {
        float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
        for (int band = 0; band < width; ++band)
            sum += static_cast<float> (band < bands) * stream[unit * width + band];
        means[unit] = sum / static_cast<float> (bands);
    }

    const auto *matrix = weights + 2 * floorUnits, *biases = matrix + floorUnits * floorUnits;
    for (int unit = 0; unit < floorUnits; ++unit)
    {
        auto overall = biases[unit];
#pragma omp simd reduction(+ : overall)
        for (int other = 0; other < floorUnits; ++other)
            overall += matrix[unit * floorUnits + other] * means[other];

        const auto* row = stream + unit * width;
        const auto ofBelow = weights[unit], ofAbove = weights[floorUnits + unit];
#pragma omp simd
        for (int band = 0; band < width; ++band)
            heard[unit * width + band] = row[band] + overall + (band >= reach ? ofBelow : 0.0f) * row[band - reach]
                                         + (band + reach < bands ? ofAbove : 0.0f) * row[band + reach];
    }
    return biases + floorUnits;
};
} // namespace

FloorNetwork::FloorNetwork (int bandCount)
    : bands (bandCount), width (paddedBinCount (bands)), stream (units * width + 2 * binsPerVector),
      heard (units * width), gates (heard), targets (heard), states (layers * heard.size()), logFloors (width),
      shares (width)
{
}

void FloorNetwork::advance (std::span<const float> features, std::span<const float> references, bool isFirst) noexcept
{
    // The margins let hearOthers() read past the first and the last row.
    const auto x = std::span (stream).subspan (binsPerVector, heard.size());
    const auto* weights =
        mapBands (fittedFloorWeights.data(), features.data(), FloorFeatures::featureCount, x.data(), units, width);
    for (int layer = 0; layer < layers; ++layer)
    {
        const auto state = std::span (states).subspan (layer * x.size(), x.size());
        weights = hearOthers (weights, x.data(), heard.data(), 1 << layer, bands, width);
        weights = mapBands (weights, heard.data(), units, gates.data(), units, width);
        weights = mapBands (weights, heard.data(), units, targets.data(), units, width);
        followTargets (gates.data(), targets.data(), 0.0f, isFirst, state);
        weights = mapBands (weights, state.data(), units, heard.data(), units, width);
        addScaled (heard, 1.0f, x);
    }

    // The outputs: the floor over the reference, the log odds of moving there, and those of the lines being noise.
    mapBands (weights, x.data(), units, heard.data(), outputs, width);
    addScaled (references, 1.0f, std::span (heard).first (width));
    constexpr float lowestLogFloor = -100.0f;
    followTargets (&heard[width], heard.data(), lowestLogFloor, isFirst, logFloors);
    std::transform (&heard[2 * width], &heard[3 * width], shares.begin(), logistic);
}
} // namespace sincere
