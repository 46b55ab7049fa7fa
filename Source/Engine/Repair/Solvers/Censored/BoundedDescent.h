#pragma once

#include "Engine/Repair/Region.h"

namespace sincere
{
/// An estimate of a stretch of one channel, which follows a gradient with momentum and stays within what is known:
/// undamaged samples are fixed, clipped ones lie beyond their rail, and the rest are free. The spans count from the
/// stretch's start. Only the constructor allocates.
class BoundedDescent
{
public:
    BoundedDescent (SampleRate, int stretchSamples);

    /// The stretch is taken as it stands outside `solved`. It may reach beyond what has arrived.
    void layOut (const Region&, int channel, std::int64_t start, SampleRange solved, bool isAllUnknown) noexcept;

    /// Each part must be loaded after that, in order. Damage that has no answer yet gets a first guess.
    void load (const Region::Channel&, SampleRange part) noexcept;
    void observeArrivals (const Region&, int channel) noexcept;

    /// Sets a known sample free, or binds any sample by what is known of it.
    void release (std::int64_t position) noexcept;
    void observe (const Region::Channel&, SampleRange) noexcept;

    /// Clears the gradient. No more than `topSpeed` is carried over from the last step.
    void step (float momentum, float topSpeed) noexcept;

    SampleRange range() const noexcept { return whole; }
    std::int64_t observedEnd() const noexcept { return arrived; }

    /// What has arrived, less the digital silence that cuts it off at either end.
    SampleRange sound() const noexcept;
    bool isFixed (std::int64_t position) const noexcept
    {
        return lower[position - whole.start] == upper[position - whole.start];
    }

    /// Whole cells that hold all the samples that are not fixed.
    std::span<const SampleRange> unknowns() const noexcept { return cells; }
    std::span<const float> mean() const noexcept { return means; }

    /// Where the gradient is to be taken: this much of a step ahead of the mean, which damps the fastest modes.
    static constexpr float probeReach = 0.16f;
    std::span<const float> probe() const noexcept { return probes; }
    std::span<float> gradient() noexcept { return gradients; }

private:
    void findCuts (const Region&, int channelIndex) noexcept;
    void guess (const Region::Channel&, SampleRange part) noexcept;

    SampleRange whole;
    std::int64_t open = 0, arrived = 0, loadedEnd = 0;
    int longestGuessSamples;

    /// The digital silences that cut a sound off, which say nothing about it.
    std::vector<SampleRange> cuts, cells;
    Buffer<float> lower, upper, means, velocities, gradients, probes;
};
} // namespace sincere
