#include "Engine/Prior/Periodogram.h"

#include "Engine/Dsp/VectorOps.h"

#include <algorithm>

namespace sincere
{
Periodogram::Periodogram (int transformSize) : fft (transformSize), frame (transformSize), spectrum (fft.bins()) {}

std::span<const std::complex<float>> Periodogram::transform (std::span<const float> samples,
                                                             std::span<const float> taper) noexcept
{
    multiplyEach (samples, taper, std::span (frame).first (taper.size()));
    std::fill (frame.begin() + std::ssize (taper), frame.end(), 0.0f);
    fft.forward (frame.data(), spectrum.data());
    return spectrum;
}

void Periodogram::measure (std::span<const float> samples, std::span<const float> taper,
                           std::span<float> levels) noexcept
{
    setPower (transform (samples, taper), 1.0f / energyOf (taper), levels);
}
} // namespace sincere
