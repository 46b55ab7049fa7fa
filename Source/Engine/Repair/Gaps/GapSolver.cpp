#include "Engine/Repair/Gaps/GapSolver.h"

namespace sincere
{
namespace
{
/// From the most to the least that is worth doing.
constexpr std::array<GapRepair::Effort, 7> gapEfforts { {
    { 3, 2, 2, 2 },
    { 0, 3, 2, 2 },
    { 0, 2, 1, 1 },
    { 0, 0, 2, 1 },
    { 0, 0, 2, 0 },
    { 0, 0, 1, 0 },
    { 0, 0, 0, 1 },
} };

constexpr int mostIslands = 8;

/// Steps do not fill a tick's budget exactly.
constexpr double usableShareOfBudget = 0.7;

/// What it costs to look at a gap, so that a flood of them is bounded too.
constexpr double planningNanoseconds = 2000.0;

/// How much of each end of a gap that is too long is solved for, as the fade.
constexpr double fadeMs = 20.0;

bool isGap (const Track& track, std::int64_t position) noexcept
{
    return isAmong (track.damageAt (position), Damage::gap);
}
} // namespace

GapSolver::GapSolver (const Timing& chosen)
    : timing (chosen), lags (timing), nanosecondsPerTick ((timing.window == Window::master ? 0.225e9 : 0.06e9)
                                                          * timing.tickSamples / timing.sampleRateHz),
      mostIslandSamples (timing.window == Window::master ? 160 : 96),
      repair (timing, lags.longestGapSamples, mostIslandSamples), draft { .patienceSamples = timing.samplesIn (60.0),
                                                                          .isDraft = true },
      last { .patienceSamples = timing.samplesIn (450.0) }
{
}

void GapSolver::reset() noexcept
{
    repair.abandon();
    draft.cursor = draft.wakeAt = last.cursor = last.wakeAt = 0;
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
    while (credit > 0.0 && (! repair.isIdle() || startNext (track)))
    {
        const auto cost = repair.isIdle() ? planningNanoseconds : repair.nanosecondsForStep();
        if (cost > credit && credit < nanosecondsPerTick)
            return;
        credit -= cost;
        if (! repair.isIdle())
            repair.step (track);
    }
}

bool GapSolver::startNext (const Track& track) noexcept
{
    const auto isUrgent = last.cursor < track.pending().start + timing.repairSamples / 4
                          && track.hasDamage ({ std::max (last.cursor, track.pending().start),
                                                track.pending().start + timing.repairSamples / 4 },
                                              Damage::gap);
    return (timing.window == Window::master && ! isUrgent && startNext (track, draft)) || startNext (track, last);
}

/// True if the pass moved on, whether or not there was time to repair what it passed.
bool GapSolver::startNext (const Track& track, Pass& pass) noexcept
{
    auto plan = track.end() >= pass.wakeAt ? findSpan (track, pass) : std::nullopt;
    if (! plan)
        return false;

    // The look-ahead is shared between waiting for context and working.
    const auto span = plan->span;
    const auto share = span.length() < timing.samplesIn (25.0) ? 0.6 : 0.45;
    const auto affordable = std::llround (share * static_cast<double> (timing.repairSamples - span.length()));
    pass.wakeAt = span.end + std::min<std::int64_t> (affordable, pass.patienceSamples);
    if (track.end() < pass.wakeAt)
        return false;

    const auto firstUnfilled = track.findDamage ({ track.end() - lags.filledLagSamples, track.end() }, Damage::gap);
    plan->usable = { track.pending().start - timing.samplesIn (timing.window == Window::master ? 600.0 : 200.0),
                     firstUnfilled };

    const auto isWanted =
        ! pass.isDraft
        || (span.length() > timing.samplesIn (2.5)
            && track.hasDamage ({ span.start - timing.samplesIn (GapRepair::contextsMs.front()), span.start },
                                Damage::gap));
    if (isWanted && chooseEffort (track, pass, *plan))
        repair.start (track, *plan);
    pass.cursor = plan->span.end;
    return true;
}

std::optional<GapRepair::Plan> GapSolver::findSpan (const Track& track, Pass& pass) const noexcept
{
    const auto filledEnd = track.end() - lags.filledLagSamples;
    const auto earliest = std::max ({ pass.cursor, last.cursor, track.pending().start + timing.tickSamples });
    pass.cursor = track.findDamage ({ earliest, std::max (earliest, filledEnd) }, Damage::gap);
    const auto searchEnd = std::min (filledEnd, pass.cursor + lags.longestGapSamples + 1);
    const auto run = track.findRun ({ pass.cursor, searchEnd }, Damage::gap);
    if (run.isEmpty())
        return std::nullopt;

    const auto isOpen = run.end == searchEnd;
    const auto fadeSamples = timing.samplesIn (fadeMs);
    if (isGap (track, run.start - 1) && track.summaryAt (run.start).tooLong)
    {
        pass.cursor = std::max (run.start, run.end - fadeSamples);
        return isOpen ? std::nullopt : std::optional (GapRepair::Plan { .span = { pass.cursor, run.end } });
    }
    if (run.length() > lags.longestGapSamples)
        return GapRepair::Plan { .span = { run.start, run.start + fadeSamples } };
    if (isOpen)
        return std::nullopt;

    GapRepair::Plan plan { .span = run };
    joinNeighbours (track, plan);
    return plan;
}

/// Gaps that are longer than the island between them depend on each other too much to be solved in turn.
void GapSolver::joinNeighbours (const Track& track, GapRepair::Plan& plan) const noexcept
{
    const auto latestEnd = std::min (track.end() - lags.filledLagSamples, plan.span.start + lags.longestGapSamples / 2);
    for (int count = 0; count < mostIslands; ++count)
    {
        const auto longestIsland = std::min<std::int64_t> (plan.span.length(), mostIslandSamples - plan.islandSamples);
        const auto start = track.findDamage ({ plan.span.end, plan.span.end + longestIsland + 1 }, Damage::gap);
        const auto island = start - plan.span.end;
        if (island > longestIsland)
            return;

        const auto next = track.findRun ({ start, latestEnd }, Damage::gap);
        if (next.length() < island || next.end == latestEnd)
            return;
        plan.islandSamples += static_cast<int> (island);
        plan.span.end = next.end;
    }
}

std::span<const GapRepair::Effort> GapSolver::effortsFor (const Pass& pass, SampleRange span) const noexcept
{
    // The longest context does nothing for a click, and the least efforts next to nothing for a long gap.
    const auto isShort = span.length() <= timing.samplesIn (2.5);
    const auto first = pass.isDraft ? 2 : isShort || timing.window != Window::master ? 1 : 0;
    const auto tooSlight = span.length() > timing.samplesIn (fadeMs) ? 2 : 0;
    return std::span (gapEfforts).subspan (first, gapEfforts.size() - first - tooSlight);
}

/// Failing all else, it shortens the span: the later part of a gap is released later, so it has more time.
bool GapSolver::chooseEffort (const Track& track, const Pass& pass, GapRepair::Plan& plan) const noexcept
{
    const auto slack = plan.span.start - track.pending().start - timing.tickSamples;
    const auto nextGap = track.findDamage (
        { plan.span.end, std::max (plan.span.end, std::min (track.end(), plan.span.start + slack)) }, Damage::gap);
    const auto untilNext = isGap (track, nextGap) && nextGap < track.end() ? nextGap - plan.span.start : slack;
    const auto samples = pass.isDraft ? std::min (slack, untilNext) / 2 : std::min (slack, untilNext + slack / 16);
    const auto allowance =
        usableShareOfBudget * nanosecondsPerTick * static_cast<double> (samples / timing.tickSamples);

    while (true)
    {
        for (const auto& effort : effortsFor (pass, plan.span))
        {
            plan.effort = effort;
            if (repair.nanosecondsFor (plan) <= allowance)
                return true;
        }

        if (plan.islandSamples > 0)
            plan = { .span = track.findRun (plan.span, Damage::gap), .usable = plan.usable };
        else if (plan.span.length() > timing.samplesIn (fadeMs) && ! pass.isDraft)
            plan.span.end = plan.span.start + 2 * plan.span.length() / 3;
        else
            return false;
    }
}
} // namespace sincere
