#include "Engine/Repair/Solvers/Censored/CensoredSolver.h"

#include <utility>

namespace sincere
{
namespace
{
/// Thinned audio has many short runs, and each takes a branch that cannot be foreseen.
constexpr Cost costPerLoadedSample = 3.0, costPerWrittenSample = 12.0, thinnedCostRatio = 1.5, costPerUnknown = 0.2;
constexpr int fewestSweeps = 12;
constexpr float leastPeak = 1e-12f;

/// With nothing clipped there is less to search for: the noise starts lower, falls until this share of the sweeps,
/// and is met with more friction.
constexpr float thinnedFirstNoise = 0.3f, thinnedCoolingShare = 0.9f, thinnedFrictionTimesSweeps = 16.0f;

/// Finer detail than this is lost in the noise on a ragged rail, and is not searched for. Nor does more than this
/// many times the least effort gain anything there.
constexpr float lastNoiseOverRaggedness = 0.2f;
constexpr double mostRaggedEffortRatio = 4.0;

/// Friction grows towards the end of the sweeps.
constexpr float leastFriction = 0.018f, mostFriction = 0.3f, lateFriction = 1.5f;

/// The gradient's gain is at most 1, so the search is stable while step (1 + 2 probeReach) < 2 (1 + momentum). Where
/// most samples are free it needs a wider margin. Under a tilt, and in the sidebands, the gain is slow to fall as the
/// estimate grows, so there the step must be safe even with no momentum.
constexpr float clipStep = 1.38f, thinnedStep = 1.0f, safeStep = 1.4f;

/// That holds for one prior. Priors that take turns can excite a parametric resonance, and once that stands far above
/// the noise they take it for signal and nothing pulls it back. So no more than this many of the noise's standard
/// deviations are carried over from one sweep to the next.
constexpr float topSpeedOverNoise = 6.0f;

/// Outside the band that should hold the signal, a spectral level counts for this share.
constexpr float outOfBandShare = 0.05f;

/// Bursts that keep time with a steady sound, such as one on each peak, leave what look like harmonics of it. So at
/// first the prior is tilted towards low frequencies.
constexpr double tiltFromHz = 100.0, tiltedUntilProgress = 0.1;

/// Held-out samples are taken in after this share of the sweeps. What cannot be predicted of them is noise, stated or
/// not, and to fit much below it would only magnify it.
constexpr float heldUntilProgress = 0.8f, noiseOverHeldError = 0.4f;

/// Sparsity is judged down to this share of the peak's square, over about this many units. Long frames lose little on
/// sound that changes, and short ones much on steady sound, so long ones have the benefit of the doubt.
constexpr float probeFloorShare = 0.03f, steadinessMemoryUnits = 80.0f, longFrameAllowance = 0.9f;

/// With the noise this share of the way from the peak to its last level, in decibels, only the strongest partials
/// count.
constexpr float coarseShare = 0.3f;

/// Shares of a block's samples: see Stretch.
constexpr double shareToDoubleEffort = 0.054, largestBriefShare = 0.1;

double unknownShareOf (const DamageMap& damage, SampleRange range) noexcept
{
    std::int64_t count = 0;
    for (auto position = range.start; position < range.end; ++position)
        count += damage[position] != Damage::none ? 1 : 0;
    return static_cast<double> (count) / static_cast<double> (range.length());
}

/// The search finds the mode. The mean lies further from the rail, the more so the nearer the mode is to it.
float meanFromMode (float mode, float deviation, float rail, Damage side) noexcept
{
    constexpr float liftAtRail = 0.3f, liftDecay = 1.0f, liftReach = 4.0f;
    const auto clearance = std::abs (mode - rail);
    const auto lift = clearance < liftReach * deviation
                          ? liftAtRail * deviation * std::exp (-liftDecay * clearance / deviation)
                          : 0.0f;
    return side == Damage::clippedHigh ? mode + lift : mode - lift;
}

/// The scale of the problem: the largest magnitude that was observed, clicks aside.
float peakWithin (const Region::Channel& channel, SampleRange range) noexcept
{
    auto largest = leastPeak;
    while (! range.isEmpty())
    {
        const auto gap = channel.damage.findRun (range, Damage::gap | Damage::click);
        largest = std::max (largest, extremesOf (channel.observed, { range.start, gap.start }).peak);
        range.start = gap.end;
    }
    return largest;
}
} // namespace

CensoredSolver::CensoredSolver (SampleRate rate, const Stretch& chosen)
    : Solver (chosen.unitSamples), stretch (chosen), descent (rate, stretch.samples()), sidebands (rate, stretch),
      clipVariance (stretch), thinned (rate, stretch)
{
    priors.reserve (stretch.frameSamples.size());
    for (const auto frameSamples : stretch.frameSamples)
        priors.emplace_back (frameSamples, stretch.samples());
}

void CensoredSolver::reset() noexcept
{
    steadiness = 0.0f;
    steadinessUntil = 0;
    thinned.reset();
}

std::optional<Cost> CensoredSolver::plan (const Region& region) noexcept
{
    const auto& assumptions = job.assumptions;
    const auto& channel = region.channels[job.channel];
    isThinned = isHolding = isAmong (job.kinds, Damage::thinned) && channel.damage.has (job.target, Damage::thinned);
    isClipped = channel.damage.has (job.target, Damage::clipped);
    removesNoise = isThinned && assumptions.noiseVariance > 0.0;
    peak = peakWithin (channel, job.target.within (region.extent));
    heldError = 0.0f;
    thinned.start();

    const auto share = isThinned ? 1.0 : unknownShareOf (channel.damage, job.target);
    const auto isRagged = ! isThinned && channel.damage.raggedness() > 0.0f;
    const auto effortRatio = 1.0 + std::pow (share / shareToDoubleEffort, 3.0);
    job.effort = std::min (job.effort, stretch.leastEffortPerSample * stretch.blockSamples
                                           * (isRagged ? std::min (effortRatio, mostRaggedEffortRatio) : effortRatio));
    isBrief = share < largestBriefShare;

    const auto solvedEnd =
        job.target.start + stretch.blockSamples + (isBrief ? stretch.briefFutureSamples : stretch.futureSamples);
    descent.layOut (region, job.channel, job.target.start - stretch.pastSamples, { job.target.start, solvedEnd },
                    isThinned);
    descentCost = 0.0;
    for (const auto cells : descent.unknowns())
        descentCost += costPerUnknown * static_cast<double> (cells.length());
    for (auto& prior : priors)
        prior.choose (descent.unknowns());

    const Band full { 0.0, region.rate.hz / 2.0 };
    const auto band = isThinned ? assumptions.supportNear (region, job.channel, job.target.start) : full;
    support = { band.lowHz / region.rate.hz, band.highHz / region.rate.hz, 1.0f, band == full ? 1.0f : outOfBandShare };
    splitsSidebands =
        isThinned && band == full && sidebands.choose (assumptions, descent.range().start, descent.unknowns());

    stage = Stage::load;
    stepsDone = 0;
    isCoarse = true;
    isCutShort = false;
    return std::max (choose (steadySearch()), choose (stretch.changing));
}

Cost CensoredSolver::choose (const Stretch::Search& chosen) noexcept
{
    search = &chosen;
    const auto costOf = [this] (Stage part, int steps)
    {
        auto sum = 0.0;
        for (int index = 0; index < steps; ++index)
            sum += costOfStep (part, index);
        return sum;
    };

    auto fixedCost = 0.0;
    for (const auto part : { Stage::load, Stage::probe, Stage::prepare, Stage::denoise, Stage::write })
        fixedCost += costOf (part, stepsIn (part));
    const auto turns = stepsIn (Stage::prepare);
    const auto sweepCost = costOf (Stage::sweep, turns) / turns;
    const double mostSweeps = isClipped ? search->mostSweeps : stretch.mostThinnedSweeps;
    sweeps = std::max (fewestSweeps, static_cast<int> (std::min ((job.effort - fixedCost) / sweepCost, mostSweeps)));
    return fixedCost + sweeps * sweepCost;
}

int CensoredSolver::stepsIn (Stage part) const noexcept
{
    const auto turns = splitsSidebands ? 1 : static_cast<int> (search->turns.size());
    switch (part)
    {
        case Stage::load:
            return stretch.samples() / stretch.unitSamples;
        case Stage::probe:
            return 1;
        case Stage::prepare:
            return turns;
        case Stage::sweep:
            return sweeps;
        case Stage::denoise:
            return removesNoise ? turns : 0;
        default:
            return (stretch.blockSamples + stretch.futureSamples) / stretch.unitSamples;
    }
}

Cost CensoredSolver::costOfStep (Stage part, int index) const noexcept
{
    const auto unitCost = (isThinned ? thinnedCostRatio : 1.0) * stretch.unitSamples;
    if (part == Stage::load || part == Stage::write)
        return unitCost * (part == Stage::load ? costPerLoadedSample : costPerWrittenSample);
    if (part == Stage::probe)
        return costPerLoadedSample * stretch.samples();

    const auto passCost =
        splitsSidebands ? sidebands.cost() : priors[search->turns[index % search->turns.size()]].cost();
    return passCost + (part == Stage::sweep ? descentCost : 0.0);
}

Cost CensoredSolver::nextStepCost() const noexcept
{
    return costOfStep (stage, stepsDone);
}

SampleRange CensoredSolver::unitAt (int index) const noexcept
{
    const auto start = (stage == Stage::load ? descent.range() : job.target).start + index * stretch.unitSamples;
    return { start, start + stretch.unitSamples };
}

void CensoredSolver::cutShort() noexcept
{
    isCutShort = true;
    if (stage == Stage::load || stage == Stage::write)
        return;
    removesNoise = false;
    stage = Stage::write;
    stepsDone = 0;
}

bool CensoredSolver::step (const Region& region) noexcept
{
    switch (stage)
    {
        case Stage::load:
            load (region.channels[job.channel], unitAt (stepsDone));
            break;
        case Stage::probe:
            measureSteadiness();
            choose (steadiness >= 0.0f ? steadySearch() : stretch.changing);
            break;
        case Stage::prepare:
            priorFor (stepsDone).setSupport (support);
            splitsSidebands ? sidebands.start (descent.probe())
                            : priorFor (stepsDone).start (descent.probe(), search->leanAhead);
            break;
        case Stage::sweep:
            sweep (region);
            break;
        case Stage::denoise:
            addNoisePart (stepsDone, static_cast<float> (job.assumptions.noiseVariance), 1.0f / stepsIn (stage));
            break;
        case Stage::write:
            // What lies beyond the block is only provisional: it starts the next block's search, and is others'
            // context.
            write (region, unitAt (stepsDone).within ({ job.target.start, descent.observedEnd() }));
            if (stepsDone + 1 == stepsIn (stage) || (isCutShort && unitAt (stepsDone).end >= job.target.end))
                return true;
    }

    for (++stepsDone; stepsDone == stepsIn (stage); stepsDone = 0)
        stage = static_cast<Stage> (static_cast<int> (stage) + 1);
    return false;
}

void CensoredSolver::load (const Region::Channel& channel, SampleRange unit) noexcept
{
    descent.load (channel, unit);
    if (isThinned && unit.start >= job.target.start)
        thinned.holdOutFrom (descent, unit);
    if (unit.start == job.target.end)
        clipVariance.keepCoarse (descent.mean());
}

void CensoredSolver::measureSteadiness() noexcept
{
    // The frames must not reach into what has not arrived, nor across a cut.
    const auto [longProbe, shortProbe] = stretch.probes;
    const auto hop = stretch.frameSamples[longProbe] / 2;
    const auto end = std::min (job.target.end + hop, descent.sound().end - 3 * hop / 2);
    const auto start = std::max (descent.sound().start + 3 * hop / 2, std::min (job.target.start, end) - hop);
    const SampleRange probed { start - descent.range().start, end - descent.range().start };
    if (probed.isEmpty())
        return;

    for (const auto probe : stretch.probes)
        priors[probe].setSupport (support);
    const auto floor = probeFloorShare * peak * peak;
    const auto inShort = priors[shortProbe].meanLogPower (descent.mean(), probed, floor);
    const auto inLong = priors[longProbe].meanLogPower (descent.mean(), probed, floor);
    const auto age = static_cast<float> (job.target.end - std::exchange (steadinessUntil, job.target.end));
    steadiness = steadiness * std::exp (-age / (steadinessMemoryUnits * stretch.unitSamples)) + inShort
                 - longFrameAllowance * inLong;
}

void CensoredSolver::sweep (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto progress = static_cast<float> (stepsDone + 1) / static_cast<float> (sweeps);
    descent.observeArrivals (region, job.channel);
    if (isHolding)
        heldError = thinned.measureError (channel, descent);
    if (progress > heldUntilProgress && std::exchange (isHolding, false))
        thinned.takeBack (channel, descent);

    const auto noise = isThinned ? static_cast<float> (job.assumptions.noiseVariance) : 0.0f;
    const auto lastDeviation =
        isClipped ? std::max (search->lastNoise * peak, lastNoiseOverRaggedness * channel.damage.raggedness())
                  : stretch.steady.lastNoise * peak;
    const auto last = std::max (noise, std::pow (lastDeviation, 2.0f));
    const auto first = std::max (last, std::pow ((isClipped ? search->firstNoise : thinnedFirstNoise) * peak, 2.0f));
    const auto allowed =
        first * std::pow (last / first, std::min (1.0f, isClipped ? progress : progress / thinnedCoolingShare));
    if (allowed < peak * peak * std::pow (stretch.steady.lastNoise, 2.0f * coarseShare)
        && std::exchange (isCoarse, false))
        clipVariance.keepCoarse (descent.mean());

    // The resolutions take turns. Momentum averages them, at a fraction of the cost of summing them in every sweep.
    // A partial stands higher in a longer frame.
    const auto turn = stepsDone % stepsIn (Stage::prepare);
    const auto lengthRatio =
        static_cast<float> (stretch.frameSamples[search->turns[turn]]) / stretch.frameSamples[search->turns.front()];
    const auto noiseVariance = std::max ({ noise, noiseOverHeldError * heldError, allowed * std::sqrt (lengthRatio) });

    const auto frictionTimesSweeps = isClipped ? search->frictionTimesSweeps : thinnedFrictionTimesSweeps;
    const auto friction = std::clamp (frictionTimesSweeps / static_cast<float> (sweeps), leastFriction, mostFriction);
    const auto momentum = 1.0f - friction * (1.0f + lateFriction * std::pow (progress, 4.0f));
    const auto isTilted = isBursty() && progress < tiltedUntilProgress;
    auto tilted = support;
    tilted.corner = tiltFromHz / region.rate.hz;
    priorFor (turn).setSupport (isTilted ? tilted : support);

    const auto fastStep = (isClipped ? clipStep : thinnedStep) * (1.0f + momentum);
    addNoisePart (turn, noiseVariance, isTilted || splitsSidebands ? safeStep : fastStep);
    descent.step (momentum, topSpeedOverNoise * std::sqrt (noiseVariance));
}

void CensoredSolver::addNoisePart (int turn, float noiseVariance, float weight) noexcept
{
    if (splitsSidebands)
        sidebands.addNoisePart (descent.probe(), noiseVariance, weight, descent.gradient());
    else
        priorFor (turn).addNoisePart (descent.probe(), noiseVariance, weight, descent.gradient());
}

void CensoredSolver::write (const Region& region, SampleRange unit) noexcept
{
    if (unit.isEmpty())
        return;

    const auto& channel = region.channels[job.channel];
    answer.start (unit);
    if (std::exchange (isHolding, false))
        thinned.measureError (channel, descent);
    if (isThinned)
    {
        const auto gain = ! removesNoise    ? 0.0f
                          : splitsSidebands ? sidebands.meanGain()
                                            : priorFor (1).meanGainAt (unit.start - descent.range().start);
        thinned.write (region, job, descent,
                       { removesNoise ? descent.gradient() : std::span<float>(), gain, splitsSidebands }, answer);
    }

    // A lone held-out sample is far easier to predict than the middle of a burst.
    const auto kinds = isBursty() ? Damage::clipped | Damage::thinned : Damage::clipped;
    if (channel.damage.has (
            channel.damage.extended (unit, Damage::any, { unit.start - unit.length(), unit.end + unit.length() }),
            kinds))
        writeRuns (channel, kinds);
}

void CensoredSolver::writeRuns (const Region::Channel& channel, Damage kinds) noexcept
{
    const auto unit = answer.range();
    const auto origin = descent.range().start;
    const auto isFinal = unit.start < job.target.end;
    const auto variances =
        isFinal ? clipVariance.measure (channel.damage, kinds, unit, origin, descent.mean(), search->movementWeight)
                : std::span<const float>();

    for (auto position = unit.start; position < unit.end; ++position)
    {
        const auto kind = channel.damage[position];
        const auto mode = channel.beyondRail (position, descent.mean()[position - origin]);
        const auto variance = isFinal ? variances[position - unit.start] : 0.0f;
        if (isAmong (kind, Damage::clipped))
            answer.set (position, meanFromMode (mode, std::sqrt (variance), channel.observed[position], kind),
                        variance);
        else if (variance > 0.0f && isAmong (kind, kinds))
            answer.set (position, answer.mean (position), std::max (variance, answer.variance (position)),
                        answer.outcome (position));
        else if (variance > 0.0f && (isClipped || kind == Damage::thinned))
            answer.set (position, mode, variance, Outcome::solvedInPeak);
    }
}
} // namespace sincere
