#pragma once

#include "Engine/Repair/Clips/ClipPlan.h"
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
    void start (const Track&, std::int64_t blockStart) noexcept;

    /// Takes in samples that have arrived since.
    void observe (const Track&, SampleRange) noexcept;

    /// One step of the search. `progress` rises from 0 to 1 over the steps.
    void sweep (float progress) noexcept;

    /// Writes the posterior of the clipped samples, provisionally for those after the block.
    void publish (Track&) const noexcept;

private:
    ClipPlan plan;
    std::vector<FramePrior> priors;
    std::size_t turn = 0;

    SampleRange range;
    float rail = 0.0f;
    Buffer<float> lower, upper, mean, velocity, gradient;

    /// Where the gradient is taken: a little ahead of the mean, which damps the fastest modes.
    Buffer<float> probe;
};
} // namespace sincere
