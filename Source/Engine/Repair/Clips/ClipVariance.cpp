#include "Engine/Repair/Clips/ClipVariance.h"

namespace sincere
{
ClipVariance::ClipVariance (const ClipPlan& chosenPlan)
    : plan (chosenPlan), coarse (plan.stretchSamples), bridges (coarse), variances (coarse)
{
}

std::span<const float> ClipVariance::measure (const Track& track, std::int64_t stretchStart,
                                              std::span<const float> mean) noexcept
{
    fillBridges (track, stretchStart);
    for (auto cell = plan.pastSamples; cell < plan.pastSamples + plan.blockSamples; cell += plan.unitSamples)
    {
        const auto diffusion = diffusionAround (cell, mean);
        for (auto n = cell; n < cell + plan.unitSamples; ++n)
            variances[n] = diffusion * bridges[n];
    }
    return variances;
}

void ClipVariance::fillBridges (const Track& track, std::int64_t stretchStart) noexcept
{
    const auto blockStart = stretchStart + plan.pastSamples;
    const SampleRange around { blockStart - plan.unitSamples, blockStart + plan.blockSamples + plan.unitSamples };
    std::fill_n (&bridges[around.start - stretchStart], around.length(), 0.0f);

    for (auto run = track.findRun (around, Damage::clipped); ! run.isEmpty();
         run = track.findRun ({ run.end, around.end }, Damage::clipped))
    {
        const auto span = static_cast<int> (run.length()) + 1;
        for (int n = 1; n < span; ++n)
            bridges[run.start - stretchStart + n - 1] =
                static_cast<float> (n) * static_cast<float> (span - n) / static_cast<float> (span);
    }
}

float ClipVariance::diffusionAround (int cellStart, std::span<const float> mean) const noexcept
{
    // The past was not searched again, so it has no movement to show.
    const auto first = std::max (plan.pastSamples, cellStart - plan.unitSamples / 2);
    const auto last = cellStart + 3 * plan.unitSamples / 2;
    const auto lag = plan.roughnessLagSamples;

    auto movement = 0.0f, bridgeSum = 0.5f, roughness = 0.0f, clipped = 0.0f;
#pragma omp simd reduction(+ : movement, bridgeSum, roughness, clipped)
    for (auto n = first; n < last; ++n)
    {
        const auto moved = bridges[n] > 0.0f ? mean[n] - coarse[n] : 0.0f;
        const auto bend = mean[n - lag] - 2.0f * mean[n] + mean[n + lag];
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
