#pragma once

#include "Engine/Dsp/Buffer.h"

namespace sincere
{
/// Audio with each channel in a run of its own, as the engine takes it.
class Planes
{
public:
    Planes (int channelCount, int capacityFrames);

    Planes (const Planes&) = delete;
    Planes& operator= (const Planes&) = delete;

    int channels() const noexcept { return static_cast<int> (starts.size()); }
    float* operator[] (int channel) const noexcept { return starts[channel]; }

    /// A pointer for each channel, to the given frame. Valid until the next call.
    float* const* from (int frame = 0) noexcept;

private:
    Buffer<float> samples;
    std::vector<float*> starts, offsetStarts;
};

void interleave (const float* const* planes, int channels, int frames, float* interleaved) noexcept;
void deinterleave (const float* interleaved, int channels, int frames, float* const* planes) noexcept;
} // namespace sincere
