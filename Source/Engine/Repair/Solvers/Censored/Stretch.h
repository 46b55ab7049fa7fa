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

    /// The resolutions. Those that take turns, and in what order, depend on whether the sound is steady, like most
    /// music, or changes like speech. That is told by which of the two probes, a long and a short one, finds it
    /// sparser.
    std::vector<int> frameSamples, steadyTurns, changingTurns;
    std::array<int, 2> probes {};

    /// See FramePrior.
    float leanAhead = 0.0f;

    int mostSweeps = 0, mostThinnedSweeps = 0;

    /// The standard deviation of the noise that the first and the last sweep allow for, over the peak.
    float firstNoise = 1.0f, lastNoise = 0.0f;

    /// For ClipVariance. The weights make its 95% intervals hold that share of music, speech and drums together.
    int roughnessLagSamples = 1;
    float movementWeight = 0.0f, roughnessWeight = 0.0f;

    int samples() const noexcept { return pastSamples + blockSamples + futureSamples; }
};
} // namespace sincere
