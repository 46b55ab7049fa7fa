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
    /// It transforms `batch` frames at once, whose spectra follow one another and are aligned as a Buffer is.
    FoldedFft (int size, int batch);

    int size() const noexcept { return 2 * bins(); }
    int bins() const noexcept { return static_cast<int> (cosines.size()); }

    /// Set each frame, then transform. A frame's two halves need not be next to each other.
    void setFrame (int index, const float* firstHalf, const float* secondHalf) noexcept;
    void forward (std::complex<float>* spectra) noexcept { fft.forward (folded.data(), spectra); }

    /// Transform, then read each frame. Overlap-save needs only its second half.
    void inverse (const std::complex<float>* spectra) noexcept { fft.inverse (spectra, folded.data()); }
    void readSecondHalf (int index, float* secondHalf) const noexcept;

private:
    ComplexFft fft;
    Buffer<float> cosines, sines;
    Buffer<std::complex<float>> folded;
};
} // namespace sincere
