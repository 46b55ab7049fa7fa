#include "Engine/Repair/Solvers/Censored/ClipVariance.h"

namespace sincere
{
namespace
{
/// A run is followed for this many units to find its ends.
constexpr int runReachUnits = 2;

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
    : stretch (chosen), coarse (stretch.blockSamples + stretch.unitSamples), bridges (2 * stretch.unitSamples)
{
}

void ClipVariance::keepCoarse (std::span<const float> mean) noexcept
{
    std::copy_n (&mean[stretch.pastSamples - stretch.unitSamples / 2], coarse.size(), coarse.begin());
}

void ClipVariance::fillBridges (const DamageMap& damage, Damage kinds, SampleRange range) noexcept
{
    const auto reach = runReachUnits * stretch.unitSamples;
    const auto around = damage.extended (range, Damage::any, { range.start - reach, range.end + reach });
    std::fill (bridges.begin(), bridges.end(), 0.0f);
    for (auto run = findUnknownRun (damage, around, stretch.unitSamples); ! run.isEmpty();
         run = findUnknownRun (damage, { run.end, around.end }, stretch.unitSamples))
    {
        const auto span = static_cast<float> (run.length() + 1);
        const auto filled = damage.has (run, kinds) ? run.within (range) : SampleRange {};
        for (auto position = filled.start; position < filled.end; ++position)
        {
            const auto n = static_cast<float> (position + 1 - run.start);
            bridges[position - range.start] = n * (span - n) / span;
        }
    }
}

std::span<const float> ClipVariance::measure (const DamageMap& damage, Damage kinds, SampleRange unit,
                                              std::int64_t origin, std::span<const float> mean,
                                              float movementWeight) noexcept
{
    const auto half = stretch.unitSamples / 2, count = 4 * half, lag = stretch.roughnessLagSamples;
    fillBridges (damage, kinds, { unit.start - half, unit.end + half });

    // The past was not searched again, so it has no movement to show.
    const auto inBlock = unit.start - origin - stretch.pastSamples;
    const auto first = inBlock == 0 ? half : 0;
    const auto *now = &mean[unit.start - half - origin], *before = &coarse[inBlock];
    auto movement = 0.0f, bridgeSum = 0.5f, roughness = 0.0f, unknown = 0.0f;
#pragma omp simd reduction(+ : movement, bridgeSum, roughness, unknown)
    for (auto n = first; n < count; ++n)
    {
        const auto isUnknown = bridges[n] > 0.0f ? 1.0f : 0.0f, moved = isUnknown * (now[n] - before[n]);
        const auto curvature = now[n - lag] - 2.0f * now[n] + now[n + lag];
        movement += moved * moved;
        bridgeSum += bridges[n];
        roughness += curvature * curvature;
        unknown += isUnknown;
    }

    // The fewer undamaged samples there are, the more an estimate can agree with itself and still be wrong.
    constexpr float leastUndamagedShare = 0.05f;
    const auto samples = static_cast<float> (count - first);
    const auto diffusion = (movementWeight * movement / bridgeSum + stretch.roughnessWeight * roughness / samples)
                           / (1.0f + leastUndamagedShare - unknown / samples);
    const auto variances = std::span (bridges).subspan (half, stretch.unitSamples);
    for (auto& variance : variances)
        variance *= diffusion;
    return variances;
}
} // namespace sincere
