#pragma once

#include "Engine/Repair/Clips/CensoredStretch.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Infers clipped samples in `mix` and `master`. Each block is solved in equal shares of work over the ticks in
/// which the block before it is released. A block with no clipped sample costs nothing.
class ClipSolver : public RepairStep
{
public:
    explicit ClipSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    void work (Track&, int ticksLeft) noexcept;

    int tickSamples;
    ClipPlan plan;
    CensoredStretch stretch;

    /// How many ticks the block under way has to be solved in; zero if there is none.
    int ticksInAll = 0;
};
} // namespace sincere
