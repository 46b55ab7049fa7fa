#pragma once

#include "Engine/Dsp/RealFft.h"
#include "Engine/Repair/Solvers/Cost.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace sincere
{
/// Double-precision transforms of every power of two up to a limit, so that the audio thread can pick one.
class FftSizes
{
public:
    explicit FftSizes (int longest)
    {
        for (auto size = smallest; size <= sizeFor (longest); size *= 2)
            transforms.emplace_back (size);
    }

    static int sizeFor (std::int64_t length) noexcept
    {
        return std::max (smallest, static_cast<int> (std::bit_ceil (static_cast<std::uint64_t> (length))));
    }

    static Cost costOf (int size) noexcept
    {
        constexpr Cost costPerSampleAndStage = 0.15;
        return costPerSampleAndStage * size * std::countr_zero (static_cast<unsigned> (size));
    }

    int largest() const noexcept { return transforms.back().size(); }

    const RealFft<double>& atLeast (std::int64_t length) const noexcept
    {
        return transforms[std::countr_zero (static_cast<unsigned> (sizeFor (length) / smallest))];
    }

private:
    static constexpr int smallest = 64;
    std::vector<RealFft<double>> transforms;
};
} // namespace sincere
