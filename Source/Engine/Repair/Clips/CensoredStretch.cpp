#include "Engine/Repair/Clips/CensoredStretch.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Clips/ClipLimits.h"

#include <cmath>

namespace sincere
{
namespace
{
// The gradient's gain is at most 1, so the search is stable while stepSize * (1 + 2 probeReach) < 2 (1 + momentum).
constexpr auto stepSize = 2.5f;
constexpr auto probeReach = 0.2f;

/// A step with momentum, held within the bounds. Clears the gradient.
SINCERE_VECTORISED void descend (const float* lower, const float* upper, float momentum, int count, float* gradient,
                                 float* velocity, float* mean, float* probe) noexcept
{
    const float reach = probeReach;
#pragma omp simd
    for (int n = 0; n < count; ++n)
    {
        const auto moved = mean[n] + momentum * velocity[n] - gradient[n], low = lower[n], high = upper[n];
        const auto raised = moved < low ? low : moved, next = raised > high ? high : raised;
        velocity[n] = next - mean[n];
        mean[n] = next;
        probe[n] = next + reach * velocity[n];
        gradient[n] = 0.0f;
    }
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
      probe (lower)
{
    priors.reserve (plan.frameSamples.size());
    for (const auto frameSamples : plan.frameSamples)
        priors.emplace_back (frameSamples, plan.stretchSamples);
}

void CensoredStretch::start (const Track& track, std::int64_t blockStart) noexcept
{
    range = { blockStart - plan.pastSamples, blockStart - plan.pastSamples + plan.stretchSamples };
    rail = railWithin (track, { blockStart, blockStart + plan.blockSamples });
    turn = 0;

    const auto arrived = std::min (range.end, track.end()) - range.start;
    track.estimate().read (range.start, std::span (mean).first (arrived));
    std::fill (mean.begin() + arrived, mean.end(), 0.0f);
    std::fill (lower.begin() + plan.pastSamples, lower.end(), -largestOvershoot * rail);
    std::fill (upper.begin() + plan.pastSamples, upper.end(), largestOvershoot * rail);
    std::fill (velocity.begin(), velocity.end(), 0.0f);
    std::fill_n (gradient.begin(), plan.pastSamples, 0.0f);
    probe = mean;
    observe (track, { blockStart, track.end() });

    for (auto& prior : priors)
        prior.start (probe, lower, upper);
}

void CensoredStretch::observe (const Track& track, SampleRange arrived) noexcept
{
    for (auto position = arrived.start; position < std::min (arrived.end, range.end); ++position)
    {
        const auto n = position - range.start;
        const auto kind = track.damageAt (position);
        if (kind == Damage::none)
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

void CensoredStretch::sweep (float progress) noexcept
{
    // The resolutions take turns. Momentum averages them, so each costs a fraction of what summing them would.
    auto& prior = priors[turn++ % priors.size()];
    const auto noise = rail * plan.firstNoise * std::pow (plan.lastNoise / plan.firstNoise, progress);
    const auto lengthRatio = static_cast<float> (prior.frameSamples()) / static_cast<float> (priors[0].frameSamples());
    prior.addNoisePart (probe, noise * noise * std::pow (lengthRatio, .5f), stepSize, gradient);

    const auto momentum = 1.0f - plan.friction * (1.0f + 1.5f * std::pow (progress, 4.0f));
    const auto first = plan.pastSamples;
    descend (&lower[first], &upper[first], momentum, plan.stretchSamples - first, &gradient[first], &velocity[first],
             &mean[first], &probe[first]);
}

void CensoredStretch::publish (Track& track) const noexcept
{
    const SampleRange solved { range.start + plan.pastSamples, std::min (range.end, track.end()) };
    for (auto run = track.findRun (solved, Damage::clipped); ! run.isEmpty();
         run = track.findRun ({ run.end, solved.end }, Damage::clipped))
    {
        for (auto position = run.start; position < run.end; ++position)
        {
            const auto value = mean[position - range.start], doubt = 0.2f * (value - track.received()[position]);
            track.setPosterior (position, value, doubt * doubt);
        }
    }
}
} // namespace sincere
