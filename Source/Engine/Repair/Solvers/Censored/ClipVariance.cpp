#include "Engine/Repair/Solvers/Censored/ClipVariance.h"

namespace sincere
{
namespace
{
/// The first run of damage of any kinds. A gap of `longGapSamples` or more is a run of its own.
SampleRange findUnknownRun (const DamageMap& damage, SampleRange range, int longGapSamples) noexcept
{
    const auto start = damage.find (range, Damage::any);
    auto end = start;
    while (end < range.end && damage[end] != Damage::none)
    {
        const auto gap = isAmong (damage[end], Damage::gap) ? damage.findRun ({ end, range.end }, Damage::gap)
                                                            : SampleRange { end, end + 1 };
        if (gap.length() >= longGapSamples)
            return end == start ? gap : SampleRange { start, end };
        end = gap.end;
    }
    return { start, end };
}
} // namespace

ClipVariance::ClipVariance (const Stretch& chosen)
    : stretch (chosen), coarse (stretch.blockSamples + stretch.unitSamples), bridges (coarse),
      variances (stretch.blockSamples)
{
}

void ClipVariance::measure (const DamageMap& damage, Damage kinds, std::int64_t blockStart, std::span<const float> mean,
                            float movementWeight) noexcept
{
    fillBridges (damage, kinds, blockStart);
    for (auto cell = 0; cell < stretch.blockSamples; cell += stretch.unitSamples)
    {
        const auto isNeeded = damage.has (
            { blockStart + cell - stretch.unitSamples, blockStart + cell + 2 * stretch.unitSamples }, kinds);
        const auto diffusion = isNeeded ? diffusionAround (cell, mean, movementWeight) : 0.0f;
        for (auto n = cell; n < cell + stretch.unitSamples; ++n)
            variances[n] = diffusion * bridges[n];
    }
}

void ClipVariance::fillBridges (const DamageMap& damage, Damage kinds, std::int64_t blockStart) noexcept
{
    const SampleRange around { blockStart - stretch.unitSamples, blockStart + std::ssize (bridges) };
    std::fill (bridges.begin(), bridges.end(), 0.0f);

    for (auto run = findUnknownRun (damage, around, stretch.unitSamples); ! run.isEmpty();
         run = findUnknownRun (damage, { run.end, around.end }, stretch.unitSamples))
    {
        if (! damage.has (run, kinds))
            continue;
        const auto span = static_cast<int> (run.length()) + 1, first = static_cast<int> (run.start - blockStart);
        for (auto n = std::max (1, 1 - first); n < span; ++n)
            bridges[first + n - 1] = static_cast<float> (n) * static_cast<float> (span - n) / static_cast<float> (span);
    }
}

float ClipVariance::diffusionAround (int cellStart, std::span<const float> mean, float movementWeight) const noexcept
{
    // The past was not searched again, so it has no movement to show.
    const auto first = std::max (0, cellStart - stretch.unitSamples / 2);
    const auto last = cellStart + 3 * stretch.unitSamples / 2;
    const auto lag = stretch.roughnessLagSamples;
    const auto* block = &mean[stretch.pastSamples];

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

    // The fewer undamaged samples there are, the more an estimate can agree with itself and still be wrong.
    constexpr float leastUndamagedShare = 0.05f;
    const auto count = static_cast<float> (last - first);
    const auto undamagedShare = 1.0f + leastUndamagedShare - clipped / count;
    return (movementWeight * movement / bridgeSum + stretch.roughnessWeight * roughness / count) / undamagedShare;
}
} // namespace sincere
