#pragma once

#include "Engine/Repair/RepairStep.h"

#include <array>

namespace sincere
{
/// Re-marks missing samples as thinned where they come in many separate runs, so that they are solved for together.
/// A longer gap that begins among such runs goes with them, as it has no clean context of its own.
class ThinningDetector final : public RepairStep
{
public:
    explicit ThinningDetector (const Timing&) noexcept;

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    static constexpr int runsToBegin = 8;

    void noteRun (Track&, std::int64_t start) noexcept;

    int denseWithinSamples;
    std::array<std::int64_t, runsToBegin> runStarts {};
    std::int64_t runCount = 0, lastRunEnd = 0;
    bool isDense = false;
};
} // namespace sincere
