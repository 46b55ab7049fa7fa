#pragma once

#include <array>

namespace sincere
{
using StereoFrame = std::array<float, 2>;

/// Processed stereo audio for the device.
class Source
{
public:
    virtual ~Source() = default;

    struct Device
    {
        double rateHz = 0.0;
        int blockSamples = 0;

        /// From render() to the ear.
        int latencySamples = 0;
    };

    /// Neither is called while render() runs.
    virtual void start (const Device&) = 0;
    virtual void stop() = 0;

    /// Audio thread. `stereo` comes holding the device's input and leaves holding the result.
    virtual void render (float* const* stereo, int samples) noexcept = 0;
};
} // namespace sincere
