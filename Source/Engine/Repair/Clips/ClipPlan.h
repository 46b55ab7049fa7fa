#pragma once

#include "Engine/Timing.h"

#include <vector>

namespace sincere
{
/// How `mix` and `master` cut the stream into stretches to solve, and how hard they work on each.
///
///     | past, final | block, kept | context, solved again with the next block |
struct ClipPlan
{
    explicit ClipPlan (const Timing&);

    /// About 12 ms, or half that in `master` above 96 kHz. The other lengths are multiples of it.
    int unitSamples;
    int pastSamples, blockSamples, stretchSamples;

    /// The resolutions, in the order in which they take turns.
    std::vector<int> frameSamples;

    /// See FramePrior. In `mix` the next frame lies mostly in audio that has not arrived.
    float leanAhead;

    int sweepsPerBlock;

    /// The standard deviation of the noise that the last sweep allows for, over the rail. For the first it is 1.
    float lastNoise;

    /// For ClipVariance. The weights make its 95% intervals hold that share of music, speech and drums together.
    int roughnessLagSamples;
    float movementWeight, roughnessWeight;
};
} // namespace sincere
