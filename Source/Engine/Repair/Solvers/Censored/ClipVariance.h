#pragma once

#include "Engine/Repair/DamageMap.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"

namespace sincere
{
/// The posterior variance in the runs of a block that hold clipped samples, or those of another kind.
///
/// The exact one would cost a solve for each sample, and would leave out the doubt about the spectrum, which is most
/// of it. So the error in a run is taken as a Brownian bridge between the undamaged samples at its ends. How fast it
/// wanders is measured nearby: by how far the estimate moved as finer partials came in, and by the audio's roughness.
class ClipVariance
{
public:
    explicit ClipVariance (const Stretch&);

    /// Notes the stretch's estimate while only the strongest partials count.
    void keepCoarse (std::span<const float> mean) noexcept
    {
        std::copy_n (&mean[stretch.pastSamples], coarse.size(), coarse.begin());
    }

    /// From the final estimate of the stretch around the block that starts at `blockStart`.
    void measure (const DamageMap&, Damage kinds, std::int64_t blockStart, std::span<const float> mean,
                  float movementWeight) noexcept;

    // These count from the start of the block that was last measured.
    float at (std::int64_t n) const noexcept { return variances[n]; }
    bool isBridged (std::int64_t n) const noexcept { return bridges[n] > 0.0f; }

private:
    void fillBridges (const DamageMap&, Damage kinds, std::int64_t blockStart) noexcept;
    float diffusionAround (int cellStart, std::span<const float> mean, float movementWeight) const noexcept;

    Stretch stretch;

    /// From the block's start. The first two reach a unit beyond its end.
    Buffer<float> coarse, bridges, variances;
};
} // namespace sincere
