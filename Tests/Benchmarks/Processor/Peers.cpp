#include "Benchmarks/Processor/Peers.h"

#include "Engine/Band/BandFilter.h"
#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/Ticks.h"

#include <algorithm>
#include <bit>
#include <fftw3.h>
#include <limits>
#include <sched.h>
#include <thread>
#include <zita-convolver.h>

namespace sincere::benchmark
{
namespace
{
constexpr int peerChannels = 2;
constexpr double neverFinished = std::numeric_limits<double>::infinity();

template <typename Step>
double nanosecondsPerSample (std::span<const float> input, int stepSamples, Step step)
{
    const auto steps = input.size() / stepSamples;
    const auto start = secondsOn (CLOCK_PROCESS_CPUTIME_ID);
    for (std::size_t index = 0; index < steps; ++index)
        step (input.subspan (index * stepSamples, stepSamples));
    return 1e9 * (secondsOn (CLOCK_PROCESS_CPUTIME_ID) - start)
           / static_cast<double> (steps * stepSamples * peerChannels);
}

double zitaWith (std::span<const float> input, std::vector<float> taps, int blockSamples, int smallest, int largest)
{
    Convproc convolver;
    convolver.set_options (Convproc::OPT_FFTW_MEASURE | Convproc::OPT_VECTOR_MODE);
    if (convolver.configure (peerChannels, peerChannels, taps.size(), blockSamples, smallest, largest, 0.0f) != 0)
        return neverFinished;
    for (int channel = 0; channel < peerChannels; ++channel)
        convolver.impdata_create (channel, channel, 1, taps.data(), 0, static_cast<int> (taps.size()));
    convolver.start_process (0, SCHED_OTHER);

    // Until its workers have started it does their work too, and races with them.
    std::this_thread::sleep_for (std::chrono::milliseconds (100));

    std::vector<float> output (blockSamples);
    return nanosecondsPerSample (input, blockSamples,
                                 [&] (std::span<const float> block)
                                 {
                                     for (int channel = 0; channel < peerChannels; ++channel)
                                         std::copy (block.begin(), block.end(), convolver.inpdata (channel));
                                     convolver.process (true);
                                     for (int channel = 0; channel < peerChannels; ++channel)
                                         std::copy_n (convolver.outdata (channel), blockSamples, output.begin());
                                 });
}

double overlapSaveWith (std::span<const float> input, std::span<const float> taps, int size)
{
    const auto overlap = static_cast<int> (taps.size()) - 1, hop = size - overlap;
    std::vector<Buffer<float>> frames (peerChannels, Buffer<float> (size));
    Buffer<float> result (size), output (hop);
    Buffer<std::complex<float>> spectrum (size / 2 + 1);
    auto* bins = reinterpret_cast<fftwf_complex*> (spectrum.data());
    auto* forward = fftwf_plan_dft_r2c_1d (size, frames[0].data(), bins, FFTW_MEASURE);
    auto* inverse = fftwf_plan_dft_c2r_1d (size, bins, result.data(), FFTW_MEASURE);

    std::transform (taps.begin(), taps.end(), frames[1].begin(),
                    [size] (float tap) { return tap / static_cast<float> (size); });
    fftwf_execute_dft_r2c (forward, frames[1].data(), bins);
    const auto kernel = spectrum;

    const auto filterHop = [&] (std::span<const float> block)
    {
        for (auto& frame : frames)
        {
            std::copy (block.begin(), block.end(), std::copy (frame.begin() + hop, frame.end(), frame.begin()));
            fftwf_execute_dft_r2c (forward, frame.data(), bins);
            std::transform (spectrum.begin(), spectrum.end(), kernel.begin(), spectrum.begin(), multiply<float>);
            fftwf_execute (inverse);
            std::copy (result.begin() + overlap, result.end(), output.begin());
        }
    };
    const auto nanoseconds = nanosecondsPerSample (input, hop, filterHop);
    fftwf_destroy_plan (forward);
    fftwf_destroy_plan (inverse);
    return nanoseconds;
}
} // namespace

double zitaNanoseconds (std::span<const float> input, std::span<const float> taps, int blockSamples,
                        int largestFirstPartition)
{
    auto best = neverFinished;
    for (auto smallest = blockSamples; smallest <= largestFirstPartition; smallest *= 2)
        for (auto largest = smallest; largest <= Convproc::MAXPART; largest *= 2)
            best = std::min (best, zitaWith (input, { taps.begin(), taps.end() }, blockSamples, smallest, largest));
    return best;
}

double overlapSaveNanoseconds (std::span<const float> input, std::span<const float> taps)
{
    auto best = neverFinished;
    for (const auto factor : { 2, 4, 8 })
        best = std::min (best, overlapSaveWith (input, taps, factor * static_cast<int> (std::bit_ceil (taps.size()))));
    return best;
}

double bandFilterNanoseconds (std::span<const float> input, std::span<const float> taps, const Timing& timing)
{
    BandFilter filter (timing, peerChannels);
    const Ticks ticks (peerChannels, timing.tickSamples);
    std::vector<float> output (timing.tickSamples);
    const auto filterTick = [&] (std::span<const float> tick)
    {
        for (int channel = 0; channel < peerChannels; ++channel)
            std::ranges::copy (tick, ticks[channel].begin());
        filter.process (ticks.first (peerChannels), { taps });
        for (int channel = 0; channel < peerChannels; ++channel)
            std::ranges::copy (ticks[channel], output.begin());
    };

    auto best = neverFinished;
    for (int run = 0; run < 3; ++run)
        best = std::min (best, nanosecondsPerSample (input, timing.tickSamples, filterTick));
    return best;
}
} // namespace sincere::benchmark
