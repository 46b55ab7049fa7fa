#pragma once

#include "Engine/Repair/Clips/ClipPlan.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// The posterior variance of the clipped samples in a block.
///
/// The exact one would cost a solve for each sample, and would leave out the doubt about the spectrum, which is most
/// of it. So the error in a run is taken as a Brownian bridge between the sound samples at its ends. How fast it
/// wanders is measured nearby: by how far the estimate moved as finer partials came in, and by the audio's roughness.
class ClipVariance
{
public:
    explicit ClipVariance (const ClipPlan&);

    /// Notes the stretch's estimate while only the strongest partials count.
    void keepCoarse (std::span<const float> mean) noexcept { std::copy (mean.begin(), mean.end(), coarse.begin()); }

    /// From the final estimate of the stretch that starts at `stretchStart`. Indexed as the stretch is.
    std::span<const float> measure (const Track&, std::int64_t stretchStart, std::span<const float> mean) noexcept;

private:
    void fillBridges (const Track&, std::int64_t stretchStart) noexcept;
    float diffusionAround (int cellStart, std::span<const float> mean) const noexcept;

    ClipPlan plan;
    Buffer<float> coarse, bridges, variances;
};
} // namespace sincere
