#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Hum/Silence.h"
#include "Engine/Output/Reduction.h"

#include <array>

namespace sincere
{
/// Measures the Reduction of one channel.
class ReductionMeter
{
public:
    explicit ReductionMeter (const Timing&);
    void reset() noexcept;

    void addHum (std::span<const float> removed, double frequencyHz) noexcept;

    /// With the tick that enters the denoiser, and then with the one that leaves it.
    void beforeDenoiser (std::span<const float>) noexcept;
    void afterDenoiser (std::span<const float>) noexcept;

    /// Since the last call.
    Reduction take() noexcept;

private:
    struct Blocks
    {
        double count = 0.0, energyBefore = 0.0, energyAfter = 0.0;
    };

    int delaySamples, blockTicks;
    Ring<float> inputs;
    Buffer<float> aligned;
    SilenceDetector silence;

    Reduction sums;
    /// By their level before the denoiser, in whole dB below full scale.
    std::array<Blocks, 120> byLevel {};
    Blocks block;
    int ticksInBlock = 0;
    std::int64_t position = 0;
};
} // namespace sincere
