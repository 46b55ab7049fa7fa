#pragma once

#include "Engine/Repair/Solvers/Assumptions.h"
#include "Engine/Repair/Solvers/Cost.h"
#include "Engine/Repair/Solvers/Posterior.h"

namespace sincere
{
struct Job
{
    int channel = 0;

    /// The samples of these kinds in this range are wanted.
    SampleRange target;
    Damage kinds = Damage::any;

    /// The audio around them that may be used.
    SampleRange context;
    Assumptions assumptions;

    /// The most that it may cost.
    Cost effort = 0.0;

    /// Another job will follow, so a rough answer is enough.
    bool isDraft = false;
};

/// Infers damaged samples of a region, in steps of known cost. It only reads the region, which may grow between steps.
/// A job that follows on from the last may build on it. Only the constructor allocates.
class Solver
{
public:
    virtual ~Solver() = default;

    /// Returns what the job will cost, or nothing if there is nothing to do or the effort is too little to do it.
    std::optional<Cost> start (const Region& region, const Job& newJob) noexcept
    {
        job = newJob;
        return plan (region);
    }

    virtual Cost nextStepCost() const noexcept = 0;

    /// Takes one step. True when it has finished.
    bool advance (const Region& region) noexcept
    {
        answer.start ({});
        return step (region);
    }

    /// Leaves only the steps that turn the work done so far into an answer.
    virtual void cutShort() noexcept {}

    /// Forgets all earlier jobs.
    virtual void reset() noexcept {}

    /// What the last step found, if anything. It may lie beyond the target.
    const Posterior& posterior() const noexcept { return answer; }

protected:
    explicit Solver (int longestAnswer) : answer (longestAnswer) {}
    virtual std::optional<Cost> plan (const Region&) noexcept = 0;
    virtual bool step (const Region&) noexcept = 0;

    Job job;
    Posterior answer;
};
} // namespace sincere
