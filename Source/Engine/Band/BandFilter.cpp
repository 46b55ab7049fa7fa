#include "Engine/Band/BandFilter.h"

#include "Engine/Dsp/Vectorised.h"

#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// Spectra are padded to whole cache lines, which keeps each one aligned.
constexpr int binsPerCacheLine = 8;

/// The sum over partitions of frame times kernel. Frames run backwards from `newest` and wrap around.
SINCERE_VECTORISED void sumPartitionProducts (const float* __restrict frames, const float* __restrict kernel,
                                              float* __restrict sum, int floatsEach, int partitions, int newest)
{
    std::fill_n (sum, floatsEach, 0.0f);
    for (int partition = 0; partition < partitions; ++partition)
    {
        const auto* x = frames + (newest - partition + (partition > newest ? partitions : 0)) * floatsEach;
        const auto* h = kernel + partition * floatsEach;
        for (int i = 0; i < floatsEach; i += 2)
        {
            sum[i] += x[i] * h[i] - x[i + 1] * h[i + 1];
            sum[i + 1] += x[i] * h[i + 1] + x[i + 1] * h[i];
        }
    }
}
} // namespace

BandFilter::BandFilter (const Timing& streamTiming, int laneCount, Weights chosenWeights)
    : timing (streamTiming), weights (chosenWeights), designer (timing), fft (2 * timing.bandHopSamples),
      hop (timing.bandHopSamples), partitionCount ((designer.taps() + hop - 1) / hop),
      stride ((hop / binsPerCacheLine + 1) * binsPerCacheLine),
      lanes (laneCount,
             { Ring<float> ((partitionCount + 1) * hop), Spectra (partitionCount * stride), Buffer<float> (2 * hop) }),
      current { .partitions = Spectra (partitionCount * stride) }, previous (current), fade (timing.fadeSamples),
      taps (partitionCount * hop), frame (2 * hop), sum (stride)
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
    hasBand = framesAreCurrent = false;
}

void BandFilter::process (std::span<float* const> ticks, Band band) noexcept
{
    const auto tick = static_cast<std::size_t> (timing.tickSamples);
    for (std::size_t lane = 0; lane < ticks.size(); ++lane)
        lanes[lane].input.write (position, { ticks[lane], tick });

    position += timing.tickSamples;
    const auto intoHop = position & (hop - 1);
    if (intoHop == 0)
        processHop (std::span (lanes).first (ticks.size()), band);

    for (std::size_t lane = 0; lane < ticks.size(); ++lane)
        std::copy_n (lanes[lane].result.data() + hop + intoHop, tick, ticks[lane]);
}

void BandFilter::processHop (std::span<Lane> activeLanes, Band band) noexcept
{
    if (! hasBand || (band != current.band && ! fade.isRunning()))
    {
        std::swap (current, previous);
        design (current, band);
        if (std::exchange (hasBand, true))
            fade.start();
    }

    const auto needsFrames = ! current.isDelay || fade.isRunning();
    const auto staleFrames = ! needsFrames ? 0 : framesAreCurrent ? 1 : partitionCount;
    framesAreCurrent = needsFrames;

    for (auto& lane : activeLanes)
    {
        for (int hopsAgo = 0; hopsAgo < staleFrames; ++hopsAgo)
            transformFrame (lane, hopsAgo);

        convolve (lane, current, lane.result);
        if (fade.isRunning())
        {
            convolve (lane, previous, frame);
            for (int n = 0; n < hop; ++n)
                lane.result[hop + n] += (1.0f - fade.weightAt (n)) * (frame[hop + n] - lane.result[hop + n]);
        }
    }
    fade.advance (hop);
}

void BandFilter::design (Kernel& kernel, Band band) noexcept
{
    kernel.band = band;
    kernel.isDelay = band.isFull (timing.sampleRateHz);
    if (kernel.isDelay)
        return;

    designer.design (band, taps);
    auto scale = 1.0f / static_cast<float> (fft.size());
    if (weights == Weights::spread)
    {
        std::transform (taps.begin(), taps.end(), taps.begin(), [] (float tap) { return tap * tap; });
        scale /= std::max (std::reduce (taps.begin(), taps.end()), 1e-20f);
    }

    std::fill (frame.begin() + hop, frame.end(), 0.0f);
    for (int partition = 0; partition < partitionCount; ++partition)
    {
        const auto first = taps.begin() + partition * hop;
        std::transform (first, first + hop, frame.begin(), [scale] (float tap) { return scale * tap; });
        fft.forward (frame.data(), kernel.partitions.data() + partition * stride);
    }
}

std::size_t BandFilter::frameOffset (int hopsAgo) const noexcept
{
    return static_cast<std::size_t> ((position / hop + partitionCount - hopsAgo) % partitionCount * stride);
}

void BandFilter::transformFrame (Lane& lane, int hopsAgo) noexcept
{
    lane.input.read (position - (hopsAgo + 2) * hop, frame);
    fft.forward (frame.data(), lane.frames.data() + frameOffset (hopsAgo));
}

void BandFilter::convolve (const Lane& lane, const Kernel& kernel, Buffer<float>& result) noexcept
{
    if (kernel.isDelay)
    {
        lane.input.read (position - hop - timing.bandHalfTaps, std::span (result).subspan (hop));
        return;
    }

    sumPartitionProducts (
        reinterpret_cast<const float*> (lane.frames.data()), reinterpret_cast<const float*> (kernel.partitions.data()),
        reinterpret_cast<float*> (sum.data()), 2 * stride, partitionCount, static_cast<int> (frameOffset (0)) / stride);
    fft.inverse (sum.data(), result.data());
}
} // namespace sincere
