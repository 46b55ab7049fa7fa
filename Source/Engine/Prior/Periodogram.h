#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"

#include <span>

namespace sincere
{
/// The spectrum of a tapered frame, padded with zeros to a fixed size. Only the constructor allocates.
class Periodogram
{
public:
    explicit Periodogram (int transformSize);

    int size() const noexcept { return fft.size(); }
    int bins() const noexcept { return fft.bins(); }

    /// Takes as many samples as the taper has, at most size(). The result is valid until the next call.
    std::span<const std::complex<float>> transform (std::span<const float> samples,
                                                    std::span<const float> taper) noexcept;

    /// bins() spectral levels (see FlatLevels): white noise gives its variance in each, on average.
    void measure (std::span<const float> samples, std::span<const float> taper, std::span<float> levels) noexcept;

private:
    RealFft<float> fft;
    Buffer<float> frame;
    Buffer<std::complex<float>> spectrum;
};
} // namespace sincere
