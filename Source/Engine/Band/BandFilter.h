#pragma once

#include "Engine/Band/BandKernel.h"
#include "Engine/Dsp/Fade.h"
#include "Engine/Dsp/FoldedFft.h"
#include "Engine/Dsp/Ring.h"

namespace sincere
{
/// Applies the band's kernel by uniformly partitioned overlap-save, with a latency of Timing::bandSamples().
/// A full band is a plain delay. When the band moves, the outputs of the old and new kernels are crossfaded.
class BandFilter
{
public:
    enum class Weights
    {
        kernel,
        /// The kernel squared and scaled to sum to one: how it spreads the variance of independent errors.
        spread
    };

    BandFilter (const Timing&, int laneCount, Weights = Weights::kernel);

    /// Forgets the past. The next band applies at once, without a fade.
    void reset() noexcept;

    /// One tick of each lane, in place. Pass the same number of lanes from one reset to the next.
    void process (std::span<float* const> ticks, Band) noexcept;

private:
    using Spectra = Buffer<std::complex<float>>;

    struct Kernel
    {
        Band band;
        bool isDelay = true;
        Spectra partitions;
    };

    struct Lane
    {
        Ring<float> input;
        /// The spectra of the latest frames, one for each partition, as a ring.
        Spectra frames;
        /// The hop that is being put out.
        Buffer<float> result;
    };

    void processHop (std::span<Lane>, Band) noexcept;
    void design (Kernel&, Band) noexcept;
    void transformFrame (Lane&, int hopsAgo) noexcept;
    void convolve (const Lane&, const Kernel&, Buffer<float>& result) noexcept;
    int frameSlot (int hopsAgo) const noexcept;

    Timing timing;
    Weights weights;
    BandKernel designer;
    FoldedFft fft;
    int hop, partitionCount;

    std::vector<Lane> lanes;
    Kernel current, previous;
    Fade fade;
    Buffer<float> taps, fadingResult, silence;
    Spectra sum;

    std::int64_t position = 0;
    int newestSlot = 0;
    bool hasBand = false, framesAreCurrent = false;
};
} // namespace sincere
