#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"

#include <span>

namespace sincere
{
// The last argument of each says how many values there are, and must not overlap the others.

/// power = scale * |spectrum|^2
void setPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> power) noexcept;

/// sum += scale * |spectrum|^2
void addPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> sum) noexcept;

/// sum += weight * values: a weighted average over frames, one frame at a time.
void addScaled (std::span<const float> values, float weight, std::span<float> sum) noexcept;

/// mean += share * (values - mean): a running average over frames.
void blendInto (std::span<const float> values, float share, std::span<float> mean) noexcept;

/// product = first * second
void multiplyEach (std::span<const float> first, std::span<const float> second, std::span<float> product) noexcept;

/// sum += first * second
void addProduct (std::span<const float> first, std::span<const float> second, std::span<float> sum) noexcept;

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
