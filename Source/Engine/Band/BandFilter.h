#pragma once

#include "Engine/Band/BandDesigner.h"
#include "Engine/Dsp/Fade.h"
#include "Engine/Dsp/FoldedFft.h"
#include "Engine/Dsp/Ring.h"

namespace sincere
{
/// Applies the band's taps by uniformly partitioned overlap-save, with a latency of Timing::bandSamples().
/// A full band is a plain delay. When they change, the outputs of the old and new ones are crossfaded.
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

    /// Forgets the past. The next taps apply at once, without a fade.
    void reset() noexcept;

    /// Whether it has these taps in full effect, or none yet, and would take others in the next tick.
    bool isReadyAfter (const BandTaps&) const noexcept;

    /// One tick of each lane, in place. Pass the same number of lanes from one reset to the next.
    void process (std::span<float* const> ticks, const BandTaps&) noexcept;

private:
    using Spectra = Buffer<std::complex<float>>;

    struct Kernel
    {
        bool isDelay() const noexcept { return firstPartition == endPartition; }

        int revision = 0;

        /// Those that are not all zeros.
        int firstPartition = 0, endPartition = 0;
        Spectra partitions;
    };

    struct Lane
    {
        Ring<float> input;
        /// The hop that is being put out.
        Buffer<float> result;
    };

    void processHop (std::span<Lane>, const BandTaps&) noexcept;
    void fadeFromPrevious (std::span<Lane>, const Spectra& frames) noexcept;
    void load (Kernel&, const BandTaps&) noexcept;
    void transformFrames (std::span<const Lane>, Spectra& frames, int hopsAgo) noexcept;

    /// Call before readResult(), for a batch of this many lanes.
    void convolve (int laneCount, const Spectra& frames, const Kernel&) noexcept;
    void readResult (int indexInBatch, const Lane&, const Kernel&, Buffer<float>& result) const noexcept;
    int frameSlot (int hopsAgo) const noexcept;

    Timing timing;
    Weights weights;
    int hop, batch, partitionCount;
    FoldedFft fft;

    std::vector<Lane> lanes;

    /// For each batch of lanes: the spectra of its latest frames, one for each partition, as a ring.
    std::vector<Spectra> batchFrames;
    Kernel current, previous;
    Fade fade;
    Buffer<float> taps, fadingResult, silence;
    Spectra sum;

    std::int64_t position = 0;
    int newestSlot = 0;
    bool hasKernel = false, framesAreCurrent = false;
};
} // namespace sincere
