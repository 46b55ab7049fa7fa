#include "Engine/Repair/Schedule/GapPlanner.h"

namespace sincere
{
namespace
{
/// Of a gap that is too long, only this much at each end is solved.
constexpr double gapFadeMs = 40.0;

/// These bound the planning in one tick, whatever the flood of gaps.
constexpr int mostIslands = 8, mostGapsPassedOver = 4;

// As shares of the look-ahead: a gap this near is urgent, and one that follows another so closely gets a draft, which
// may take this long.
constexpr double nearShare = 1.0 / 3.0, draftShare = 1.0 / 6.0;

/// A short gap waits for the first share of the look-ahead, and a long one, which needs more time for its work, for
/// as little as the second. More context than the longest is of no use, and a draft waits for a fifth of it.
constexpr double mostWaitingShare = 0.8, leastWaitingShare = 0.3, waitingLostPerLength = 1.2;
constexpr double longestWaitMs = 480.0, draftWaitingShare = 0.2;

/// A job may overrun the next gap's turn by one part in so many of its slack. One that does not fit is shortened by one
/// part in so many of the fade at a time.
constexpr int overrunDivisor = 16, shorteningDivisor = 8;
} // namespace

GapPlanner::GapPlanner (const RepairPlan& repairPlan) noexcept
    : plan (repairPlan), fadeSamples (plan.rate.samplesIn (gapFadeMs))
{
}

void GapPlanner::reset() noexcept
{
    draft = { .isDraft = true };
    last = {};
    latestLeadIn = tooLongUntil = -1;
}

void GapPlanner::revisit (std::int64_t position) noexcept
{
    for (auto* pass : { &draft, &last })
        if (position < pass->cursor)
            *pass = { .isDraft = pass->isDraft, .cursor = position };
}

std::optional<Booking> GapPlanner::startNext (const Outlook& outlook, Solver& solver) noexcept
{
    booking.reset();
    const auto released = outlook.pending.start;
    const auto isUrgent = [&]
    {
        const auto nearEnd = released + std::llround (nearShare * plan.lookAheadSamples);
        return outlook.damage().has ({ std::max (last.cursor, released), nearEnd }, Damage::gap);
    };

    for (int count = 0; count < mostGapsPassedOver && ! booking; ++count)
        if (outlook.damage().lastMarked (Damage::gap) <= released
            || ((isUrgent() || ! moveOn (outlook, draft, solver)) && ! moveOn (outlook, last, solver)))
            break;
    return booking;
}

bool GapPlanner::moveOn (const Outlook& outlook, Pass& pass, Solver& solver) noexcept
{
    const auto& damage = outlook.damage();
    const auto now = outlook.pending.end;
    const auto run = now >= pass.wakeAt ? findRun (outlook, pass) : SampleRange {};
    if (run.isEmpty())
        return false;

    // There may be no time for all of a long gap once its end is known, so its start is done while waiting.
    const auto continuesGap = damage.is (run.start - 1, Damage::gap);
    if (run.length() > plan.leadInFromSamples && run.start > latestLeadIn && ! continuesGap)
    {
        latestLeadIn = run.start;
        book (outlook, { run.start, run.start + fadeSamples }, true, solver);
        return true;
    }

    auto span = run;
    if (run.length() > plan.longestGapSamples || (continuesGap && run.start <= tooLongUntil))
    {
        tooLongUntil = std::max (tooLongUntil, run.end);
        pass.cursor = span.start = std::max (run.start, run.end - fadeSamples);
    }
    if (damage.is (run.end, Damage::gap) || run.end == now - plan.filledLagSamples)
        return false;

    span = withNeighbours (outlook, span);
    pass.wakeAt = span.end + patienceFor (pass, span);
    if (now < pass.wakeAt)
        return false;

    if (! pass.isDraft)
        bookAsMuchAsFits (outlook, span, solver);
    else if (span.length() > plan.rate.samplesIn (ToeplitzSolver::shortSpanMs)
             && damage.has ({ span.start - std::llround (nearShare * plan.lookAheadSamples), span.start }, Damage::gap))
        book (outlook, span, true, solver);
    pass.cursor = span.end;
    return true;
}

/// The next run that has been filled, or as much of it as shows that it is too long.
SampleRange GapPlanner::findRun (const Outlook& outlook, Pass& pass) const noexcept
{
    const auto filledEnd = outlook.pending.end - plan.filledLagSamples;
    const auto earliest = std::max ({ pass.cursor, last.cursor, outlook.pending.start + plan.tickSamples });
    pass.cursor = outlook.damage().find ({ earliest, std::max (earliest, filledEnd) }, Damage::gap);
    return outlook.damage().findRun ({ pass.cursor, std::min (filledEnd, pass.cursor + plan.longestGapSamples + 1) },
                                     Damage::gap);
}

/// Gaps that are longer than the island between them depend on each other too much to be solved in turn.
SampleRange GapPlanner::withNeighbours (const Outlook& outlook, SampleRange span) const noexcept
{
    const auto latestEnd =
        std::min (outlook.pending.end - plan.filledLagSamples, span.start + plan.longestGapSamples / 2);
    std::int64_t islandSamplesLeft = plan.toeplitz.mostDenseSamples;
    for (int count = 0; count < mostIslands; ++count)
    {
        const auto longestIsland = std::min (span.length(), islandSamplesLeft);
        const auto start = outlook.damage().find ({ span.end, span.end + longestIsland + 1 }, Damage::gap);
        const auto island = start - span.end;
        const auto next = outlook.damage().findRun ({ start, latestEnd }, Damage::gap);
        if (island > longestIsland || next.length() < island || next.end >= latestEnd)
            break;
        islandSamplesLeft -= island;
        span.end = next.end;
    }
    return span;
}

std::int64_t GapPlanner::patienceFor (const Pass& pass, SampleRange span) const noexcept
{
    const auto lengthShare = static_cast<double> (span.length()) / plan.lookAheadSamples;
    const auto share =
        plan.gapPatience * std::max (leastWaitingShare, mostWaitingShare - waitingLostPerLength * lengthShare);
    const auto patience =
        std::min<double> (share * (1.0 - lengthShare) * plan.lookAheadSamples, plan.rate.samplesIn (longestWaitMs));
    return std::llround (pass.isDraft ? draftWaitingShare * patience : patience);
}

/// False if the solver has too little time.
bool GapPlanner::book (const Outlook& outlook, SampleRange span, bool isDraft, Solver& solver) noexcept
{
    if (span.within (outlook.wanted).isEmpty())
        return true;

    // It may run until the next gap is due, and a little longer.
    const auto now = outlook.pending.end, slack = span.start - outlook.pending.start - plan.tickSamples;
    const SampleRange ahead { span.end, std::max (span.end, std::min (now, span.start + slack)) };
    const auto nextGap = outlook.damage().find (ahead, Damage::gap);
    auto samples = std::min (slack, nextGap < ahead.end ? nextGap - span.start + slack / overrunDivisor : slack);
    if (isDraft)
        samples = std::min<std::int64_t> (samples / 2, std::llround (draftShare * plan.lookAheadSamples));

    // The context must still be in the region when the last step reads it, which may be just before the span's release.
    const auto history = outlook.pending.start - outlook.region.extent.start;
    const auto firstUnfilled = outlook.damage().find ({ now - plan.filledLagSamples, now }, Damage::gap);
    auto job = outlook.jobFor (span, { span.start - history + plan.tickSamples, firstUnfilled }, samples);
    job.isDraft = isDraft;
    if (const auto cost = solver.start (outlook.region, job))
        booking = { now, now + slack, *cost };
    return booking.has_value();
}

void GapPlanner::bookAsMuchAsFits (const Outlook& outlook, SampleRange span, Solver& solver) noexcept
{
    // The later part of a gap is less work, and is released later.
    while (! book (outlook, span, false, solver))
    {
        if (const auto first = outlook.damage().findRun (span, Damage::gap); first != span)
            span = first;
        else if (span.length() > fadeSamples / 2)
            span.start += fadeSamples / shorteningDivisor;
        else
            return;
    }
}
} // namespace sincere
