#pragma once

#include "Engine/Dsp/Buffer.h"

#include <algorithm>
#include <span>

namespace sincere
{
/// The latest samples of a stream in one piece, which a Ring gives only by copying. It starts as zeros.
class SlidingBuffer
{
public:
    explicit SlidingBuffer (int keptSamples) : kept (keptSamples), values (3 * kept), end (kept) {}

    void clear() noexcept
    {
        std::fill_n (values.begin(), kept, 0.0f);
        end = kept;
    }

    /// Room for the next samples, no more than are kept. Those before it stay readable.
    std::span<float> extend (std::size_t count) noexcept
    {
        if (end + count > values.size())
        {
            std::ranges::copy (last (kept), values.begin());
            end = kept;
        }
        end += count;
        return { values.data() + end - count, count };
    }

    std::span<const float> last (std::size_t count) const noexcept { return { values.data() + end - count, count }; }

private:
    std::size_t kept;
    Buffer<float> values;
    std::size_t end;
};
} // namespace sincere
