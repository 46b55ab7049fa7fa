#pragma once

#include "Engine/Denoise/FloorFeatures.h"

namespace sincere
{
/// A small recurrent network from one channel's FloorFeatures to its floor. All bands share its weights. In each layer
/// a band hears two others and the mean of all, and updates gated running means, which stay bounded however long the
/// stream is. Training/floor/network.py is the same network.
class FloorNetwork
{
public:
    static constexpr int units = 32, layers = 3, outputs = 3;

    /// In the order of use. Each dense map is its matrix, row by row, and then its biases.
    using Weights = std::array<float, (FloorFeatures::featureCount + 1) * units
                                          + layers*(2 * units + 4 * (units + 1) * units) + (units + 1) * outputs>;

    explicit FloorNetwork (int bandCount);

    /// The rows are as FloorFeatures gives them. A first frame forgets all before it.
    void advance (std::span<const float> features, std::span<const float> references, bool isFirst) noexcept;

    /// By band: the base-2 logarithm of the floor's level, and the share of the band's lines that is noise.
    std::span<const float> floors() const noexcept { return std::span (logFloors).first (bands); }
    std::span<const float> lineShares() const noexcept { return std::span (shares).first (bands); }

private:
    int bands, width;

    /// One padded row of bands for each unit. `states` has every layer's.
    Buffer<float> stream, heard, gates, targets, states;
    Buffer<float> logFloors, shares;
};

extern const FloorNetwork::Weights fittedFloorWeights;
} // namespace sincere
