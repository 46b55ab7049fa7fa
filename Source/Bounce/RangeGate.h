#pragma once

#include "Bounce/BouncePlan.h"

namespace sincere
{
/// Lets the engine's results through only within a plan's ranges. Positions are frames at the engine's rate.
class RangeGate
{
public:
    /// The plan must outlive it.
    explicit RangeGate (const BouncePlan&);

    /// False if the whole file is processed, so that `apply` is not needed.
    bool isInUse() const noexcept { return ! plan.ranges.empty(); }

    /// The parts of this range that are processed, in order.
    std::vector<SampleRange> partsOf (SampleRange) const;

    /// What is left of the events within the ranges and outside those that are protected.
    std::vector<RepairEvent> passed (const std::vector<RepairEvent>&) const;

    /// Puts the input back outside the ranges, and crossfades just inside them. The planes are as DriverOutput lays
    /// them out.
    void apply (const float* const* input, float* const* planes, int planeCount, SampleRange block) const;

private:
    float weightAt (std::int64_t position, SampleRange) const noexcept;

    const BouncePlan& plan;
    std::int64_t fadeFrames;
};
} // namespace sincere
