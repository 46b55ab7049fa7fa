#include "Engine/Repair/Clips/ClipSolver.h"

namespace sincere
{
ClipSolver::ClipSolver (const Timing& timing) : tickSamples (timing.tickSamples), plan (timing), stretch (plan) {}

void ClipSolver::reset() noexcept
{
    ticksInAll = 0;
    stretch.reset();
}

void ClipSolver::advance (Track& track, const Model&) noexcept
{
    // The next block must be finished in the tick that releases its first sample.
    const auto samplesLeft =
        static_cast<int> ((plan.blockSamples - track.end() % plan.blockSamples) % plan.blockSamples);
    const auto blockStart = track.pending().start + samplesLeft;
    const auto ticksLeft = samplesLeft / tickSamples;

    if (ticksInAll > 0)
        work (track, ticksLeft);
    else if (ticksLeft > 0 && track.hasDamage ({ blockStart, blockStart + plan.blockSamples }, Damage::clipped))
    {
        // Clipping that is found late gets the sweeps that there is still time for.
        const auto sweeps = plan.sweepsPerBlock * ticksLeft / (plan.blockSamples / tickSamples);
        stretch.start (track, blockStart, std::max (12, sweeps));
        ticksInAll = ticksLeft;
    }

    // Only now, because the other solvers may write up to the last moment.
    stretch.completeRuns (track, { track.pending().start, track.pending().start + tickSamples });
}

void ClipSolver::work (Track& track, int ticksLeft) noexcept
{
    stretch.observe (track, track.newestTick());
    stretch.searchUntil (static_cast<float> (ticksInAll - ticksLeft) / static_cast<float> (ticksInAll));

    if (ticksLeft == 0)
    {
        stretch.publish (track);
        ticksInAll = 0;
    }
}
} // namespace sincere
