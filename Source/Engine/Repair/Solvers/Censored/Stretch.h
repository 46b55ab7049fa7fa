#pragma once

#include <array>
#include <vector>

namespace sincere
{
/// How CensoredSolver lays out the audio around a target, and how hard it works on it.
///
///     | past, held fixed | block, the target | future, solved again with the next block |
struct Stretch
{
    /// About 12 ms. Every other length is a multiple of it, and every frame an even one.
    int unitSamples = 0;
    int pastSamples = 0, blockSamples = 0, futureSamples = 0;

    struct Search
    {
        /// The resolutions that take turns, as indices into frameSamples.
        std::vector<int> turns;
        int mostSweeps = 0;

        /// The standard deviations of the noise that the first and the last sweep allow for, over the peak.
        float firstNoise = 1.0f, lastNoise = 0.0f;

        /// See FramePrior.
        float leanAhead = 0.0f;

        /// Enough for the search to settle in the sweeps that it has.
        float frictionTimesSweeps = 0.0f;

        /// For ClipVariance, as is the weight of roughness. They make its 95% intervals hold that share of real audio.
        float movementWeight = 0.0f;
    };

    /// For sound that is steady, like most music, and for sound that changes, like speech. They are told apart by
    /// which of two probes, a long resolution and a short one, finds it sparser.
    std::vector<int> frameSamples;
    Search steady, changing;
    std::array<int, 2> probes {};

    /// With few samples clipped a search soon settles. So a block needs only this effort for each of its samples, and
    /// more as the share grows. While it is small, only this much of the future is solved, and steady sound gets a
    /// search with shorter frames.
    double leastEffortPerSample = 0.0;
    int briefFutureSamples = 0;
    Search brief;

    /// Where nothing is clipped.
    int mostThinnedSweeps = 0;

    int roughnessLagSamples = 1;
    float roughnessWeight = 0.0f;

    int samples() const noexcept { return pastSamples + blockSamples + futureSamples; }
};
} // namespace sincere
