#pragma once

#include "Engine/Dsp/PackedFft.h"
#include "Engine/Dsp/Ring.h"
#include "Engine/Timing.h"

namespace sincere
{
/// Frames of `size` samples, one every `hop`. Only the newest `synthesis` samples of each reach the output,
/// so a frame can resolve frequency more finely than its latency alone would allow.
struct FrameShape
{
    int size = 0, synthesis = 0, hop = 0;

    int bins() const noexcept { return size / 2 + 1; }
};

/// A window's passes, from the longest frames to the shortest. Their latencies add up to Timing::denoiseSamples.
std::vector<FrameShape> denoisingShapes (const Timing&);

/// Goes between a stream and the spectra of its frames. Unchanged spectra add up to the stream again, and their
/// squares are spectral levels (see FlatLevels).
class Framing
{
public:
    using Spectrum = Buffer<std::complex<float>>;

    explicit Framing (FrameShape);

    /// The frame that ends just before `end`.
    void analyse (const Ring<float>& stream, std::int64_t end, Spectrum&) noexcept;

    /// Adds the frame to those before it, which completes the oldest hop of its synthesis.
    void synthesise (const Spectrum&, std::int64_t end, Ring<float>& stream) noexcept;

    /// Raises the levels near a strong hum or rumble to what leaks from it under the analysis taper.
    void addLeakage (std::span<float> levels, Spectrum& scratch) noexcept;

private:
    FrameShape shape;
    PackedFft fft;
    Buffer<float> analysisTaper, synthesisTaper, taperCorrelation, frame;
};
} // namespace sincere
