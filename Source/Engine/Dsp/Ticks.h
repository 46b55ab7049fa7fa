#pragma once

#include "Engine/Dsp/Buffer.h"

#include <algorithm>
#include <span>

namespace sincere
{
/// One tick for each of several channels.
class Ticks
{
public:
    Ticks (int channels, int tickSamples) : length (tickSamples), samples (channels * length), starts (channels)
    {
        for (int channel = 0; channel < channels; ++channel)
            starts[channel] = samples.data() + channel * length;
    }

    Ticks (const Ticks&) = delete;
    Ticks& operator= (const Ticks&) = delete;

    std::span<float> operator[] (int channel) const noexcept { return { starts[channel], length }; }
    std::span<float* const> first (int channels) const noexcept { return std::span (starts).first (channels); }

    void copy (int from, int to) const noexcept { std::copy_n (starts[from], length, starts[to]); }
    void silence (int channel) const noexcept { std::fill_n (starts[channel], length, 0.0f); }
    void clear() noexcept { std::fill (samples.begin(), samples.end(), 0.0f); }

private:
    std::size_t length;
    Buffer<float> samples;
    std::vector<float*> starts;
};
} // namespace sincere
