#pragma once

namespace sincere
{
/// What a solver that allows for the noise itself tells the denoiser about one tick of a channel.
///
/// Denoising its estimate again would shrink the signal twice. So the denoiser gets a stand-in: the estimate plus what
/// it leaves of each known sample, times `standInGain`. That looks like complete audio in white noise whose variance
/// is greater by the same factor (as in the approximate message passing of Donoho, Maleki and Montanari).
struct SolvedNoise
{
    /// The solver's variance then covers the noise too.
    bool isRemoved = false;

    /// The share of the output, from 0 to 1, that is the solver's estimate as it stands.
    float finalShare = 0.0f;
    float standInGain = 1.0f;

    bool hasStandIn() const noexcept { return standInGain > 1.0f; }
};
} // namespace sincere
