#include "Engine/Repair/Clips/CensoredStretch.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Clips/ClipLimits.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr float probeReach = 0.16f;

/// A step with momentum, held within the bounds. Clears the gradient.
SINCERE_VECTORISED void descend (const float* lower, const float* upper, float momentum, int count, float* gradient,
                                 float* velocity, float* mean, float* probe) noexcept
{
#pragma omp simd
    for (int n = 0; n < count; ++n)
    {
        const auto moved = mean[n] + momentum * velocity[n] - gradient[n], low = lower[n], high = upper[n];
        const auto raised = moved < low ? low : moved, next = raised > high ? high : raised;
        velocity[n] = next - mean[n];
        mean[n] = next;
        probe[n] = next + probeReach * velocity[n];
        gradient[n] = 0.0f;
    }
}

/// The search finds the mode. The mean lies further from the rail, the more so the nearer the mode is to it.
float meanFromMode (float mode, float deviation, float received, Damage side) noexcept
{
    const auto clearance = std::abs (mode - received);
    const auto lift = clearance < 2.0f * deviation ? 0.3f * deviation * std::exp (-2.5f * clearance / deviation) : 0.0f;
    return side == Damage::clippedHigh ? mode + lift : mode - lift;
}

/// The scale of the problem: the largest magnitude that was received, clicks aside.
float railWithin (const Track& track, SampleRange range) noexcept
{
    auto largest = 1e-12f;
    for (auto position = range.start; position < range.end; ++position)
        if (! isAmong (track.damageAt (position), Damage::gap))
            largest = std::max (largest, std::abs (track.received()[position]));
    return largest;
}
} // namespace

CensoredStretch::CensoredStretch (const ClipPlan& chosenPlan)
    : plan (chosenPlan), lower (plan.stretchSamples), upper (lower), mean (lower), velocity (lower), gradient (lower),
      probe (lower), variance (plan), publishedMean (plan.blockSamples)
{
    priors.reserve (plan.frameSamples.size());
    for (const auto frameSamples : plan.frameSamples)
        priors.emplace_back (frameSamples, plan.stretchSamples, plan.leanAhead);
}

void CensoredStretch::start (const Track& track, std::int64_t blockStart, int sweepCount) noexcept
{
    range = { blockStart - plan.pastSamples, blockStart - plan.pastSamples + plan.stretchSamples };
    rail = railWithin (track, { blockStart, blockStart + plan.blockSamples });
    sweepsDone = 0;
    sweepsInAll = sweepCount;

    const auto arrived = std::min (range.end, track.end()) - range.start;
    track.estimate().read (range.start, std::span (probe).first (arrived));
    std::fill (probe.begin() + arrived, probe.end(), 0.0f);
    if (publishedBlock.end == blockStart && ! publishedBlock.isEmpty())
        resumeThinned (track);
    mean = probe;
    std::fill (velocity.begin(), velocity.end(), 0.0f);
    std::fill_n (gradient.begin(), plan.pastSamples, 0.0f);

    // The past may hold missing samples that have not been filled yet.
    const auto unsettled = SampleRange { range.start, blockStart }.within (track.pending());
    const auto searchStart = track.findDamage (unsettled, Damage::gap | Damage::thinned);
    firstFree = static_cast<int> (searchStart - range.start);
    std::fill (std::fill_n (lower.begin(), firstFree, 0.0f), lower.end(), -largestPeakOverRail * rail);
    std::fill (std::fill_n (upper.begin(), firstFree, 0.0f), upper.end(), largestPeakOverRail * rail);
    observe (track, { searchStart, track.end() });

    for (auto& prior : priors)
        prior.start (probe, lower, upper);
}

/// Thinned samples are zeros on the track until just before their release. Among peaks that the last search raised far
/// beyond the rail they would be louder than the noise that this one starts from, so it would take them for signal.
void CensoredStretch::resumeThinned (const Track& track) noexcept
{
    const auto shared = SampleRange { range.start, range.end - plan.blockSamples }.within (track.pending());
    for (auto position = track.findDamage (shared, Damage::thinned); position < shared.end; ++position)
        if (track.damageAt (position) == Damage::thinned)
            probe[position - range.start] = mean[position - range.start + plan.blockSamples];
}

void CensoredStretch::observe (const Track& track, SampleRange arrived) noexcept
{
    for (auto position = arrived.start; position < std::min (arrived.end, range.end); ++position)
    {
        const auto n = position - range.start;
        const auto kind = track.damageAt (position);
        if (kind == Damage::none || (isAmong (kind, Damage::clipped) && n < plan.pastSamples))
            lower[n] = upper[n] = track.estimate()[position];
        else if (isAmong (kind, Damage::clipped))
        {
            const ClipLimits limits (track.received()[position], kind);
            lower[n] = limits.lower;
            upper[n] = limits.upper;
        }
        probe[n] = mean[n] = std::clamp (mean[n], lower[n], upper[n]);
    }
}

void CensoredStretch::searchUntil (float share) noexcept
{
    while (static_cast<float> (sweepsDone) < share * static_cast<float> (sweepsInAll))
    {
        if (sweepsDone == 3 * sweepsInAll / 10)
            variance.keepCoarse (mean);
        sweep();
    }
}

void CensoredStretch::sweep() noexcept
{
    // The resolutions take turns. Momentum averages them, at a fraction of the cost of summing them in every sweep.
    auto& prior = priors[sweepsDone++ % priors.size()];
    const auto progress = static_cast<float> (sweepsDone) / static_cast<float> (sweepsInAll);

    // A partial stands higher in a longer frame.
    const auto lengthRatio = static_cast<float> (prior.frameSamples()) / static_cast<float> (priors[0].frameSamples());
    const auto noiseVariance = rail * rail * std::pow (plan.lastNoise, 2.0f * progress) * std::sqrt (lengthRatio);

    // Enough friction for the search to settle in the sweeps it has, and more towards their end.
    const auto friction = std::clamp (8.0f / static_cast<float> (sweepsInAll), 0.018f, 0.3f);
    const auto momentum = 1.0f - friction * (1.0f + 1.5f * std::pow (progress, 4.0f));

    // The gradient's gain is at most 1, so the search is stable while step (1 + 2 probeReach) < 2 (1 + momentum).
    const auto step = 1.38f * (1.0f + momentum);
    prior.addNoisePart (probe, noiseVariance, step, gradient);

    const auto first = firstFree;
    descend (&lower[first], &upper[first], momentum, plan.stretchSamples - first, &gradient[first], &velocity[first],
             &mean[first], &probe[first]);
}

void CensoredStretch::publish (Track& track) noexcept
{
    const auto blockStart = range.start + plan.pastSamples;
    publishedBlock = { blockStart, blockStart + plan.blockSamples };
    variance.measure (track, blockStart, mean);
    std::copy_n (&mean[plan.pastSamples], plan.blockSamples, publishedMean.begin());

    for (auto position = blockStart; position < std::min (range.end, track.end()); ++position)
    {
        if (const auto side = track.damageAt (position); isAmong (side, Damage::clipped))
        {
            const auto received = track.received()[position];
            const ClipLimits limits (received, side);
            const auto spread = position < publishedBlock.end ? variance.at (position - blockStart) : 0.0f;
            const auto value = meanFromMode (mean[position - range.start], std::sqrt (spread), received, side);
            track.setPosterior (position, std::clamp (value, limits.lower, limits.upper), spread);
        }
    }
}

void CensoredStretch::completeRuns (Track& track, SampleRange due) const noexcept
{
    const auto absent = Damage::thinned | Damage::gap;
    due = due.within (publishedBlock);
    for (auto position = track.findDamage (due, absent); position < due.end; ++position)
        if (const auto n = position - publishedBlock.start;
            isAmong (track.damageAt (position), absent) && variance.isInClippedRun (n))
            track.setPosterior (position, publishedMean[n], variance.at (n));
}
} // namespace sincere
