#pragma once

#include "Engine/Repair/Solvers/Censored/FramePrior.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"
#include "Engine/Repair/Solvers/Solver.h"

namespace sincere
{
/// Draws a line across each run of thinned samples that has no answer yet. `mean` starts where the range does.
/// True if the losses come in bursts and are not scattered.
bool bridgeRuns (const Region::Channel&, SampleRange, std::span<float> mean) noexcept;

/// Turns a search through thinned audio into a posterior. A few known samples are held out for most of the search, and
/// how well they are predicted measures its error. Only the constructor allocates.
class ThinnedEstimate
{
public:
    /// The spans cover the whole stretch.
    struct Search
    {
        std::span<const float> mean;

        /// What the prior puts down to the noise, if that is to be removed.
        std::span<const float> noise;

        /// The prior whose gains to go by. Without one the channels of stereo AM had their own, with this mean gain.
        const FramePrior* prior = nullptr;
        float sidebandGain = 0.0f;
    };

    ThinnedEstimate (SampleRate, const Stretch&);
    void reset() noexcept { signalPower = 0.0f; }

    /// Takes stock of the stretch, as far as it has arrived. A sample is known if its bounds are equal.
    void start (std::int64_t stretchStart, std::span<const float> lower, std::span<const float> upper) noexcept;

    /// The positions of the known samples that are held out.
    std::span<const std::int64_t> heldOut() const noexcept { return held; }

    /// Notes their errors under this estimate of the stretch, and returns their mean square.
    float measureError (const Region::Channel&, std::span<const float> mean) noexcept;

    /// The answer must have been started, from the job's target on.
    void write (const Region&, const Job&, const Search&, Posterior& answer) noexcept;

private:
    /// Sums over one unit or several.
    struct Tally
    {
        float samples = 0.0f, known = 0.0f, knownPairs = 0.0f, energy = 0.0f, held = 0.0f, heldError = 0.0f;

        /// The share of samples that are known, leaving bursts of missing ones out of account.
        float density() const noexcept;
    };

    Tally tallyAround (int unit) const noexcept;

    SampleRate rate;
    int unitSamples, pastSamples;
    std::vector<Tally> tallies;
    std::vector<std::int64_t> held;
    std::int64_t origin = 0;

    /// Kept through a burst of missing samples.
    float signalPower = 0.0f;
};
} // namespace sincere
