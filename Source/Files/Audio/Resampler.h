#pragma once

#include <memory>

struct soxr;

namespace sincere
{
/// libsoxr with linear phase. Its output lines up with its input, but trails it: feed zeros to get the rest.
class Resampler
{
public:
    Resampler (double inputRateHz, double outputRateHz, int channels);

    struct Frames
    {
        int used = 0, made = 0;
    };

    /// A pointer for each channel.
    Frames convert (const float* const* input, int inputFrames, float* const* output, int outputCapacity);

private:
    std::unique_ptr<soxr, void (*) (soxr*)> state;
};
} // namespace sincere
