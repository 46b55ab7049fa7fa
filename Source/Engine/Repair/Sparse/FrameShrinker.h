#pragma once

#include "Engine/Band/BandPlan.h"
#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/PackedFft.h"

#include <cstdint>

namespace sincere
{
/// The posterior mean of a signal seen in white noise, under a generalised sinc prior that is learnt from the same
/// frames: Hann tapers at quarter hops, whose power is averaged over neighbouring frames and bins.
/// Frames may be visited again and again. Only the constructor allocates.
class FrameShrinker
{
public:
    static constexpr int hopsInFrame = 4;

    /// A tone at a band's edge spreads beyond it, so less than this many bins there are taken too.
    static constexpr int spreadBins = 6;

    /// Where the prior is not zero.
    struct Support
    {
        Band band, except {};
    };

    FrameShrinker (int frameSamples, int framesInFlight, double sampleRateHz);
    void reset() noexcept;

    int frameSamples() const noexcept { return fft.size(); }
    double binHz() const noexcept { return hzPerBin; }

    /// Adds `weight` times this frame's part of the posterior mean to `sum`. Both start at the frame's first sample.
    /// Returns the mean gain over all frequencies, which is the posterior variance relative to the noise's.
    float shrink (std::int64_t frameIndex, const float* noisy, float noiseVariance, Support, float weight,
                  float* sum) noexcept;

private:
    float* powerOf (std::int64_t frameIndex) noexcept;
    std::size_t slotOf (std::int64_t frameIndex) const noexcept;

    PackedFft fft;
    double hzPerBin;
    Buffer<float> taper, frame, powers, meanPower;
    Buffer<std::complex<float>> spectrum;

    /// Which frame's power each slot holds.
    std::vector<std::int64_t> frameIndices;
};
} // namespace sincere
