#pragma once

#include "Engine/Repair/Track.h"

namespace sincere
{
/// One hop of thinned audio while it is being solved. It keeps a stand-in for the complete audio, which looks like
/// the signal in white noise, and steers it so that its posterior mean agrees with the samples that are known.
/// A few of those are held out at first: how well they are predicted measures the error.
class ThinnedHop
{
public:
    /// Sums over the hop, which add up over neighbouring hops.
    struct Tally
    {
        float samples = 0.0f, known = 0.0f, knownPairs = 0.0f, held = 0.0f;
        float energy = 0.0f, heldError = 0.0f, residual = 0.0f;

        /// The length of the longest run of missing samples, if it is too long to be chance.
        float burst = 0.0f;

        void add (const Tally&, float weight) noexcept;

        /// The share of samples that are known, leaving bursts of missing ones out of account.
        float density() const noexcept;
    };

    explicit ThinnedHop (int hopSamples);

    /// `heldCountdown` carries the choice of held samples on from hop to hop; none is held if it is negative.
    void load (const Track&, std::int64_t start, int& heldCountdown) noexcept;

    /// Clipped samples count as known, at the values that their own repair has reached so far.
    void followClipRepair (const Track&, std::int64_t start) noexcept;

    /// One step towards agreement. `leak` is the noise's variance relative to the stand-in's. `reach`, at most 1,
    /// bounds how far the mean follows a change in the known samples; the step grows as it falls.
    void steer (const float* mean, float leak, float reach) noexcept;

    /// From now on the held samples count like the others, and their error stays as last measured.
    void useHeldSamples() noexcept;

    std::span<const float> standIn() const noexcept { return values; }
    const Tally& tally() const noexcept { return sums; }

    /// As last estimated: the variance of the stand-in's noise, that of the posterior's error, and its mean gain.
    float noiseVariance = 0.0f, heldOutError = 0.0f, meanGain = 0.0f;

private:
    Buffer<float> known, isUsed, isHeld, values;
    Tally sums;
    bool isHolding = false, hasSteered = false;
    float caution = 1.0f;
};
} // namespace sincere
