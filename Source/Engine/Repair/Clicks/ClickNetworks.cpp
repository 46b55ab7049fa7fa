#include "Engine/Repair/Clicks/ClickNetworks.h"

#include "Engine/Dsp/Vectorised.h"

#include <utility>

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

/// A dense layer. Moves `weights` past its own.
template <std::size_t outputs>
std::array<float, outputs> denseLayer (const float*& weights, std::span<const float> inputs) noexcept
{
    const auto* first = std::exchange (weights, weights + (inputs.size() + 1) * outputs);
    return runVectorised (
        [first, inputs]() noexcept
        {
            std::array<float, outputs> sums {};
            std::copy_n (first + inputs.size() * outputs, outputs, sums.begin());
            for (std::size_t input = 0; input < inputs.size(); ++input)
#pragma omp simd
                for (std::size_t unit = 0; unit < outputs; ++unit)
                    sums[unit] += first[input * outputs + unit] * inputs[input];
            return sums;
        });
}

template <typename Units>
Units positivePartOf (Units values) noexcept
{
    for (auto& value : values)
        value = value > 0.0f ? value : 0.0f;
    return values;
}

/// Writes the positive part of each frame, and then adds the biases to the frame.
constexpr Vectorised rectifyAndAddBiases =
    [] (const float* biases, std::span<ClickFrame> frames, ClickFrame* rectified) noexcept
{
    for (auto& frame : frames)
    {
        *rectified++ = positivePartOf (frame);
#pragma omp simd
        for (int unit = 0; unit < clickUnits; ++unit)
            frame[unit] += biases[unit];
    }
};
} // namespace

std::span<const NoiseShape> ClickNetworks::estimateNoise (const ClickFeatures& features) noexcept
{
    const auto frames = features.points / pointsPerFrame;
    const auto used = std::span (stream).first (frames);
    const auto* next = weights.data();
    stream.fill (denseLayer<units> (next, std::span (features.values).first (ClickFeatures::contextCount)));
    next = addMapOfFrames (next, features.traces.front().data(), stream.data(), frames);

    std::fill (rectified.begin() + widestReach + frames, rectified.end(), Frame {});
    for (int layer = 0; layer < layers; ++layer)
    {
        const auto* biases = next + taps * units * units;
        rectifyAndAddBiases (biases, used, &rectified[widestReach]);
        for (const auto shift : { -(1 << layer), 0, 1 << layer })
            next = addMapOfFrames (next, rectified[widestReach + shift].data(), stream.data(), frames);
        next = biases + units;
    }

    auto shape = shapes.begin();
    for (const auto& frame : used)
        for (int point = 0, unit = 0; point < pointsPerFrame; ++point, ++shape)
            for (auto& logPrecision : *shape)
                logPrecision = logPrecisionPerUnit * frame[unit++];
    return { shapes.begin(), shape };
}

float ClickNetworks::classify (const ClickFeatures& features, float fade) noexcept
{
    const auto* next = &weights[estimatorWeightCount];
    const auto first = positivePartOf (denseLayer<wideUnits> (next, features.values));
    const auto embedding = positivePartOf (denseLayer<units> (next, first));
    const auto outputs = denseLayer<2 * kinds> (next, embedding);

    // How far it is from each kind's mean tells a plosive from the clicks around it. With few to go by, that is about
    // 0.
    std::array<float, units + 3 * kinds> joined {};
    std::ranges::copy (embedding, joined.begin());
    for (int kind = 0; kind < kinds; ++kind)
    {
        const auto membership = 1.0f / (1.0f + std::exp (-outputs[kind])), trait = outputs[kinds + kind];
        const auto count = fade * counts[kind], total = fade * totals[kind];
        const auto difference = (trait * count - total) / (count + 1.0f);
        joined[units + kind] = std::log (count + 1.0f);
        joined[units + kinds + kind] = difference;
        joined[units + 2 * kinds + kind] = std::abs (difference);
        counts[kind] = count + membership;
        totals[kind] = total + membership * trait;
    }
    const auto hidden = positivePartOf (denseLayer<wideUnits> (next, joined));
    const auto last = positivePartOf (denseLayer<units> (next, hidden));
    return denseLayer<1> (next, last).front();
}
} // namespace sincere
