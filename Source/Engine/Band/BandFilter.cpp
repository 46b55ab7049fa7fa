#include "Engine/Band/BandFilter.h"

#include "Engine/Dsp/Vectorised.h"

#include <array>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// The sum over partitions of frame times kernel, in interleaved complex values, `width` floats at a time so that the
/// sums stay in registers. Frames run backwards from `newest` and wrap around.
template <int width>
constexpr Vectorised sumPartitionProducts = [] (const float* __restrict frames, const float* __restrict kernel,
                                                float* __restrict sum, int floatsEach, int partitions, int slots,
                                                int newest) noexcept {
    for (int start = 0; start < floatsEach; start += width)
    {
        std::array<float, width> alike {}, crossed {};
        for (int partition = 0, slot = newest; partition < partitions;
             ++partition, slot = (slot > 0 ? slot : slots) - 1)
        {
            const auto* x = frames + slot * floatsEach + start;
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
    : timing (streamTiming), weights (chosenWeights), fft (2 * timing.bandHopSamples), hop (timing.bandHopSamples),
      partitionCount ((BandTaps::longestEnd (timing) + hop - 1) / hop),
      lanes (laneCount,
             { Ring<float> ((partitionCount + 1) * hop), Spectra (partitionCount * hop), Buffer<float> (hop) }),
      current { .partitions = Spectra (partitionCount * hop) }, previous (current), fade (timing.fadeSamples),
      taps (partitionCount * hop), fadingResult (hop), silence (hop), sum (hop)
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

    for (auto& lane : activeLanes)
    {
        for (int hopsAgo = 0; hopsAgo < staleFrames; ++hopsAgo)
            transformFrame (lane, hopsAgo);

        convolve (lane, current, lane.result);
        if (fade.isRunning())
        {
            convolve (lane, previous, fadingResult);
            for (int n = 0; n < hop; ++n)
                lane.result[n] += (1.0f - fade.weightAt (n)) * (fadingResult[n] - lane.result[n]);
        }
    }
    fade.advance (hop);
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
        fft.forward (taps.data() + start, silence.data(), kernel.partitions.data() + start);
}

int BandFilter::frameSlot (int hopsAgo) const noexcept
{
    return newestSlot - hopsAgo + (hopsAgo > newestSlot ? partitionCount : 0);
}

void BandFilter::transformFrame (Lane& lane, int hopsAgo) noexcept
{
    // Whole hops never straddle the ring's end.
    const auto middle = position - (hopsAgo + 1) * hop;
    fft.forward (&lane.input[middle - hop], &lane.input[middle], lane.frames.data() + frameSlot (hopsAgo) * hop);
}

void BandFilter::convolve (const Lane& lane, const Kernel& kernel, Buffer<float>& result) noexcept
{
    if (kernel.isDelay())
    {
        lane.input.read (position - hop - timing.bandHalfTaps, result);
        return;
    }

    const auto sumWith = [&] (const auto& sumProducts)
    {
        sumProducts (reinterpret_cast<const float*> (lane.frames.data()),
                     reinterpret_cast<const float*> (kernel.partitions.data() + kernel.firstPartition * hop),
                     reinterpret_cast<float*> (sum.data()), 2 * hop, kernel.endPartition - kernel.firstPartition,
                     partitionCount, frameSlot (kernel.firstPartition));
    };
    hop >= 32 ? sumWith (sumPartitionProducts<64>) : sumWith (sumPartitionProducts<8>);
    fft.inverse (sum.data(), nullptr, result.data());
}
} // namespace sincere
