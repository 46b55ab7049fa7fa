#pragma once

#include "Engine/Dsp/PackedFft.h"
#include "Engine/Dsp/Ring.h"
#include "Engine/Hum/FrameSeries.h"
#include "Engine/Hum/Silence.h"

namespace sincere
{
/// The last few seconds of a channel as complex spectra, so that hum can be measured in them at a frequency that is
/// found only later. Frame n is a Hann taper over the two hops around sample n * hopSamples, with its phase taken
/// there.
///
/// The frames held are called the view, and are indexed from 0 for the oldest to viewFrames - 1 for the newest.
class HumSpectrogram
{
public:
    HumSpectrogram (const Timing&, int lookAheadSamples);
    void reset() noexcept;

    /// True if the tick completes a frame, which `analyse` must then take before the next tick.
    bool push (std::span<const float> tick) noexcept;
    void analyse() noexcept;

    /// The number of the frame that is first in the view. It is negative at the start.
    std::int64_t oldestFrame() const noexcept { return newestFrame + 1 - viewFrames; }

    /// False for a frame that touches silence or lies before the start. Its values are finite, and mean nothing.
    bool isUsable (int index) const noexcept { return usable[oldestFrame() + index] != 0; }

    /// One bin's values from this index on.
    void read (int bin, int firstIndex, std::span<std::complex<float>>) const noexcept;

    /// The power in its loudest bin.
    float peakPower (int index) const noexcept { return peakPowers[oldestFrame() + index]; }

    /// In the newest frames, the complex amplitude of a tone at `harmonic` times each one's frequency plus `offsetHz`.
    /// It is zero above `topHz`.
    void measure (std::span<const float> frequenciesHz, int harmonic, float offsetHz, FrameSeries) const noexcept;

    const int hopSamples;
    const double hopSeconds;
    const int viewFrames;
    const float topHz, binsPerHz;

private:
    int slotOf (int index) const noexcept { return (oldestSlot + index) % viewFrames; }

    PackedFft fft;
    int bins;
    Buffer<float> taper, frame;
    Buffer<std::complex<float>> transform;

    /// A row of frames for each bin. Each is a ring.
    Buffer<std::complex<float>> spectra;
    Ring<float> input, peakPowers;
    Ring<char> usable;
    SilenceDetector silence;

    /// Of the correction for what interpolating between two bins loses, as a polynomial in u (1 - u).
    float linearLoss = 0.0f, squareLoss = 0.0f;

    std::int64_t position = 0, silenceEnd = 0, newestFrame = -1;
    int oldestSlot = 0;
};
} // namespace sincere
