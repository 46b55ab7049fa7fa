#include "Engine/Band/BandFilter.h"

#include "Engine/Dsp/Vectorised.h"

#include <array>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// A transform this short does not fill a vector, and two take no longer than one.
constexpr int longestPairedHop = 32;

/// The sum over partitions of frame times kernel, in interleaved complex values, `width` floats at a time so that the
/// sums stay in registers. Frames run backwards from `newest` and wrap around.
template <int width>
constexpr Vectorised sumPartitionProducts = [] (const float* __restrict frames, const float* __restrict kernel,
                                                float* __restrict sum, int floatsEach, int floatsInSlot, int partitions,
                                                int slots, int newest) noexcept {
    for (int start = 0; start < floatsEach; start += width)
    {
        std::array<float, width> alike {}, crossed {};
        for (int partition = 0, slot = newest; partition < partitions;
             ++partition, slot = (slot > 0 ? slot : slots) - 1)
        {
            const auto* x = frames + slot * floatsInSlot + start;
            const auto* h = kernel + partition * floatsEach + start;
#pragma omp simd
            for (int i = 0; i < width; ++i)
                alike[i] += x[i] * h[i];
            for (int i = 0; i < width; i += 2)
            {
                crossed[i] += x[i] * h[i + 1];
                crossed[i + 1] += x[i + 1] * h[i];
            }
        }
        for (int i = 0; i < width; i += 2)
        {
            sum[start + i] = alike[i] - alike[i + 1];
            sum[start + i + 1] = crossed[i] + crossed[i + 1];
        }
    }
};
} // namespace

BandFilter::BandFilter (const Timing& streamTiming, int laneCount, Weights chosenWeights)
    : timing (streamTiming), weights (chosenWeights), hop (timing.bandHopSamples),
      batch (hop <= longestPairedHop ? 2 : 1), partitionCount ((BandTaps::longestEnd (timing) + hop - 1) / hop),
      fft (2 * hop, batch), lanes (laneCount, { Ring<float> ((partitionCount + 1) * hop), Buffer<float> (hop) }),
      batchFrames ((laneCount + batch - 1) / batch, Spectra (partitionCount * batch * hop)),
      current { .partitions = Spectra (partitionCount * hop) }, previous (current), fade (timing.fadeSamples),
      taps (partitionCount * hop), fadingResult (hop), silence (hop), sum (batch * hop)
{
}

void BandFilter::reset() noexcept
{
    for (auto& lane : lanes)
    {
        lane.input.clear();
        std::fill (lane.result.begin(), lane.result.end(), 0.0f);
    }
    fade.finish();
    position = 0;
    hasKernel = framesAreCurrent = false;
}

bool BandFilter::isReadyAfter (const BandTaps& latest) const noexcept
{
    return ((position + timing.tickSamples) & (hop - 1)) == 0 && ! fade.isRunning()
           && (! hasKernel || current.revision == latest.revision);
}

void BandFilter::process (std::span<float* const> ticks, const BandTaps& latest) noexcept
{
    const auto tick = static_cast<std::size_t> (timing.tickSamples);
    for (std::size_t lane = 0; lane < ticks.size(); ++lane)
        lanes[lane].input.write (position, { ticks[lane], tick });

    position += timing.tickSamples;
    const auto intoHop = position & (hop - 1);
    if (intoHop == 0)
        processHop (std::span (lanes).first (ticks.size()), latest);

    for (std::size_t lane = 0; lane < ticks.size(); ++lane)
        std::copy_n (lanes[lane].result.data() + intoHop, tick, ticks[lane]);
}

void BandFilter::processHop (std::span<Lane> activeLanes, const BandTaps& latest) noexcept
{
    if (! hasKernel || (latest.revision != current.revision && ! fade.isRunning()))
    {
        std::swap (current, previous);
        load (current, latest);
        if (std::exchange (hasKernel, true))
            fade.start();
    }

    const auto needsFrames = ! current.isDelay() || fade.isRunning();
    const auto staleFrames = ! needsFrames ? 0 : framesAreCurrent ? 1 : partitionCount;
    framesAreCurrent = needsFrames;
    newestSlot = frameSlot (partitionCount - 1);

    for (auto frames = batchFrames.begin(); ! activeLanes.empty(); ++frames)
    {
        const auto count = std::min (batch, static_cast<int> (activeLanes.size()));
        for (int hopsAgo = 0; hopsAgo < staleFrames; ++hopsAgo)
            transformFrames (activeLanes.first (count), *frames, hopsAgo);

        convolve (count, *frames, current);
        for (int index = 0; index < count; ++index)
            readResult (index, activeLanes[index], current, activeLanes[index].result);

        if (fade.isRunning())
            fadeFromPrevious (activeLanes.first (count), *frames);
        activeLanes = activeLanes.subspan (count);
    }
    fade.advance (hop);
}

void BandFilter::fadeFromPrevious (std::span<Lane> batchLanes, const Spectra& frames) noexcept
{
    convolve (static_cast<int> (batchLanes.size()), frames, previous);
    for (int index = 0; auto& lane : batchLanes)
    {
        readResult (index++, lane, previous, fadingResult);
        for (int n = 0; n < hop; ++n)
            lane.result[n] += (1.0f - fade.weightAt (n)) * (fadingResult[n] - lane.result[n]);
    }
}

void BandFilter::load (Kernel& kernel, const BandTaps& latest) noexcept
{
    kernel.revision = latest.revision;
    kernel.firstPartition = latest.start / hop;
    kernel.endPartition = (latest.start + static_cast<int> (latest.values.size()) + hop - 1) / hop;
    if (kernel.isDelay())
        return;

    std::fill (taps.begin(), taps.end(), 0.0f);
    std::copy (latest.values.begin(), latest.values.end(), taps.begin() + latest.start);
    auto scale = 1.0f / static_cast<float> (fft.size());
    if (weights == Weights::spread)
    {
        std::transform (taps.begin(), taps.end(), taps.begin(), [] (float tap) { return tap * tap; });
        scale /= std::max (std::reduce (taps.begin(), taps.end()), 1e-20f);
    }

    for (auto& tap : taps)
        tap *= scale;
    for (int start = kernel.firstPartition * hop; start < kernel.endPartition * hop; start += hop)
    {
        fft.setFrame (0, taps.data() + start, silence.data());
        fft.forward (sum.data());
        std::copy_n (sum.data(), hop, kernel.partitions.data() + start);
    }
}

int BandFilter::frameSlot (int hopsAgo) const noexcept
{
    return newestSlot - hopsAgo + (hopsAgo > newestSlot ? partitionCount : 0);
}

void BandFilter::transformFrames (std::span<const Lane> batchLanes, Spectra& frames, int hopsAgo) noexcept
{
    // Whole hops never straddle the ring's end.
    const auto middle = position - (hopsAgo + 1) * hop;
    for (int index = 0; const auto& lane : batchLanes)
        fft.setFrame (index++, &lane.input[middle - hop], &lane.input[middle]);
    fft.forward (frames.data() + frameSlot (hopsAgo) * batch * hop);
}

void BandFilter::convolve (int laneCount, const Spectra& frames, const Kernel& kernel) noexcept
{
    if (kernel.isDelay())
        return;

    const auto sumWith = [&] (const auto& sumProducts)
    {
        for (int start = 0; start < laneCount * hop; start += hop)
            sumProducts (reinterpret_cast<const float*> (frames.data() + start),
                         reinterpret_cast<const float*> (kernel.partitions.data() + kernel.firstPartition * hop),
                         reinterpret_cast<float*> (sum.data() + start), 2 * hop, 2 * batch * hop,
                         kernel.endPartition - kernel.firstPartition, partitionCount,
                         frameSlot (kernel.firstPartition));
    };
    hop >= 32 ? sumWith (sumPartitionProducts<64>) : sumWith (sumPartitionProducts<8>);
    fft.inverse (sum.data());
}

void BandFilter::readResult (int indexInBatch, const Lane& lane, const Kernel& kernel,
                             Buffer<float>& result) const noexcept
{
    if (kernel.isDelay())
        lane.input.read (position - hop - timing.bandHalfTaps, result);
    else
        fft.readSecondHalf (indexInBatch, result.data());
}
} // namespace sincere
