#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"

#include <span>

namespace sincere
{
/// Finds the minimum-phase filter with the gain and length of a linear-phase one, by folding its cepstrum. That takes
/// too long for one tick, so it goes in steps. Only the constructor allocates.
class MinimumPhase
{
public:
    explicit MinimumPhase (int taps);

    /// Copies the taps, which are symmetric about the middle one. Their response is scaled, then offset.
    void start (std::span<const float> linearTaps, double scale, double offset) noexcept;

    /// True once `taps()` is ready.
    bool step() noexcept;

    std::span<const double> taps() const noexcept { return std::span (samples).first (tapCount); }

private:
    std::span<std::complex<double>> slice (int index) noexcept;
    void foldCepstrum() noexcept;

    int tapCount, stepsDone = 0;
    RealFft<double> fft;
    Buffer<double> samples;
    Buffer<std::complex<double>> spectrum;
};
} // namespace sincere
