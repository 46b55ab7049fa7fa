#pragma once

#include "Engine/Repair/Schedule/RepairPlan.h"

namespace sincere
{
/// A job that has been started. Times are values of the region's end, which moves on by a tick at a time.
struct Booking
{
    std::int64_t startedAt = 0, deadline = 0;
    Cost cost = 0.0;

    /// Its work is spread until the deadline, so that it sees the audio that arrives meanwhile.
    bool isPaced = false;
};

/// What a planner has to go by in one tick.
struct Outlook
{
    const Region& region;
    int channel;
    Damage kinds;
    const Assumptions& assumptions;

    /// The samples that may still change. The first tick of them is released at the end of this one.
    SampleRange pending;

    /// Outside this, a first answer is enough.
    SampleRange wanted;

    /// This solver's share of the budget.
    Cost costPerSample;

    const DamageMap& damage() const noexcept { return region.channels[channel].damage; }
    Job jobFor (SampleRange target, SampleRange context, std::int64_t samplesToTake) const noexcept
    {
        return { channel, target, kinds, context, assumptions, costPerSample * static_cast<double> (samplesToTake) };
    }
};

/// Cuts one channel's damage into jobs for one solver, and picks the moment for each.
class Planner
{
public:
    virtual ~Planner() = default;

    /// Starts the job that is due, if any. It is asked whenever its solver is idle.
    virtual std::optional<Booking> startNext (const Outlook&, Solver&) noexcept = 0;
    virtual void reset() noexcept {}

    /// Damage has been found from this position on, which it may have passed.
    virtual void revisit (std::int64_t) noexcept {}
};

/// One job in each tick while there is damage near, for the tick that lies at a fixed lag behind the newest sample.
class TickPlanner final : public Planner
{
public:
    struct Config
    {
        /// To the ends of the target and of the context.
        int targetLagSamples = 0, contextLagSamples = 0;

        /// How long after the last damage the solver is kept at work.
        int holdSamples = 0;
    };

    TickPlanner (int tick, Config chosen) noexcept : tickSamples (tick), config (chosen) {}

    std::optional<Booking> startNext (const Outlook&, Solver&) noexcept override;
    void reset() noexcept override { askedAt = 0; }

private:
    int tickSamples;
    Config config;
    std::int64_t askedAt = 0;
};

/// One job for each block that holds damage, spread over the time in which the block before it is released.
class BlockPlanner final : public Planner
{
public:
    BlockPlanner (int tick, int block) noexcept : tickSamples (tick), blockSamples (block) {}

    std::optional<Booking> startNext (const Outlook&, Solver&) noexcept override;
    void reset() noexcept override { latestDeadline = 0; }

private:
    int tickSamples, blockSamples;
    std::int64_t latestDeadline = 0;
};
} // namespace sincere
