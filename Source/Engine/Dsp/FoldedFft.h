#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/ComplexFft.h"

namespace sincere
{
/// The spectrum of N real samples at N / 2 frequencies that lie between the usual bins: (2 k + 1/2) / N cycles a
/// sample, of which those above one half mirror the ones in between. Folding the frame as
/// (x[n] - i x[n + N/2]) exp (-i pi n / N) leaves one complex transform of half the size, which is about twice as
/// fast as a real one. Products of such spectra convolve, with the wrapped part negated.
/// Unscaled: forward then inverse multiplies by N.
class FoldedFft
{
public:
    explicit FoldedFft (int size);

    int size() const noexcept { return 2 * bins(); }
    int bins() const noexcept { return static_cast<int> (folded.size()); }

    /// The frame's two halves need not be next to each other. `spectrum` must be aligned as a Buffer is.
    void forward (const float* firstHalf, const float* secondHalf, std::complex<float>* spectrum) noexcept;

    /// `firstHalf` may be null.
    void inverse (const std::complex<float>* spectrum, float* firstHalf, float* secondHalf) noexcept;

private:
    ComplexFft fft;
    Buffer<float> cosines, sines;
    Buffer<std::complex<float>> folded;
};
} // namespace sincere
