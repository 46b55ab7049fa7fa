#pragma once

#include "Engine/Prior/BandedPosterior.h"
#include "Engine/Repair/Solvers/Solver.h"

namespace sincere
{
/// Gives any pattern of gaps a first posterior under the short prior, in one step and at a small, fixed cost for each
/// sample. Targets follow one another, so a long gap is filled piece by piece. Flags what is too long.
class BandedSolver final : public Solver
{
public:
    struct Config
    {
        /// From a target's start to its context's end.
        int windowSamples = 0;
        int longestGapSamples = 0;
    };

    BandedSolver (SampleRate, Config);

    Cost nextStepCost() const noexcept override;
    void reset() noexcept override;

private:
    std::optional<Cost> plan (const Region&) noexcept override;
    bool step (const Region&) noexcept override;
    void load (const Region::Channel&, SampleRange) noexcept;
    void extrapolate (const Region::Channel&) noexcept;
    void interpolate (const Region::Channel&, SampleRange window) noexcept;
    void widenLongRuns (const DamageMap&, SampleRange filled) noexcept;

    Config config;
    double decayPerSample;
    ShortPrior prior;
    BandedPosterior banded;
    Buffer<double> samples, errors;
    std::vector<int> unknowns;

    /// All before this is filled.
    std::int64_t cursor = 0;
    SampleRange latestRun;

    /// Of the audio before that run.
    double programmePower = 0.0, programmePeak = 0.0;
};
} // namespace sincere
