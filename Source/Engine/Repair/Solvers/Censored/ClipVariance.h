#pragma once

#include "Engine/Repair/DamageMap.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"

namespace sincere
{
/// The posterior variance in the runs of a block that hold clipped samples, or those of another kind.
///
/// The exact one would cost a solve for each sample, and would leave out the spectrum's uncertainty, which is most
/// of it. So the error in a run is taken as a Brownian bridge between the undamaged samples at its ends. How fast it
/// wanders is measured nearby: by how far the estimate moved as finer partials came in, and by the audio's roughness.
class ClipVariance
{
public:
    /// The stretch must outlive it.
    explicit ClipVariance (const Stretch&);

    /// Notes the stretch's estimate while only the strongest partials count.
    void keepCoarse (std::span<const float> mean) noexcept;

    /// For one unit of the block, from the final estimate of the stretch that starts at `origin`. It is zero outside
    /// those runs, and valid until the next call.
    std::span<const float> measure (const DamageMap&, Damage kinds, SampleRange unit, std::int64_t origin,
                                    std::span<const float> mean, float movementWeight) noexcept;

private:
    void fillBridges (const DamageMap&, Damage kinds, SampleRange) noexcept;

    const Stretch& stretch;

    /// From half a unit before the block, and from half a unit before the unit.
    Buffer<float> coarse, bridges;
};
} // namespace sincere
