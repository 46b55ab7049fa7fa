#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/Fade.h"
#include "Engine/Timing.h"

#include <complex>
#include <cstdint>
#include <span>

namespace sincere
{
/// exp (i (2 pi f t + phase)), with t taken from the timeline. Retuning therefore jumps in phase, and is crossfaded.
class Carrier
{
public:
    struct Tuning
    {
        double frequencyHz = 0.0, phaseCycles = 0.0;
        bool operator== (const Tuning&) const = default;
    };

    explicit Carrier (const Timing&);

    /// The next tuning applies at once.
    void reset() noexcept;

    std::span<const std::complex<float>> nextTick (Tuning, std::int64_t timelinePosition) noexcept;

private:
    struct Wave
    {
        Tuning tuning;
        /// The turn from a tick's first sample to each of the others.
        Buffer<std::complex<double>> turns;
    };

    void render (const Wave&, std::int64_t timelinePosition, std::span<std::complex<float>>) const noexcept;

    double sampleRateHz;
    Wave current, previous;
    Fade fade;
    Buffer<std::complex<float>> phasors, fadingPhasors;
    bool isTuned = false;
};
} // namespace sincere
