#pragma once

#include "Engine/Repair/Gaps/GapPlanner.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Improves on GapFiller's answers, one span at a time, spending a fixed amount each tick.
///
/// Time is counted in nominal nanoseconds, worked out from sizes, so the result never depends on the machine's load.
class GapSolver final : public RepairStep
{
public:
    explicit GapSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    double nanosecondsPerTick, credit = 0.0;
    GapPlanner planner;
    GapRepair repair;
};
} // namespace sincere
