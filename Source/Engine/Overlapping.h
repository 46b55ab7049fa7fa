#pragma once

#include "Engine/SampleRange.h"

#include <span>

namespace sincere
{
/// Those of some sorted, separate ranges that share samples with this one.
inline std::span<const SampleRange> overlapping (std::span<const SampleRange> sorted, SampleRange range) noexcept
{
    return { std::ranges::upper_bound (sorted, range.start, {}, &SampleRange::end),
             std::ranges::lower_bound (sorted, std::max (range.end, range.start + 1), {}, &SampleRange::start) };
}
} // namespace sincere
