#include "Engine/Repair/Clicks/ClickNetworks.h"

#include "Engine/Dsp/Vectorised.h"

#include <numeric>

namespace sincere
{
namespace
{
using ClickFrame = ClickNetworks::Frame;
constexpr int clickUnits = ClickNetworks::units;

/// The stream's first units are the outputs, over this.
constexpr float logPrecisionPerUnit = 4.0f;

/// Adds a square map of each frame, four at a time so that their sums overlap in the processor. So there must be room
/// for the frames up to a multiple of four. Returns the weights that follow its own.
constexpr Vectorised addMapOfFrames = [] (const float* weights, const float* from, ClickFrame* to, int frames) noexcept
{
    for (int first = 0; first < frames; first += 4, from += 4 * clickUnits, to += 4)
    {
        std::array<ClickFrame, 4> sums { to[0], to[1], to[2], to[3] };
        for (int input = 0; input < clickUnits; ++input)
        {
#pragma GCC unroll 4
            for (int member = 0; member < 4; ++member)
#pragma omp simd
                for (int unit = 0; unit < clickUnits; ++unit)
                    sums[member][unit] += weights[input * clickUnits + unit] * from[member * clickUnits + input];
        }
        std::copy (sums.begin(), sums.end(), to);
    }
    return weights + clickUnits * clickUnits;
};

const float* addMap (const float* weights, std::span<const float> inputs, ClickFrame& sums) noexcept
{
    for (const auto input : inputs)
        for (auto& sum : sums)
            sum += input * *weights++;
    return weights;
}

const float* addBiases (const float* weights, std::span<ClickFrame> frames) noexcept
{
    for (auto& frame : frames)
        std::transform (frame.begin(), frame.end(), weights, frame.begin(), std::plus());
    return weights + clickUnits;
}

ClickFrame positivePartOf (ClickFrame frame) noexcept
{
    for (auto& value : frame)
        value = value > 0.0f ? value : 0.0f;
    return frame;
}
} // namespace

std::span<const NoiseShape> ClickNetworks::describe (const ClickFeatures& features) noexcept
{
    const auto frames = features.points / pointsPerFrame;
    const auto used = std::span (stream).first (frames);
    Frame context {};
    const auto* next =
        addMap (weights.data(), std::span (features.values).first (ClickFeatures::contextCount), context);
    next = addBiases (next, { &context, 1 });
    stream.fill (context);
    next = addMapOfFrames (next, features.traces.front().data(), stream.data(), frames);

    std::fill (rectified.begin() + widestReach + frames, rectified.end(), Frame {});
    for (int layer = 0; layer < layers; ++layer)
    {
        std::ranges::transform (used, rectified.begin() + widestReach, positivePartOf);
        for (const auto shift : { -(1 << layer), 0, 1 << layer })
            next = addMapOfFrames (next, rectified[widestReach + shift].data(), stream.data(), frames);
        next = addBiases (next, used);
    }

    auto shape = shapes.begin();
    for (const auto& frame : used)
        for (int point = 0, unit = 0; point < pointsPerFrame; ++point, ++shape)
            for (auto& logPrecision : *shape)
                logPrecision = logPrecisionPerUnit * frame[unit++];
    return { shapes.begin(), shape };
}

float ClickNetworks::logOdds (const ClickFeatures& features) const noexcept
{
    Frame first {}, second {};
    const auto* next = addMap (&weights[describingWeightCount], features.values, first);
    next = addBiases (next, { &first, 1 });
    next = addBiases (addMap (next, positivePartOf (first), second), { &second, 1 });
    second = positivePartOf (second);
    return std::transform_reduce (second.begin(), second.end(), next, weights.back());
}
} // namespace sincere
