#pragma once

#include "Engine/Repair/Clips/ClipVariance.h"
#include "Engine/Repair/Clips/FramePrior.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// Searches a stretch of a track for the most probable audio that keeps every sound sample and puts every clipped
/// one beyond its rail. The prior is learnt from the estimate as it goes: at first, heavy noise is allowed for, so
/// that only the strongest partials count, and finer ones come in as the noise is lowered.
class CensoredStretch
{
public:
    explicit CensoredStretch (const ClipPlan&);

    /// Samples that have not arrived yet, and those with other damage, are left free.
    void start (const Track&, std::int64_t blockStart, int sweepCount) noexcept;

    /// Takes in samples that have arrived since.
    void observe (const Track&, SampleRange) noexcept;

    /// Carries the search on until this share of its sweeps is done.
    void searchUntil (float share) noexcept;

    /// Writes the posterior of the clipped samples, provisionally for those after the block.
    void publish (Track&) noexcept;

    /// Gives the missing samples that lie in the published block's clipped runs their values from the same search.
    /// Another solver's would make each peak ragged, and the next block would learn its prior from that.
    void completeRuns (Track&, SampleRange due) const noexcept;

    void reset() noexcept { publishedBlock = {}; }

private:
    void resumeThinned (const Track&) noexcept;
    void sweep() noexcept;

    ClipPlan plan;
    std::vector<FramePrior> priors;
    int sweepsDone = 0, sweepsInAll = 0;

    SampleRange range;
    float rail = 0.0f;

    /// The samples before this index are fixed.
    int firstFree = 0;
    Buffer<float> lower, upper, mean, velocity, gradient;

    /// Where the gradient is taken: a little ahead of the mean, which damps the fastest modes.
    Buffer<float> probe;

    ClipVariance variance;
    SampleRange publishedBlock;
    Buffer<float> publishedMean;
};
} // namespace sincere
