#pragma once

#include "Engine/Repair/Clicks/Click.h"
#include "Engine/Repair/Clicks/ClickFeatures.h"

namespace sincere
{
/// Two small networks, fitted by Training/clicks. The first convolves a suspect's waveform into a description of the
/// noise in it. The second weighs what taking that noise out would do.
class ClickNetworks
{
public:
    static constexpr int units = 32, layers = 4, taps = 3, pointsPerFrame = units / ClickFeatures::tracesPerPoint;

    /// Each dense map is its weights, input by input, and then its biases.
    static constexpr int describingWeightCount =
        (ClickFeatures::contextCount + 1 + units + layers * (taps * units + 1)) * units;
    static constexpr int judgingWeightCount = (ClickFeatures::featureCount + 1 + units + 1 + 1) * units + 1;
    using Weights = std::array<float, describingWeightCount + judgingWeightCount>;

    /// The weights must outlive it.
    explicit ClickNetworks (const Weights& fitted) noexcept : weights (fitted) {}

    /// From the traces and the context. There is one for each point, until the next call.
    std::span<const NoiseShape> describe (const ClickFeatures&) noexcept;

    /// The natural log of the odds that repairing the suspect does good, each way weighted by what is at stake.
    float logOdds (const ClickFeatures&) const noexcept;

    using Frame = std::array<float, units>;

private:
    static constexpr int mostFrames = ClickFeatures::mostPoints / pointsPerFrame, widestReach = 1 << (layers - 1);

    const Weights& weights;
    alignas (64) std::array<Frame, mostFrames> stream {};
    alignas (64) std::array<Frame, mostFrames + 2 * widestReach> rectified {};
    std::array<NoiseShape, ClickFeatures::mostPoints> shapes {};
};

extern const ClickNetworks::Weights fittedClickWeights;
} // namespace sincere
