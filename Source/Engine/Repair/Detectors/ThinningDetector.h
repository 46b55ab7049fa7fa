#pragma once

#include "Engine/Repair/Detectors/Scan.h"

#include <array>

namespace sincere
{
/// Re-marks missing samples as thinned where they come in many separate runs, so that they are solved for together.
/// A longer gap that begins among such runs goes with them, as it has no clean context of its own.
class ThinningDetector
{
public:
    explicit ThinningDetector (ScanFormat) noexcept;

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

private:
    static constexpr int runsToBegin = 8;

    void noteRun (Scan&, std::int64_t start) noexcept;

    int denseWithinSamples;
    std::array<std::int64_t, runsToBegin> runStarts {};
    std::int64_t runCount = 0, lastRunEnd = 0;
    bool isDense = false;
};
} // namespace sincere
