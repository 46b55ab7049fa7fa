#include "Engine/Repair/Clips/ClipVariance.h"

namespace sincere
{
namespace
{
/// The first run of damage of any kinds. A gap of `longGapSamples` or more is a run of its own.
SampleRange findUnknownRun (const Track& track, SampleRange range, int longGapSamples) noexcept
{
    const auto start = track.findDamage (range, Damage::any);
    auto end = start;
    while (end < range.end && track.damageAt (end) != Damage::none)
    {
        const auto gap = isAmong (track.damageAt (end), Damage::gap) ? track.findRun ({ end, range.end }, Damage::gap)
                                                                     : SampleRange { end, end + 1 };
        if (gap.length() >= longGapSamples)
            return end == start ? gap : SampleRange { start, end };
        end = gap.end;
    }
    return { start, end };
}
} // namespace

ClipVariance::ClipVariance (const ClipPlan& chosenPlan)
    : plan (chosenPlan), coarse (plan.blockSamples + plan.unitSamples), bridges (coarse), variances (plan.blockSamples)
{
}

void ClipVariance::measure (const Track& track, std::int64_t blockStart, std::span<const float> mean) noexcept
{
    fillBridges (track, blockStart);
    for (auto cell = 0; cell < plan.blockSamples; cell += plan.unitSamples)
    {
        const auto diffusion = diffusionAround (cell, mean);
        for (auto n = cell; n < cell + plan.unitSamples; ++n)
            variances[n] = diffusion * bridges[n];
    }
}

void ClipVariance::fillBridges (const Track& track, std::int64_t blockStart) noexcept
{
    const SampleRange around { blockStart - plan.unitSamples, blockStart + std::ssize (bridges) };
    std::fill (bridges.begin(), bridges.end(), 0.0f);

    for (auto run = findUnknownRun (track, around, plan.unitSamples); ! run.isEmpty();
         run = findUnknownRun (track, { run.end, around.end }, plan.unitSamples))
    {
        if (! track.hasDamage (run, Damage::clipped))
            continue;
        const auto span = static_cast<int> (run.length()) + 1, first = static_cast<int> (run.start - blockStart);
        for (auto n = std::max (1, 1 - first); n < span; ++n)
            bridges[first + n - 1] = static_cast<float> (n) * static_cast<float> (span - n) / static_cast<float> (span);
    }
}

float ClipVariance::diffusionAround (int cellStart, std::span<const float> mean) const noexcept
{
    // The past was not searched again, so it has no movement to show.
    const auto first = std::max (0, cellStart - plan.unitSamples / 2);
    const auto last = cellStart + 3 * plan.unitSamples / 2;
    const auto lag = plan.roughnessLagSamples;
    const auto* block = &mean[plan.pastSamples];

    auto movement = 0.0f, bridgeSum = 0.5f, roughness = 0.0f, clipped = 0.0f;
#pragma omp simd reduction(+ : movement, bridgeSum, roughness, clipped)
    for (auto n = first; n < last; ++n)
    {
        const auto moved = bridges[n] > 0.0f ? block[n] - coarse[n] : 0.0f;
        const auto bend = block[n - lag] - 2.0f * block[n] + block[n + lag];
        movement += moved * moved;
        bridgeSum += bridges[n];
        roughness += bend * bend;
        clipped += bridges[n] > 0.0f ? 1.0f : 0.0f;
    }

    // The fewer sound samples there are, the more an estimate can agree with itself and still be wrong.
    const auto count = static_cast<float> (last - first), soundShare = 1.05f - clipped / count;
    return (plan.movementWeight * movement / bridgeSum + plan.roughnessWeight * roughness / count) / soundShare;
}
} // namespace sincere
