#pragma once

#include "Engine/Dsp/Buffer.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace sincere
{
/// The most recent part of a stream, addressed by position in the stream. It starts as zeros, which is
/// what positions before the stream's start read as. The capacity is a power of two.
template <typename Value>
class Ring
{
public:
    explicit Ring (int minimumCapacity)
        : values (std::bit_ceil (static_cast<std::size_t> (minimumCapacity))), mask (values.size() - 1)
    {
    }

    Value& operator[] (std::int64_t position) noexcept { return values[indexOf (position)]; }
    const Value& operator[] (std::int64_t position) const noexcept { return values[indexOf (position)]; }

    void write (std::int64_t position, std::span<const Value> source) noexcept
    {
        const auto beforeWrap = std::min (source.size(), values.size() - indexOf (position));
        std::copy_n (source.data(), beforeWrap, &(*this)[position]);
        std::copy (source.begin() + beforeWrap, source.end(), values.begin());
    }

    void read (std::int64_t position, std::span<Value> destination) const noexcept
    {
        const auto beforeWrap = std::min (destination.size(), values.size() - indexOf (position));
        std::copy_n (&(*this)[position], beforeWrap, destination.data());
        std::copy_n (values.data(), destination.size() - beforeWrap, destination.data() + beforeWrap);
    }

    /// Writes a block at `position`, then replaces it with the block `delaySamples` earlier.
    void delay (std::int64_t position, std::span<Value> block, int delaySamples) noexcept
    {
        write (position, block);
        read (position - delaySamples, block);
    }

    void clear() noexcept { std::fill (values.begin(), values.end(), Value {}); }
    int capacity() const noexcept { return static_cast<int> (values.size()); }

private:
    std::size_t indexOf (std::int64_t position) const noexcept { return static_cast<std::size_t> (position) & mask; }

    Buffer<Value> values;
    std::size_t mask;
};
} // namespace sincere
