#pragma once

#include "Engine/Repair/Solvers/Solver.h"
#include "Support/Signals.h"

namespace sincere::test
{
/// Holds the arrays whole. NaNs are marked as the given kind.
inline Region regionOf (const Channels& arrays, Damage lostKind = Damage::missing, double sampleRateHz = 48000.0)
{
    const auto length = static_cast<int> (arrays.front().size());
    Region region ({ sampleRateHz }, static_cast<int> (arrays.size()), 2 * length);
    region.extent = { 0, length };
    for (std::size_t index = 0; index < arrays.size(); ++index)
        for (int n = 0; n < length; ++n)
        {
            auto& channel = region.channels[index];
            const auto isLost = std::isnan (arrays[index][n]);
            channel.observed[n] = channel.mean[n] = isLost ? 0.0f : arrays[index][n];
            channel.damage.mark ({ n, n + 1 }, isLost ? lostKind : Damage::none);
        }
    return region;
}
} // namespace sincere::test
