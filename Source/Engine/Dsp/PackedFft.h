#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/ComplexFft.h"

namespace sincere
{
/// The transform of a RealFft, through a complex one of half the size with even and odd samples as its two parts.
/// That is faster than FFTW's estimated real plans, at the price of scratch memory for each user.
class PackedFft
{
public:
    /// The size is a multiple of 4.
    explicit PackedFft (int size);

    int size() const noexcept { return 2 * half; }
    int bins() const noexcept { return half + 1; }

    /// All arrays must be aligned as a Buffer is. Forward then inverse multiplies by the size.
    void forward (const float* samples, std::complex<float>* spectrum) noexcept;
    void inverse (const std::complex<float>* spectrum, float* samples) noexcept;

private:
    int half;
    ComplexFft fft;

    /// The real parts, then the imaginary ones.
    Buffer<float> twiddles;
    Buffer<std::complex<float>> packed, mirrors;
};
} // namespace sincere
