#include "Engine/Repair/Solvers/Censored/CensoredSolver.h"

#include "Engine/Dsp/Vectorised.h"

#include <utility>

namespace sincere
{
namespace
{
constexpr Cost costPerLoadedSample = 2.0, costPerUnknown = 0.3, costPerWrittenSample = 4.0;
constexpr int fewestSweeps = 12;
constexpr float unbounded = 1e12f, leastPeak = 1e-12f;

/// With nothing clipped there is less to search for: the noise starts lower, falls until this share of the sweeps,
/// and is met with more friction.
constexpr float thinnedFirstNoise = 0.3f, thinnedCoolingShare = 0.9f, thinnedFrictionTimesSweeps = 16.0f;

/// Friction grows towards the end of the sweeps.
constexpr float leastFriction = 0.018f, mostFriction = 0.3f, lateFriction = 1.5f;

/// The gradient's gain is at most 1, so the search is stable while step (1 + 2 probeReach) < 2 (1 + momentum). Where
/// most samples are free it needs a wider margin. Under a tilt, and in the sidebands, the gain is slow to fall as the
/// estimate grows, so there the step must be safe even with no momentum.
constexpr float probeReach = 0.16f, clipStep = 1.38f, thinnedStep = 1.0f, safeStep = 1.4f;

/// That holds for one prior. Priors that take turns can pump a swing up, as a child does, and once it stands far above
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

constexpr int samplesBesideCut = 16;

/// A step with momentum, held within the bounds. Clears the gradient.
SINCERE_VECTORISED void descend (const float* lower, const float* upper, float momentum, float topSpeed,
                                 std::int64_t count, float* gradient, float* velocity, float* mean,
                                 float* probe) noexcept
{
#pragma omp simd
    for (std::int64_t n = 0; n < count; ++n)
    {
        const auto carried = momentum * velocity[n], slowed = carried > topSpeed ? topSpeed : carried;
        const auto moved = mean[n] + (slowed < -topSpeed ? -topSpeed : slowed) - gradient[n];
        const auto low = lower[n], high = upper[n];
        const auto raised = moved < low ? low : moved, next = raised > high ? high : raised;
        velocity[n] = next - mean[n];
        mean[n] = next;
        probe[n] = next + probeReach * velocity[n];
        gradient[n] = 0.0f;
    }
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

/// A first guess for clipped runs that have no answer yet: the cubic that takes up the slopes at their ends. From flat
/// tops, the prior of a steady note would learn the clipping's harmonics as its own. `mean` starts where the range
/// does.
void arcOverPeaks (const Region::Channel& channel, SampleRange range, std::span<float> mean) noexcept
{
    const auto& input = channel.observed;
    for (auto run = channel.damage.findRun (range, Damage::clipped); run.end < range.end;
         run = channel.damage.findRun ({ run.end, range.end }, Damage::clipped))
    {
        // Slopes over a quarter of the run's length are little swayed by noise.
        const auto reach = (run.length() + 3) / 4;
        if (run.end + reach > range.end
            || channel.damage.has ({ run.start - reach, run.end + reach }, Damage::gap | Damage::thinned))
            continue;

        const auto scale = static_cast<float> (run.length()) / static_cast<float> (reach);
        const auto early = scale * (input[run.start] - input[run.start - reach]);
        const auto late = scale * (input[run.end - 1] - input[run.end - 1 + reach]);
        for (auto position = run.start; position < run.end; ++position)
        {
            const auto x = static_cast<float> (position + 1 - run.start) / static_cast<float> (run.length() + 1);
            if (channel.mean[position] == input[position])
                mean[position - range.start] += x * (1.0f - x) * std::lerp (early, late, x);
        }
    }
}

/// The scale of the problem: the largest magnitude that was observed, clicks aside.
float peakWithin (const Region::Channel& channel, SampleRange range) noexcept
{
    auto largest = leastPeak;
    while (! range.isEmpty())
    {
        const auto gap = channel.damage.findRun (range, Damage::gap);
        largest = std::max (largest, extremesOf (channel.observed, { range.start, gap.start }).peak);
        range.start = gap.end;
    }
    return largest;
}
} // namespace

CensoredSolver::CensoredSolver (SampleRate rate, const Stretch& chosen)
    : Solver (chosen.blockSamples + chosen.futureSamples, chosen.blockSamples / chosen.unitSamples), stretch (chosen),
      sidebands (rate, stretch), clipVariance (stretch), thinned (rate, stretch), lower (stretch.samples()),
      upper (lower), mean (lower), velocity (lower), gradient (lower), probe (lower)
{
    unknowns.reserve (stretch.samples() / DamageMap::cellSamples + 1);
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
    const auto& damage = region.channels[job.channel].damage;
    range = { job.target.start - stretch.pastSamples, job.target.end + stretch.futureSamples };
    isThinned = isAmong (job.kinds, Damage::thinned) && damage.has (job.target, Damage::thinned);
    isClipped = damage.has (job.target, Damage::clipped);
    removesNoise = isThinned && assumptions.noiseVariance > 0.0;
    findUnknowns (region);

    const Band full { 0.0, region.rate.hz / 2.0 };
    const auto band = isThinned ? assumptions.supportNear (region, job.channel, job.target.start) : full;
    support = { band.lowHz / region.rate.hz, band.highHz / region.rate.hz, 1.0f, band == full ? 1.0f : outOfBandShare };
    splitsSidebands = isThinned && band == full && sidebands.choose (assumptions, range.start, unknowns);
    for (auto& prior : priors)
        prior.choose (unknowns);

    stage = Stage::load;
    return std::max (choose (stretch.steady), choose (stretch.changing));
}

Cost CensoredSolver::choose (const Stretch::Search& chosen) noexcept
{
    search = &chosen;
    auto turnsCost = 0.0;
    for (int turn = 0; turn < turns(); ++turn)
        turnsCost += costOfTurn (turn);
    const auto sweepCost = turnsCost / turns() + descentCost;
    const auto fixedCost = (removesNoise ? 2.0 : 1.0) * turnsCost + 2.0 * costPerLoadedSample * stretch.samples()
                           + costPerWrittenSample * (stretch.samples() - stretch.pastSamples);
    const double mostSweeps = isClipped ? search->mostSweeps : stretch.mostThinnedSweeps;
    sweeps = std::max (fewestSweeps, static_cast<int> (std::min ((job.effort - fixedCost) / sweepCost, mostSweeps)));
    return fixedCost + sweeps * sweepCost;
}

void CensoredSolver::findUnknowns (const Region& region) noexcept
{
    // The past may hold the silence before a recording.
    const auto& damage = region.channels[job.channel].damage;
    auto silence = freedSilence (region, range.start);
    firstFree = std::min (job.target.start, silence.start);

    unknowns.clear();
    auto count = 0.0;
    for (auto start = firstFree; start < range.end; start += DamageMap::cellSamples)
    {
        const SampleRange cell { start, std::min (start + DamageMap::cellSamples, range.end) };
        while (! silence.isEmpty() && silence.end <= cell.start)
            silence = freedSilence (region, silence.end);
        if (! (isThinned || cell.end > region.extent.end || silence.start < cell.end || damage.has (cell, Damage::any)))
            continue;

        if (unknowns.empty() || unknowns.back().end < cell.start - range.start)
            unknowns.push_back ({ cell.start - range.start, 0 });
        unknowns.back().end = cell.end - range.start;
        count += DamageMap::cellSamples;
    }
    descentCost = costPerUnknown * count;
}

/// The next digital silence that cuts a sound off. Sound that starts from silence, or dies away into it, does so in
/// steps like its others.
SampleRange CensoredSolver::freedSilence (const Region& region, std::int64_t from) const noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto readable = range.within (region.extent);
    const auto isCut = [&] (std::int64_t edge, SampleRange sound)
    {
        sound = sound.within (readable);
        return ! sound.isEmpty()
               && (channel.damage.has (sound, Damage::any)
                   || std::abs (channel.observed[edge]) > extremesOf (channel.observed, sound).largestStep);
    };

    for (auto silence = region.findSilence (job.channel, { from, readable.end }); ! silence.isEmpty();
         silence = region.findSilence (job.channel, { silence.end, readable.end }))
        if (isCut (silence.start - 1, { silence.start - samplesBesideCut, silence.start })
            || isCut (silence.end, { silence.end, silence.end + samplesBesideCut }))
            return silence;
    return { range.end, range.end };
}

Cost CensoredSolver::costOfTurn (int turn) const noexcept
{
    return splitsSidebands ? sidebands.cost() : priors[search->turns[turn]].cost();
}

Cost CensoredSolver::nextStepCost() const noexcept
{
    switch (stage)
    {
        case Stage::load:
        case Stage::probe:
            return costPerLoadedSample * stretch.samples();
        case Stage::write:
            return costPerWrittenSample * (stretch.samples() - stretch.pastSamples);
        default:
            return costOfTurn (stepsDone % turns()) + (stage == Stage::sweep ? descentCost : 0.0);
    }
}

void CensoredSolver::cutShort() noexcept
{
    removesNoise = removesNoise && stage == Stage::write;
    stage = stage == Stage::load ? stage : Stage::write;
}

bool CensoredSolver::step (const Region& region) noexcept
{
    const auto moveOnAfter = [this] (int steps, Stage next)
    {
        stepsDone = (stepsDone + 1) % steps;
        stage = stepsDone == 0 ? next : stage;
    };

    switch (stage)
    {
        case Stage::load:
            load (region);
            stage = Stage::probe;
            break;
        case Stage::probe:
            measureSteadiness (region);
            choose (steadiness >= 0.0f ? stretch.steady : stretch.changing);
            stepsDone = 0;
            stage = Stage::prepare;
            break;
        case Stage::prepare:
            priorFor (stepsDone).setSupport (support);
            splitsSidebands ? sidebands.start (probe) : priorFor (stepsDone).start (probe, search->leanAhead);
            moveOnAfter (turns(), Stage::sweep);
            break;
        case Stage::sweep:
            sweep (region);
            moveOnAfter (sweeps, removesNoise ? Stage::denoise : Stage::write);
            break;
        case Stage::denoise:
            addNoisePart (stepsDone, static_cast<float> (job.assumptions.noiseVariance), 1.0f / turns());
            moveOnAfter (turns(), Stage::write);
            break;
        case Stage::write:
            write (region);
            return true;
    }
    return false;
}

void CensoredSolver::load (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    peak = peakWithin (channel, job.target.within (region.extent));
    isHolding = isThinned;
    isCoarse = true;
    heldError = 0.0f;
    observedEnd = std::min (range.end, region.extent.end);

    const auto arrived = observedEnd - range.start;
    channel.mean.read (range.start, std::span (mean).first (arrived));
    std::fill (mean.begin() + arrived, mean.end(), 0.0f);
    isBursty =
        isThinned
        && bridgeRuns (channel, { job.target.start, observedEnd }, std::span (mean).subspan (stretch.pastSamples));
    arcOverPeaks (channel, { job.target.start, observedEnd }, std::span (mean).subspan (stretch.pastSamples));
    lower = upper = probe = mean;
    std::fill (lower.begin() + arrived, lower.end(), -unbounded);
    std::fill (upper.begin() + arrived, upper.end(), unbounded);
    std::fill (velocity.begin(), velocity.end(), 0.0f);
    gradient = velocity;

    for (const auto part : unknowns)
        observe (region, SampleRange { range.start + part.start, range.start + part.end }.within (
                             { job.target.start, observedEnd }));
    for (auto silence = freedSilence (region, range.start); ! silence.isEmpty();
         silence = freedSilence (region, silence.end))
    {
        std::fill_n (&lower[silence.start - range.start], silence.length(), -unbounded);
        std::fill_n (&upper[silence.start - range.start], silence.length(), unbounded);
    }
    clipVariance.keepCoarse (mean);
    if (! isThinned)
        return;

    thinned.start (range.start, std::span (lower).first (arrived), upper);
    for (const auto position : thinned.heldOut())
    {
        const auto n = position - range.start;
        lower[n] = -unbounded;
        upper[n] = unbounded;
        probe[n] = mean[n] = (mean[n - 1] + mean[std::min (n + 1, arrived - 1)]) / 2.0f;
    }
}

void CensoredSolver::observe (const Region& region, SampleRange part) noexcept
{
    const auto& channel = region.channels[job.channel];
    for (auto position = part.start; position < part.end; ++position)
    {
        const auto n = position - range.start;
        const auto isFixed = channel.damage[position] == Damage::none;
        lower[n] = isFixed ? channel.observed[position] : channel.beyondRail (position, -unbounded);
        upper[n] = isFixed ? channel.observed[position] : channel.beyondRail (position, unbounded);
        probe[n] = mean[n] = std::clamp (mean[n], lower[n], upper[n]);
    }
}

void CensoredSolver::measureSteadiness (const Region& region) noexcept
{
    // The frames must not reach into what has not arrived, nor across a cut.
    const auto leading = freedSilence (region, range.start);
    const auto soundStart = leading.start <= std::max (range.start, region.extent.start) ? leading.end : range.start;
    const SampleRange sound { soundStart, std::min (observedEnd, freedSilence (region, soundStart).start) };

    const auto [longProbe, shortProbe] = stretch.probes;
    const auto hop = stretch.frameSamples[longProbe] / 2;
    const auto end = std::min (job.target.end + hop, sound.end - 3 * hop / 2);
    const auto start = std::max (sound.start + 3 * hop / 2, std::min (job.target.start, end) - hop);
    const SampleRange probed { start - range.start, end - range.start };
    if (probed.isEmpty())
        return;

    const auto floor = probeFloorShare * peak * peak;
    const auto inShort = priors[shortProbe].meanLogPower (mean, probed, floor);
    const auto inLong = priors[longProbe].meanLogPower (mean, probed, floor);
    const auto age = static_cast<float> (job.target.end - std::exchange (steadinessUntil, job.target.end));
    steadiness = steadiness * std::exp (-age / (steadinessMemoryUnits * stretch.unitSamples)) + inShort
                 - longFrameAllowance * inLong;
}

void CensoredSolver::sweep (const Region& region) noexcept
{
    const SampleRange arrived { observedEnd, std::min (range.end, region.extent.end) };
    observe (region, { arrived.start, region.findSilence (job.channel, arrived).start });
    observedEnd = arrived.end;

    const auto progress = static_cast<float> (stepsDone + 1) / static_cast<float> (sweeps);
    if (isHolding)
        heldError = thinned.measureError (region.channels[job.channel], mean);
    if (isHolding && progress > heldUntilProgress)
    {
        isHolding = false;
        for (const auto position : thinned.heldOut())
            observe (region, { position, position + 1 });
    }

    // The resolutions take turns. Momentum averages them, at a fraction of the cost of summing them in every sweep.
    // A partial stands higher in a longer frame.
    const auto turn = stepsDone % turns();
    const auto lengthRatio =
        static_cast<float> (stretch.frameSamples[search->turns[turn]]) / stretch.frameSamples[search->turns.front()];
    const auto noise = isThinned ? static_cast<float> (job.assumptions.noiseVariance) : 0.0f;
    const auto last = std::max (noise, std::pow ((isClipped ? search : &stretch.steady)->lastNoise * peak, 2.0f));
    const auto first = std::max (last, std::pow ((isClipped ? search->firstNoise : thinnedFirstNoise) * peak, 2.0f));
    const auto cooled = std::min (1.0f, isClipped ? progress : progress / thinnedCoolingShare);
    const auto noiseVariance = std::max (
        { noise, noiseOverHeldError * heldError, first * std::pow (last / first, cooled) * std::sqrt (lengthRatio) });

    if (isCoarse
        && first * std::pow (last / first, cooled)
               < peak * peak * std::pow (stretch.steady.lastNoise, 2.0f * coarseShare))
    {
        isCoarse = false;
        clipVariance.keepCoarse (mean);
    }

    const auto friction = std::clamp ((isClipped ? search->frictionTimesSweeps : thinnedFrictionTimesSweeps)
                                          / static_cast<float> (sweeps),
                                      leastFriction, mostFriction);
    const auto momentum = 1.0f - friction * (1.0f + lateFriction * std::pow (progress, 4.0f));
    const auto isTilted = isBursty && progress < tiltedUntilProgress;
    const auto stepSize =
        isTilted || splitsSidebands ? safeStep : (isClipped ? clipStep : thinnedStep) * (1.0f + momentum);
    auto supportNow = support;
    supportNow.corner = isTilted ? tiltFromHz / region.rate.hz : support.corner;
    priorFor (turn).setSupport (supportNow);
    addNoisePart (turn, noiseVariance, stepSize);

    for (const auto [n, end] : unknowns)
        descend (&lower[n], &upper[n], momentum, topSpeedOverNoise * std::sqrt (noiseVariance), end - n, &gradient[n],
                 &velocity[n], &mean[n], &probe[n]);
}

void CensoredSolver::addNoisePart (int turn, float noiseVariance, float weight) noexcept
{
    if (splitsSidebands)
        sidebands.addNoisePart (probe, noiseVariance, weight, gradient);
    else
        priorFor (turn).addNoisePart (probe, noiseVariance, weight, gradient);
}

/// The answers for the future are provisional: they start the next block's search, and are others' context.
void CensoredSolver::write (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    answer.start ({ job.target.start, observedEnd });
    if (isThinned)
    {
        if (isHolding)
            thinned.measureError (channel, mean);
        thinned.write (region, job,
                       { mean, removesNoise ? std::span (gradient) : std::span<float>(),
                         splitsSidebands ? nullptr : &priorFor (0), splitsSidebands ? sidebands.meanGain() : 0.0f },
                       answer);
    }

    // A lone held-out sample is far easier to predict than the middle of a burst.
    const auto bridged = isBursty ? Damage::clipped | Damage::thinned : Damage::clipped;
    if (! channel.damage.has (answer.range(), bridged))
        return;

    clipVariance.measure (channel.damage, bridged, job.target.start, mean, search->movementWeight);
    for (auto run = channel.damage.findRun (answer.range(), Damage::any); ! run.isEmpty();
         run = channel.damage.findRun ({ run.end, observedEnd }, Damage::any))
    {
        const auto isPeak = channel.damage.has (run, Damage::clipped);
        for (auto position = run.start; position < run.end; ++position)
        {
            const auto inBlock = position - job.target.start;
            const auto isFinal = position < job.target.end;
            const auto variance = isFinal ? clipVariance.at (inBlock) : 0.0f;
            const auto mode = channel.beyondRail (position, mean[position - range.start]);
            if (const auto side = channel.damage[position]; isAmong (side, Damage::clipped))
                answer.set (position, meanFromMode (mode, std::sqrt (variance), channel.observed[position], side),
                            variance);
            else if (isFinal && isPeak && clipVariance.isBridged (inBlock))
                answer.set (position, mode, variance, Outcome::solvedInPeak);
            else if (isFinal && isBursty && side == Damage::thinned)
                answer.set (position, answer.mean (position), std::max (variance, answer.variance (position)),
                            answer.outcome (position));
        }
    }
}
} // namespace sincere
