#include "Engine/Repair/Schedule/Planner.h"

#include <utility>

namespace sincere
{
std::optional<Booking> TickPlanner::startNext (const Outlook& outlook, Solver& solver) noexcept
{
    const auto now = outlook.pending.end, end = now - config.targetLagSamples;
    if (std::exchange (askedAt, now) == now
        || outlook.damage().lastMarked (outlook.kinds) < end - tickSamples - config.holdSamples)
        return std::nullopt;

    const SampleRange context { outlook.region.extent.start, now - config.contextLagSamples };
    const auto cost = solver.start (outlook.region, outlook.jobFor ({ end - tickSamples, end }, context, tickSamples));
    return cost ? std::optional (Booking { now, now, *cost }) : std::nullopt;
}

std::optional<Booking> BlockPlanner::startNext (const Outlook& outlook, Solver& solver) noexcept
{
    // The next block must be finished in the tick that releases its first sample.
    const auto now = outlook.pending.end, samplesLeft = (blockSamples - now % blockSamples) % blockSamples;
    const SampleRange block { outlook.pending.start + samplesLeft, outlook.pending.start + samplesLeft + blockSamples };
    if (samplesLeft < tickSamples || now + samplesLeft == latestDeadline || block.within (outlook.wanted).isEmpty()
        || ! outlook.damage().has (block, outlook.kinds))
        return std::nullopt;

    // Damage that is found late gets the sweeps that there is still time for.
    latestDeadline = now + samplesLeft;
    const auto cost = solver.start (outlook.region, outlook.jobFor (block, outlook.region.extent, samplesLeft));
    return cost ? std::optional (Booking { now, latestDeadline, *cost, true }) : std::nullopt;
}
} // namespace sincere
