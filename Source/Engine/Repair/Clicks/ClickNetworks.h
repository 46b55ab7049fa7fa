#pragma once

#include "Engine/Repair/Clicks/Click.h"
#include "Engine/Repair/Clicks/ClickFeatures.h"

namespace sincere
{
/// Two small networks, fitted by Training/clicks. The estimator convolves a suspect's waveform into the spectrum of the
/// noise in it. The classifier weighs what taking that noise out would do, in the light of the earlier suspects.
class ClickNetworks
{
public:
    static constexpr int units = 32, layers = 4, taps = 3, pointsPerFrame = units / ClickFeatures::tracesPerPoint;
    static constexpr int wideUnits = 64, kinds = 16;

    /// Each dense layer is its weights, input by input, and then its biases.
    static constexpr int estimatorWeightCount =
        (ClickFeatures::contextCount + 1 + units + layers * (taps * units + 1)) * units;
    static constexpr int classifierWeightCount = (ClickFeatures::featureCount + 1) * wideUnits + (wideUnits + 1) * units
                                                 + (units + 1) * 2 * kinds + (units + 3 * kinds + 1) * wideUnits
                                                 + (wideUnits + 1) * units + units + 1;
    using Weights = std::array<float, estimatorWeightCount + classifierWeightCount>;

    /// The weights must outlive it.
    explicit ClickNetworks (const Weights& fitted) noexcept : weights (fitted) {}
    void reset() noexcept { counts = totals = {}; }

    /// From the traces and the context. There is a shape for each point, until the next call.
    std::span<const NoiseShape> estimateNoise (const ClickFeatures&) noexcept;

    /// The natural log of the odds that repairing the suspect does good, each way weighted by what is at stake. Takes
    /// it into the memory, which is first multiplied by `fade`.
    float classify (const ClickFeatures&, float fade) noexcept;

    using Frame = std::array<float, units>;

private:
    static constexpr int mostFrames = ClickFeatures::mostPoints / pointsPerFrame, widestReach = 1 << (layers - 1);

    const Weights& weights;
    alignas (64) std::array<Frame, mostFrames> stream {};
    alignas (64) std::array<Frame, mostFrames + 2 * widestReach> rectified {};
    std::array<NoiseShape, ClickFeatures::mostPoints> shapes {};

    /// The memory: how many recent suspects were of each kind, and the sum over them of one trait. Kinds and traits are
    /// learnt, and a suspect may be of several kinds.
    std::array<float, kinds> counts {}, totals {};
};

extern const ClickNetworks::Weights fittedClickWeights;
} // namespace sincere
