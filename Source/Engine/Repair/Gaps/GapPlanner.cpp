#include "Engine/Repair/Gaps/GapPlanner.h"

namespace sincere
{
namespace
{
// From the most to the least that is worth doing.
constexpr std::array<GapRepair::Effort, 7> longGapEfforts {
    { { 3, 2, 2, 2 }, { 0, 4, 2, 2 }, { 0, 3, 1, 1 }, { 0, 2, 1, 0 }, { 0, 2, 0, 0 }, { 0, 0, 2, 0 }, { 0, 0, 1, 0 } }
};
constexpr std::array<GapRepair::Effort, 3> shortGapEfforts { { { 0, 1, 1, 1 }, { 0, 0, 1, 1 }, { 0, 0, 0, 1 } } };

constexpr int mostIslands = 8;

/// Steps do not fill a tick's budget exactly.
constexpr double usableShareOfBudget = 0.75;

bool isGapAt (const Track& track, std::int64_t position) noexcept
{
    return isAmong (track.damageAt (position), Damage::gap);
}
} // namespace

GapPlanner::GapPlanner (const Timing& chosen, double nanosecondsPerTick)
    : timing (chosen), lags (timing),
      nanosecondsPerSample (usableShareOfBudget * nanosecondsPerTick / timing.tickSamples),
      edgeSamples (timing.samplesIn (40.0))
{
}

void GapPlanner::reset() noexcept
{
    draft = { .isDraft = true };
    last = {};
    latestLeadIn = -1;
}

bool GapPlanner::moveOn (const Track& track, GapRepair& repair) noexcept
{
    const auto released = track.pending().start;
    const SampleRange soon { std::max (last.cursor, released), released + timing.repairSamples / 3 };
    return (! track.hasDamage (soon, Damage::gap) && moveOn (track, draft, repair)) || moveOn (track, last, repair);
}

bool GapPlanner::moveOn (const Track& track, Pass& pass, GapRepair& repair) noexcept
{
    const auto run = track.end() >= pass.wakeAt ? findRun (track, pass) : SampleRange {};
    if (run.isEmpty())
        return false;

    // In `mix` there may be no time for all of a long gap once its end is known, so its start is done while waiting.
    const auto leadInFrom = timing.window == Window::master ? lags.longestGapSamples : timing.samplesIn (60.0);
    if (run.length() > leadInFrom && run.start > latestLeadIn && ! isGapAt (track, run.start - 1))
    {
        startLeadIn (track, run, repair);
        return true;
    }

    // Of a gap that is too long, only the lead-in and the last part are solved: they are its fades.
    auto span = run;
    if (run.length() > lags.longestGapSamples
        || (isGapAt (track, run.start - 1) && track.summaryAt (run.start).tooLong))
        pass.cursor = span.start = std::max (run.start, run.end - edgeSamples);
    if (isGapAt (track, run.end) || run.end == track.end() - lags.filledLagSamples)
        return false;

    auto plan = planFor (track, span);
    joinNeighbours (track, plan);
    pass.wakeAt = plan.span.end + patienceFor (pass, plan.span);
    if (track.end() < pass.wakeAt)
        return false;

    if (! pass.isDraft)
        startBestThatFits (track, repair, plan);
    else if (! plan.isShort && track.hasDamage ({ span.start - timing.repairSamples / 3, span.start }, Damage::gap)
             && chooseEffort (track, repair, plan, true))
        repair.start (track, plan);
    pass.cursor = plan.span.end;
    return true;
}

/// The next run that has been filled, or as much of it as shows that it is too long.
SampleRange GapPlanner::findRun (const Track& track, Pass& pass) const noexcept
{
    const auto filledEnd = track.end() - lags.filledLagSamples;
    const auto earliest = std::max ({ pass.cursor, last.cursor, track.pending().start + timing.tickSamples });
    pass.cursor = track.findDamage ({ earliest, std::max (earliest, filledEnd) }, Damage::gap);
    return track.findRun ({ pass.cursor, std::min (filledEnd, pass.cursor + lags.longestGapSamples + 1) }, Damage::gap);
}

void GapPlanner::startLeadIn (const Track& track, SampleRange run, GapRepair& repair) noexcept
{
    latestLeadIn = run.start;
    auto plan = planFor (track, { run.start, run.start + edgeSamples });
    if (chooseEffort (track, repair, plan, true))
        repair.start (track, plan);
}

GapRepair::Plan GapPlanner::planFor (const Track& track, SampleRange span) const noexcept
{
    // The context must still be on the track when the last step reads it, which may be just before the span's release.
    const auto history = track.pending().start - track.oldest();
    const auto firstUnfilled = track.findDamage ({ track.end() - lags.filledLagSamples, track.end() }, Damage::gap);
    return { .span = span,
             .usable = { span.start - history + timing.tickSamples, firstUnfilled },
             .isShort = span.length() <= timing.samplesIn (2.7) };
}

/// Gaps that are longer than the island between them depend on each other too much to be solved in turn.
void GapPlanner::joinNeighbours (const Track& track, GapRepair::Plan& plan) const noexcept
{
    const auto latestEnd = std::min (track.end() - lags.filledLagSamples, plan.span.start + lags.longestGapSamples / 2);
    for (int count = 0; count < mostIslands; ++count)
    {
        const auto longestIsland =
            std::min<std::int64_t> (plan.span.length(), mostIslandSamples() - plan.islandSamples);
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

/// The look-ahead is shared between waiting for context and working, and a longer gap needs more for its work.
/// So does any gap at a high rate in `mix`.
std::int64_t GapPlanner::patienceFor (const Pass& pass, SampleRange span) const noexcept
{
    const auto lengthShare = static_cast<double> (span.length()) / timing.repairSamples;
    const auto haste = std::sqrt (std::min (1.0, 96000.0 / timing.sampleRateHz));
    const auto share = std::max (0.3, 0.8 - 1.2 * lengthShare) * (timing.window == Window::master ? 1.0 : haste);
    const auto patience = std::min (share * (1.0 - lengthShare) * timing.repairSamples, 1.0 * timing.samplesIn (480.0));
    return std::llround (pass.isDraft ? patience / 5.0 : patience);
}

bool GapPlanner::chooseEffort (const Track& track, const GapRepair& repair, GapRepair::Plan& plan,
                               bool isProvisional) const noexcept
{
    // It may run until the next gap is due, and a little longer.
    const auto slack = plan.span.start - track.pending().start - timing.tickSamples;
    const SampleRange ahead { plan.span.end,
                              std::max (plan.span.end, std::min (track.end(), plan.span.start + slack)) };
    const auto nextGap = track.findDamage (ahead, Damage::gap);
    auto samples = std::min (slack, nextGap < ahead.end ? nextGap - plan.span.start + slack / 16 : slack);
    if (isProvisional)
        samples = std::min<std::int64_t> (samples / 2, timing.repairSamples / 6);

    auto efforts = std::span (longGapEfforts).subspan (isProvisional ? 2 : timing.window == Window::master ? 0 : 1);
    for (const auto& effort : plan.isShort ? shortGapEfforts : efforts)
    {
        plan.effort = effort;
        if (repair.nanosecondsFor (plan) <= nanosecondsPerSample * static_cast<double> (samples))
            return true;
    }
    return false;
}

void GapPlanner::startBestThatFits (const Track& track, GapRepair& repair, GapRepair::Plan& plan) const noexcept
{
    while (! chooseEffort (track, repair, plan, false))
    {
        // The later part of a gap is less work, and is released later.
        if (plan.islandSamples > 0)
            plan = planFor (track, track.findRun (plan.span, Damage::gap));
        else if (plan.span.length() > edgeSamples / 2)
            plan.span.start += edgeSamples / 8;
        else
            return;
    }
    repair.start (track, plan);
}
} // namespace sincere
