#pragma once

#include <array>

namespace sincere
{
using StereoFrame = std::array<float, 2>;

/// Processed stereo audio for the device. Only the source that has been started may use the processor.
class Source
{
public:
    virtual ~Source() = default;

    /// Neither is called while render() runs.
    virtual void start (double deviceRateHz, int deviceBlockSamples) = 0;
    virtual void stop() = 0;

    /// Audio thread. `stereo` comes holding the device's input and leaves holding the result.
    virtual void render (float* const* stereo, int samples) noexcept = 0;
};
} // namespace sincere
