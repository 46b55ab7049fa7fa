#pragma once

#include <algorithm>
#include <cstdint>

namespace sincere
{
/// From `start` up to, and not including, `end`.
struct SampleRange
{
    std::int64_t start = 0, end = 0;

    std::int64_t length() const noexcept { return end - start; }
    bool isEmpty() const noexcept { return end <= start; }
    SampleRange within (SampleRange other) const noexcept
    {
        return { std::max (start, other.start), std::min (end, other.end) };
    }

    bool operator== (const SampleRange&) const = default;
};
} // namespace sincere
