#include "Engine/Denoise/BinGroups.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>

namespace sincere
{
namespace
{
constexpr double lowestSharedHz = 9000.0;
constexpr int binsInGroup = 4;

constexpr Vectorised sumGroups = [] (const float* bins, float* __restrict sums, std::ptrdiff_t groups) noexcept
{
    for (std::ptrdiff_t group = 0; group < groups; ++group)
    {
        const auto* members = bins + binsInGroup * group;
        sums[group] = (members[0] + members[1]) + (members[2] + members[3]);
    }
};

constexpr Vectorised repeatForBins = [] (const float* values, float* __restrict bins, std::ptrdiff_t groups) noexcept
{
    for (std::ptrdiff_t group = 0; group < groups; ++group)
        for (int member = 0; member < binsInGroup; ++member)
            bins[binsInGroup * group + member] = values[group];
};
} // namespace

BinGroups::BinGroups (int bins, double sampleRateHz) noexcept
    : loneBins (std::min (bins, paddedBinCount (static_cast<int> (2.0 * lowestSharedHz / sampleRateHz * (bins - 1))))),
      sharedGroups ((bins - loneBins + binsInGroup - 1) / binsInGroup)
{
}

int BinGroups::groupOf (int bin) const noexcept
{
    return bin < loneBins ? bin : loneBins + (bin - loneBins) / binsInGroup;
}

void BinGroups::pool (const FramePowers& ofBins, FramePowers& ofGroups) const noexcept
{
    for (const auto row : { &FramePowers::noisy, &FramePowers::pilot, &FramePowers::cross, &FramePowers::noise })
    {
        const auto* bins = (ofBins.*row).data();
        sumGroups (bins + loneBins, std::copy_n (bins, loneBins, (ofGroups.*row).data()), sharedGroups);
    }
}

void BinGroups::spread (const BinWeights& ofGroups, BinWeights& ofBins) const noexcept
{
    for (const auto row : { &BinWeights::noisy, &BinWeights::pilot })
    {
        const auto* groups = (ofGroups.*row).data();
        repeatForBins (groups + loneBins, std::copy_n (groups, loneBins, (ofBins.*row).data()), sharedGroups);
    }
}
} // namespace sincere
