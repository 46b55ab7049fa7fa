#pragma once

#include "Engine/Timing.h"

#include <ctime>
#include <span>

namespace sincere::benchmark
{
/// Seconds on a POSIX clock, such as the thread's or the process's CPU time.
inline double secondsOn (clockid_t clock)
{
    timespec time {};
    clock_gettime (clock, &time);
    return static_cast<double> (time.tv_sec) + 1e-9 * static_cast<double> (time.tv_nsec);
}

// Each peer convolves two channels of `input` with `taps`, and gives its CPU time in nanoseconds per sample.

/// The best of every partitioning that it allows at this block size, up to `largestFirstPartition`.
/// A first partition longer than the block adds latency. Its worker threads' time counts.
double zitaNanoseconds (std::span<const float> input, std::span<const float> taps, int blockSamples,
                        int largestFirstPartition);

/// Plain overlap-save with measured FFTW plans, at the best of several transform sizes.
double overlapSaveNanoseconds (std::span<const float> input, std::span<const float> taps);

/// Our filter by itself, as the peers are: outside the plug-in, and with no other stage around it.
double bandFilterNanoseconds (std::span<const float> input, std::span<const float> taps, const Timing&);
} // namespace sincere::benchmark
