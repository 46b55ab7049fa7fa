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

    int pastSamples, blockSamples, stretchSamples;

    /// The resolutions, in the order in which they take turns.
    std::vector<int> frameSamples;
    int sweepsPerBlock;

    /// The standard deviation of the noise that the first and last sweeps allow for, over the rail.
    float firstNoise, lastNoise;

    /// The share of its velocity that the search loses in a sweep, until it brakes at the end.
    float friction;
};
} // namespace sincere
