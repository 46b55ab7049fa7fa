#pragma once

#include "Engine/Band/BandPlan.h"
#include "Engine/Dsp/PackedFft.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// The flat prior's posterior mean with the sinc's far tails, which a recursion forgets. They matter when the levels
/// inside and outside the band are alike, and just then a plain iteration converges quickly (that of Papoulis and
/// Gerchberg): each missing sample moves towards what the band filter of all the others says of it.
/// One level cannot describe a stretch with far louder parts, so it serves only while the sound is steady.
/// Only the constructor allocates.
class SteadyFlatMean
{
public:
    explicit SteadyFlatMean (const Timing&);
    void stop() noexcept { errorLeft = 1.0f; }

    /// Once a tick. The prior is a process that is flat in the band plus a white part, with these variances.
    void advance (const Track&, Band, double processVariance, double whiteVariance) noexcept;

    bool hasConverged() const noexcept { return errorLeft < 0.02f; }

    /// Of the process, at a position in the tick that is about to be released.
    double meanAt (std::int64_t position) const noexcept { return gain * inBand[position]; }

private:
    /// Returns the greatest power of a tick.
    float load (const Track&, SampleRange) noexcept;
    void iterate (Band) noexcept;

    Timing timing;
    PackedFft fft;
    Buffer<std::complex<float>> spectrum;

    /// Each is transformed as it lies in memory. Free samples part the newest from the oldest.
    Ring<float> completed, isFree, inBand;

    float gain = 0.0f, peakPower = 0.0f;

    /// A bound on how much of the first guess's error remains.
    float errorLeft = 1.0f;
};
} // namespace sincere
