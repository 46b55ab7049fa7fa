#pragma once

#include "Engine/Dsp/PackedFft.h"
#include "Engine/Dsp/Ring.h"

namespace sincere
{
/// Frames of `size` samples, one every `hop`. Only the newest `synthesis` samples of each reach the output,
/// so a frame can resolve frequency more finely than its latency alone would allow.
struct FrameShape
{
    int size = 0, synthesis = 0, hop = 0;

    int bins() const noexcept { return size / 2 + 1; }
};

/// The short-time Fourier transform. It goes between a stream and the spectra of its frames. Unchanged spectra add up
/// to the stream again, and their squares are spectral levels (see FlatLevels).
class Stft
{
public:
    using Spectrum = Buffer<std::complex<float>>;

    explicit Stft (FrameShape);

    /// The frame that ends just before `end`.
    void analyse (const Ring<float>& stream, std::int64_t end, Spectrum&) noexcept;

    /// Adds the frame to those before it, which completes the oldest hop of its synthesis.
    void synthesise (const Spectrum&, std::int64_t end, Ring<float>& stream) noexcept;

    // The same for the frame at the start of an array. Its synthesis is added to all that is there.
    void analyse (std::span<const float> samples, Spectrum&) noexcept;
    void synthesise (const Spectrum&, std::span<float> sum) noexcept;

    /// Raises the levels near a strong hum or rumble to what leaks from it under the analysis taper.
    void addLeakage (std::span<float> levels, Spectrum& scratch) noexcept;

private:
    FrameShape shape;
    PackedFft fft;
    Buffer<float> analysisTaper, synthesisTaper, taperCorrelation, frame;
};
} // namespace sincere
