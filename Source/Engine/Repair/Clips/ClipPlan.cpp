#include "Engine/Repair/Clips/ClipPlan.h"

#include <algorithm>
#include <bit>

namespace sincere
{
namespace
{
/// About 12 ms, and a length whose multiples transform quickly: 512 samples at 44.1 and 48 kHz.
int unitSamples (const Timing& timing) noexcept
{
    const auto most = timing.samplesIn (12.0), power = static_cast<int> (std::bit_floor (static_cast<unsigned> (most)));
    return 3 * power / 2 <= most ? 3 * power / 2 : power;
}
} // namespace

ClipPlan::ClipPlan (const Timing& timing)
{
    const auto isMaster = timing.window == Window::master;
    const auto unit = unitSamples (timing);
    pastSamples = unit * (isMaster ? 32 : 16);
    blockSamples = unit * (isMaster ? 48 : 4);
    stretchSamples = pastSamples + unit * (isMaster ? 80 : 16);
    frameSamples = isMaster ? std::vector { 32, 10, 20, 5, 16, 8 } : std::vector { 16, 8 };
    for (auto& length : frameSamples)
        length *= unit;

    // Sweeps are longer at high sample rates, so there are fewer.
    const auto sweeps = (isMaster ? 1400.0 : 160.0) * std::min (1.0, 48000.0 / timing.sampleRateHz);
    sweepsPerBlock = std::max (100, static_cast<int> (sweeps));

    firstNoise = 1.5f;
    lastNoise = isMaster ? 0.0003f : 0.001f;
    friction = isMaster ? 0.02f : 0.06f;
}
} // namespace sincere
