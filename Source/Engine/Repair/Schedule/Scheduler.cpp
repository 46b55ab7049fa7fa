#include "Engine/Repair/Schedule/Scheduler.h"

#include "Engine/Repair/Schedule/GapPlanner.h"
#include "Engine/Repair/Solvers/Censored/CensoredSolver.h"
#include "Engine/Repair/Solvers/Gaps/BandedSolver.h"

namespace sincere
{
namespace
{
/// Answers that must be given can overspend for ever. No more than this many ticks' budget is held against the rest.
constexpr double mostTicksOfDebt = 8.0;

/// Some ticks are left to other stages, and steps do not fill the rest exactly.
constexpr double usableShareOfBudget = 0.8;

/// A paced job aims to finish a little early, as its last ticks may be among those.
constexpr double pacedShareOfTime = 0.95;

bool onlyRefines (const Route& route) noexcept
{
    return route.method == Method::toeplitz || route.method == Method::censored;
}

Damage kindsOn (const Route& route, const Assumptions& assumptions, SampleRate rate) noexcept
{
    if (assumptions.prior != Prior::adaptive)
        return route.fixed;
    const auto isNarrow = assumptions.isConfined && NyquistGrid (assumptions.band, rate.hz).spacing() > 1;
    return isNarrow ? route.narrow : route.adaptive;
}
} // namespace

Scheduler::Scheduler (const RepairPlan& repairPlan, int channels, Pace pace) : plan (repairPlan)
{
    for (const auto& route : plan.routes)
        for (int channel = 0; channel < channels; ++channel)
            slots.push_back ({ &route, channel });
    chosen.reserve (channels);
    if (pace == Pace::realTime)
        for (auto& slot : slots)
            equip (slot);
}

void Scheduler::equip (Slot& slot) const
{
    const auto eachTick = [this] (TickPlanner::Config config)
    { return std::make_unique<TickPlanner> (plan.tickSamples, config); };
    const TickPlanner::Config atRelease { plan.lookAheadSamples, 0, plan.rate.samplesIn (thinningHoldMs) };

    switch (slot.route->method)
    {
        case Method::banded:
            slot.planner = eachTick ({ plan.filledLagSamples, plan.markedLagSamples, 0 });
            slot.solver = std::make_unique<BandedSolver> (
                plan.rate, BandedSolver::Config { plan.filledLagSamples - plan.markedLagSamples + plan.tickSamples,
                                                  plan.longestGapSamples });
            break;
        case Method::toeplitz:
            slot.planner = std::make_unique<GapPlanner> (plan);
            slot.solver = std::make_unique<ToeplitzSolver> (plan.rate, plan.toeplitz);
            break;
        case Method::censored:
            slot.planner = std::make_unique<BlockPlanner> (plan.tickSamples, plan.stretch.blockSamples);
            slot.solver = std::make_unique<CensoredSolver> (plan.rate, plan.stretch);
            break;
        case Method::kalman:
            slot.planner = eachTick (atRelease);
            slot.solver = std::make_unique<KalmanSolver> (plan.rate, plan.kalman);
            break;
        case Method::autoregressive:
            slot.planner = eachTick (atRelease);
            slot.solver = std::make_unique<AutoregressiveSolver> (plan.rate, plan.autoregressive);
            break;
    }
}

void Scheduler::reset() noexcept
{
    credit = 0.0;
    for (auto& slot : slots)
    {
        slot.booking.reset();
        if (! slot.solver)
            continue;
        slot.planner->reset();
        slot.solver->reset();
    }
}

void Scheduler::revisit (int channel, std::int64_t position) noexcept
{
    for (auto& slot : slots)
        if (slot.channel == channel && slot.planner)
            slot.planner->revisit (position);
}

void Scheduler::advance (const Region& region, const Assumptions& assumptions, PosteriorClient& client)
{
    const auto now = region.extent.end;
    pending = { now - plan.lookAheadSamples - plan.tickSamples, now };
    busyWeight = 0.0;
    for (auto& slot : slots)
    {
        slot.kinds = kindsOn (*slot.route, assumptions, plan.rate);
        const auto lastMarked = region.channels[slot.channel].damage.lastMarked (slot.kinds);
        if (! slot.solver && lastMarked > 0 && ! (wanted.isEmpty() && onlyRefines (*slot.route)))
            equip (slot);
        busyWeight += lastMarked > pending.start ? slot.route->weight : 0.0;
    }
    for (auto& slot : slots)
        startJob (slot, region, assumptions);

    const auto budget = plan.budgetPerSample * plan.tickSamples;
    const auto isBusy = std::ranges::any_of (plan.busyPeriodsSamples, [now] (int period) { return now % period == 0; });
    credit = std::clamp (credit, -mostTicksOfDebt * budget, 0.0) + (isBusy ? 0.0 : budget);
    for (auto hasWorkedAhead = false;;)
    {
        // Channels whose jobs are equally urgent step together, so that equal channels get equal answers.
        chosen.clear();
        auto earliest = std::numeric_limits<std::int64_t>::max();
        for (auto& slot : slots)
            if (const auto urgency = urgencyOf (slot); urgency && *urgency < earliest)
            {
                earliest = *urgency;
                chosen.assign (1, &slot);
            }
            else if (urgency == earliest && slot.route == chosen.front()->route)
                chosen.push_back (&slot);
        if (chosen.empty())
            return;

        auto cost = 0.0;
        for (const auto* slot : chosen)
            cost += slot->solver->nextStepCost();
        const auto isDue = earliest <= now, fits = cost <= credit || (credit > 0.0 && ! hasWorkedAhead);
        if (! fits && ! isDue)
            return;
        hasWorkedAhead = hasWorkedAhead || chosen.front()->booking->startedAt < chosen.front()->booking->deadline;

        for (auto* slot : chosen)
        {
            if (! fits)
                slot->solver->cutShort();
            credit -= slot->solver->nextStepCost();
            slot->spent += slot->solver->nextStepCost();
            const auto isFinished = slot->solver->advance (region);
            if (const auto& posterior = slot->solver->posterior(); ! posterior.range().isEmpty())
                client.take (slot->channel, posterior);
            if (! isFinished)
                continue;
            slot->booking.reset();
            startJob (*slot, region, assumptions);
        }
    }
}

void Scheduler::startJob (Slot& slot, const Region& region, const Assumptions& assumptions) noexcept
{
    if (slot.booking || ! slot.solver || slot.kinds == Damage::none)
        return;

    const auto weight = slot.route->weight, share = weight > 0.0 ? weight / std::max (busyWeight, weight) : 0.0;
    slot.booking = slot.planner->startNext ({ region, slot.channel, slot.kinds, assumptions, pending, wanted,
                                              share * usableShareOfBudget * plan.budgetPerSample },
                                            *slot.solver);
    slot.spent = 0.0;
}

/// When its next step is needed, or nothing if it can wait.
std::optional<std::int64_t> Scheduler::urgencyOf (const Slot& slot) const noexcept
{
    if (! slot.booking)
        return std::nullopt;

    const auto& [startedAt, deadline, cost, isPaced] = *slot.booking;
    const auto now = pending.end;
    if (! isPaced || deadline <= now)
        return std::max (deadline, now);

    const auto elapsedShare =
        static_cast<double> (now + plan.tickSamples - startedAt) / static_cast<double> (deadline - startedAt);
    return pacedShareOfTime * slot.spent < elapsedShare * cost ? std::optional (now + 1) : std::nullopt;
}
} // namespace sincere
