#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

// Searches for use inside a Vectorised lambda. They work on whole vectors, so that short spans are quick too.
namespace sincere
{
inline constexpr int searchLanes = 16;

/// Floats that are not negative are in the order of their bits, with NaN last, and the others come before them all.
/// Clang vectorises only a maximum of integers.
inline std::int32_t orderOf (float value) noexcept
{
    return std::bit_cast<std::int32_t> (value);
}

/// The largest of zero and `keyAt (n)` for n from 0 up to `count`. Some keys are asked for twice.
template <typename KeyAt>
std::int32_t largestKey (std::ptrdiff_t count, KeyAt keyAt) noexcept
{
    std::int32_t largest = 0;
    const auto include = [&] (std::ptrdiff_t start, std::ptrdiff_t length)
    {
#pragma omp simd reduction(max : largest)
        for (std::ptrdiff_t n = 0; n < length; ++n)
            largest = std::max<std::int32_t> (keyAt (start + n), +largest);
    };
    if (count < searchLanes)
        include (0, count);
    else
    {
        include (0, (count - 1) & -searchLanes);
        include (count - searchLanes, searchLanes);
    }
    return largest;
}

/// The same for floats.
template <typename ValueAt>
float largestValue (std::ptrdiff_t count, ValueAt valueAt) noexcept
{
    return std::bit_cast<float> (largestKey (count, [&] (std::ptrdiff_t n) { return orderOf (valueAt (n)); }));
}

/// The first n from `start` up to `end` for which `holds (n)`, or else `end`.
template <typename Predicate>
std::ptrdiff_t findFirst (std::ptrdiff_t start, std::ptrdiff_t end, Predicate holds) noexcept
{
    for (; start + searchLanes <= end; start += searchLanes)
    {
        const auto distanceToEnd = [&] (std::ptrdiff_t n)
        { return holds (start + n) ? searchLanes - static_cast<int> (n) : 0; };
        if (const auto distance = largestKey (searchLanes, distanceToEnd); distance > 0)
            return start + searchLanes - distance;
    }
    while (start < end && ! holds (start))
        ++start;
    return start;
}
} // namespace sincere
