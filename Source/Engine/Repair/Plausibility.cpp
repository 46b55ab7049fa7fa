#include "Engine/Repair/Plausibility.h"

#include <utility>

namespace sincere
{
namespace
{
/// More than a cycle of the lowest note, on each side.
constexpr double surroundingsMs = 25.0;
constexpr float mostOverSurroundings = 2.0f;

/// 30 dB. Audio that is clipped harder has too little left to go by.
constexpr float mostOverRail = 31.6f;
} // namespace

Plausibility::Plausibility (const Region& judged, int index, const Posterior& answer, int longestGap) noexcept
    : region (judged), channel (region.channels[index]), posterior (answer),
      reachSamples (region.rate.samplesIn (surroundingsMs)), longestGapSamples (longestGap)
{
}

void Plausibility::lookAround (SampleRange run) noexcept
{
    // Of a gap that is answered piece by piece, the ends may be far off.
    const auto reachFrom = [&] (std::int64_t neighbour)
    {
        const auto isLost = channel.damage.is (neighbour, Damage::gap | Damage::thinned);
        return reachSamples + (isLost ? longestGapSamples : std::min<std::int64_t> (run.length(), longestGapSamples));
    };
    // They begin and end on a grid, so that neighbouring runs share them.
    const std::int64_t surroundingsGrid = std::bit_floor (static_cast<unsigned> (reachSamples / 2));
    const auto start = run.start - reachFrom (run.start - 1), end = run.end + reachFrom (run.end);
    const auto wanted = region.extent.within ({ start & -surroundingsGrid, (end | (surroundingsGrid - 1)) + 1 });
    if (std::exchange (surroundings, wanted) == wanted)
        return;
    around = extremesOf (channel.observed, surroundings);
    isClipped = channel.damage.has (surroundings, Damage::clipped);
}

bool Plausibility::admits (SampleRange run) noexcept
{
    lookAround (run);
    auto mostLevel = mostOverSurroundings * around.peak, mostStep = mostOverSurroundings * around.largestStep;
    if (isClipped)
    {
        const auto damaged = channel.damage.extended (run, Damage::any, surroundings);
        const auto rise = damaged.end < region.extent.end ? (damaged.length() + 1) / 2 : damaged.length();
        mostLevel =
            std::clamp (around.peak + mostStep * static_cast<float> (rise), mostLevel, mostOverRail * around.peak);

        // The steepest parts may be the hidden ones, and audio that crosses from rail to rail at once shows no slope.
        mostStep = around.largestStep > around.peak ? 2.0f * mostLevel : mostOverSurroundings * mostStep;
    }

    auto isPlausible = true;
    auto previous = posterior.mean (run.start);
    for (auto position = run.start; position < run.end; ++position)
    {
        const auto mean = posterior.mean (position);
        isPlausible &= std::abs (mean) <= mostLevel && std::abs (mean - std::exchange (previous, mean)) <= mostStep
                       && std::isfinite (posterior.variance (position));
    }
    return isPlausible;
}

float Plausibility::varianceOfWithdrawn (std::int64_t position) const noexcept
{
    // Deep in a gap there is nothing around, and only the solver remembers how loud it was.
    const auto variance = isAmidSilence() ? posterior.variance (position) : around.peak * around.peak / 2.0f;
    return std::isfinite (variance) ? variance : 1.0f;
}
} // namespace sincere
