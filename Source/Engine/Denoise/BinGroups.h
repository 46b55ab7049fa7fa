#pragma once

#include "Engine/Denoise/BinWeights.h"

namespace sincere
{
/// In the top octave of hearing and above it, few partials hold still within a bin. There a few neighbours share one
/// prior, which nearly halves the work. Each lower bin is a group by itself.
class BinGroups
{
public:
    BinGroups (int bins, double sampleRateHz) noexcept;

    int count() const noexcept { return loneBins + sharedGroups; }
    int groupOf (int bin) const noexcept;

    /// Each group gets the sums of its bins.
    void pool (const FramePowers& ofBins, FramePowers& ofGroups) const noexcept;

    /// Each bin gets its group's weights.
    void spread (const BinWeights& ofGroups, BinWeights& ofBins) const noexcept;

    int loneBins, sharedGroups;
};
} // namespace sincere
