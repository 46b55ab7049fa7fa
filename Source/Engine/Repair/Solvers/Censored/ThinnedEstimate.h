#pragma once

#include "Engine/Repair/Solvers/Censored/BoundedDescent.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"
#include "Engine/Repair/Solvers/Solver.h"

namespace sincere
{
/// Turns a search through thinned audio into a posterior. A few known samples are held out for most of the search, and
/// how well they are predicted measures its error. Only the constructor allocates.
class ThinnedEstimate
{
public:
    /// The stretch must outlive it.
    ThinnedEstimate (SampleRate, const Stretch&);
    void reset() noexcept { signalPower = 0.0f; }

    /// Start, and then give it each unit from the block on, just after that is loaded.
    void start() noexcept;
    void holdOutFrom (BoundedDescent&, SampleRange unit) noexcept;

    /// Whether the losses come in bursts and are not scattered.
    bool isBursty() const noexcept { return 2 * bursts > runs; }

    /// Notes the held-out samples' errors, and returns their mean square.
    float measureError (const Region::Channel&, const BoundedDescent&) noexcept;
    void takeBack (const Region::Channel&, BoundedDescent&) const noexcept;

    struct Filter
    {
        /// What the prior puts down to the noise over the whole stretch, if that is to be removed, and its mean gain.
        std::span<const float> noise;
        float gain = 0.0f;

        /// The denoiser could add nothing.
        bool isFinal = false;
    };

    /// For one unit, on which the answer has been started.
    void write (const Region&, const Job&, const BoundedDescent&, Filter, Posterior& answer) noexcept;

private:
    /// Sums over one unit or several.
    struct Tally
    {
        float samples = 0.0f, known = 0.0f, knownPairs = 0.0f, energy = 0.0f, held = 0.0f, heldError = 0.0f;

        /// The share of samples that are known, leaving bursts of missing ones out of account.
        float density() const noexcept;
    };

    struct HeldSample
    {
        std::int64_t position;
        int unit;
    };

    Tally tallyAround (int unit) const noexcept;

    SampleRate rate;
    const Stretch& stretch;
    std::vector<Tally> tallies;
    std::vector<HeldSample> held;
    int runs = 0, bursts = 0, untilHeld = 0;

    /// Kept through a burst of missing samples.
    float signalPower = 0.0f;
};
} // namespace sincere
