#include "Engine/Repair/Clips/ClipPlan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sincere
{
namespace
{
/// Above 96 kHz `master` has too few sweeps to gain from its longest frames or from so many lengths, and they would
/// take most of a bounce's memory.
bool isLean (const Timing& timing) noexcept
{
    return timing.window == Window::master && timing.sampleRateHz > 100000.0;
}

/// A length whose multiples transform quickly: 512 samples at 44.1 and 48 kHz.
int unitFor (const Timing& timing) noexcept
{
    const auto most = timing.samplesIn (isLean (timing) ? 6.0 : 12.0);
    const auto power = static_cast<int> (std::bit_floor (static_cast<unsigned> (most)));
    return 3 * power / 2 <= most ? 3 * power / 2 : power;
}
} // namespace

ClipPlan::ClipPlan (const Timing& timing) : unitSamples (unitFor (timing))
{
    const auto isMaster = timing.window == Window::master;
    pastSamples = unitSamples * (isMaster ? 32 : 16);
    blockSamples = unitSamples * (isMaster ? 40 : 4);
    stretchSamples = pastSamples + unitSamples * (isMaster ? 80 : 16);
    frameSamples = isMaster ? std::vector { 32, 10, 20, 6, 32, 8, 24, 4 } : std::vector { 16, 6, 10 };
    if (isLean (timing))
        frameSamples.resize (4);
    for (auto& length : frameSamples)
        length *= unitSamples;
    leanAhead = isMaster ? 0.6f : 0.0f;

    // Sweeps are longer at high sample rates, so there are fewer.
    const auto rateRatio = timing.sampleRateHz / 48000.0;
    sweepsPerBlock = std::max (100, static_cast<int> ((isMaster ? 1100.0 : 156.0) / std::max (1.0, rateRatio)));
    lastNoise = isMaster ? 0.0003f : 0.001f;

    roughnessLagSamples = std::max (1, static_cast<int> (std::lround (rateRatio)));
    movementWeight = isMaster ? 0.45f : 0.6f;
    roughnessWeight = static_cast<float> ((isMaster ? 0.2 : 0.45) * std::min (rateRatio, 1.0 / rateRatio));
}
} // namespace sincere
