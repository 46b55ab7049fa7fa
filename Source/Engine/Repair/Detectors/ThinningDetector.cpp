#include "Engine/Repair/Detectors/ThinningDetector.h"

namespace sincere
{
namespace
{
/// Runs are dense if enough of them start within the longer of these.
constexpr double denseWithinMs = 40.0;
constexpr int leastDenseWithinSamples = 2048;

void markMissingAsThinned (Scan& scan, SampleRange range) noexcept
{
    for (auto run = scan.damage.findRun (range, Damage::missing); ! run.isEmpty();
         run = scan.damage.findRun ({ run.end, range.end }, Damage::missing))
        scan.mark (run, Damage::thinned);
}
} // namespace

ThinningDetector::ThinningDetector (ScanFormat format) noexcept
    : denseWithinSamples (std::max (leastDenseWithinSamples, format.rate.samplesIn (denseWithinMs)))
{
    reset();
}

void ThinningDetector::reset() noexcept
{
    runCount = 0;
    lastRunEnd = -1;
    isDense = false;
}

void ThinningDetector::detect (Scan& scan, const Settings&) noexcept
{
    const auto step = scan.newest;
    if (! scan.damage.has (step, absentKinds))
        return;

    for (auto run = scan.damage.findRun (step, absentKinds); ! run.isEmpty();
         run = scan.damage.findRun ({ run.end, step.end }, absentKinds))
    {
        if (run.start > lastRunEnd)
            noteRun (scan, run.start);
        if (isDense)
            markMissingAsThinned (scan, run);
        lastRunEnd = run.end;
    }
}

void ThinningDetector::noteRun (Scan& scan, std::int64_t start) noexcept
{
    runStarts[runCount++ % runsToBegin] = start;
    const auto earliest = runStarts[runCount % runsToBegin];

    // Once begun, thinning goes on until a long clean stretch ends it, so that it does not flicker.
    isDense = isDense && start - lastRunEnd < denseWithinSamples / 2;
    if (isDense || runCount < runsToBegin || start - earliest > denseWithinSamples)
        return;
    isDense = true;
    markMissingAsThinned (scan, scan.pending.within ({ earliest, start }));
}
} // namespace sincere
