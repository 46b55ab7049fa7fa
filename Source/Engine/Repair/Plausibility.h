#pragma once

#include "Engine/Repair/Region.h"
#include "Engine/Repair/Solvers/Posterior.h"

namespace sincere
{
/// The check that every solver's answer must pass: could it belong to the input around it?
///
/// A model can be wrong, and then a solver is led further astray the more it trusts the model. So this asks only what
/// holds for any audio. A repair with more than twice the level of all around it is further from the truth than silence
/// would be, and one with more than twice the slope is rougher than the damage. Where the input is clipped its level
/// says nothing, and a peak may rise only as far as its steepest slope could take it.
class Plausibility
{
public:
    Plausibility (const Region&, int channelIndex, const Posterior&, int longestGapSamples) noexcept;

    /// For a run of solved samples. Runs are quickest to judge in order.
    bool admits (SampleRange run) noexcept;

    /// Whether the run that was just judged has only digital silence around it. Nothing but silence is admitted there.
    bool isAmidSilence() const noexcept { return around.peak == 0.0f; }

    /// For a sample of the run that was just refused: as unsure as the audio around is loud.
    float varianceOfWithdrawn (std::int64_t position) const noexcept;

private:
    void lookAround (SampleRange run) noexcept;

    const Region& region;
    const Region::Channel& channel;
    const Posterior& posterior;
    int reachSamples, longestGapSamples;

    SampleRange surroundings;
    Extremes around;
    bool isClipped = false;
};
} // namespace sincere
