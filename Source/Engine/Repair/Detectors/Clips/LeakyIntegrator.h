#pragma once

#include "Engine/Dsp/SampleRate.h"

#include <array>
#include <span>

namespace sincere
{
/// The running integral of a stream, in seconds.
class LeakyIntegrator
{
public:
    LeakyIntegrator (SampleRate, double leakHz) noexcept;
    void reset() noexcept { integral = 0.0; }

    void process (std::span<const float> samples, std::span<float> integrals) noexcept;

    /// The integral at the newest sample, and the step back from that at any sample to the one before.
    double latest() const noexcept { return integral; }
    double before (double later, float sample) const noexcept { return (later - secondsPerSample * sample) * growth; }

private:
    static constexpr int groupSamples = 16;

    double secondsPerSample, decay, growth, groupDecay, integral = 0.0;

    /// Over a group: what is left of the integral before it, and the impulse response after as many zeros.
    std::array<float, groupSamples> decays {};
    std::array<float, std::size_t { 2 } * groupSamples> response {};
};
} // namespace sincere
