#include "Engine/Repair/Gaps/GapSolver.h"

namespace sincere
{
namespace
{
/// What it costs to look at a gap, so that a flood of them is bounded too.
constexpr double planningNanoseconds = 2000.0;

double gapBudgetPerTick (const Timing& timing) noexcept
{
    const auto shareOfCore = timing.window == Window::master ? 0.21 : 0.06;
    return shareOfCore * 1e9 * timing.tickSamples / timing.sampleRateHz;
}
} // namespace

GapSolver::GapSolver (const Timing& timing)
    : nanosecondsPerTick (gapBudgetPerTick (timing)), planner (timing, nanosecondsPerTick),
      repair (timing, GapTiming (timing).longestGapSamples, planner.mostIslandSamples())
{
}

void GapSolver::reset() noexcept
{
    planner.reset();
    repair.abandon();
    credit = 0.0;
}

void GapSolver::advance (Track& track, const Model& model) noexcept
{
    if (model.settings.prior != Prior::adaptive || track.lastMarked (Damage::gap) <= track.pending().start)
    {
        repair.abandon();
        return;
    }

    // A step that costs more than a whole tick's budget runs alone, and the next ticks pay for it.
    credit = std::min (credit, 0.0) + nanosecondsPerTick;
    const auto startingCredit = credit;
    while (credit > 0.0)
    {
        if (repair.isIdle())
        {
            if (! planner.moveOn (track, repair))
                return;
            credit -= planningNanoseconds;
            continue;
        }

        const auto cost = repair.nanosecondsForStep();
        if (cost > credit && credit < startingCredit)
            return;
        credit -= cost;
        repair.step (track);
    }
}
} // namespace sincere
