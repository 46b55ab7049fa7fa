#include "Engine/Repair/Detectors/ThinningDetector.h"

namespace sincere
{
namespace
{
void markMissingAsThinned (Track& track, SampleRange range) noexcept
{
    for (auto run = track.findRun (range, Damage::missing); ! run.isEmpty();
         run = track.findRun ({ run.end, range.end }, Damage::missing))
        track.mark (run, Damage::thinned);
}
} // namespace

ThinningDetector::ThinningDetector (const Timing& timing) noexcept
    : denseWithinSamples (std::max (2048, timing.samplesIn (40.0)))
{
    reset();
}

void ThinningDetector::reset() noexcept
{
    runCount = 0;
    lastRunEnd = -1;
    isDense = false;
}

void ThinningDetector::advance (Track& track, const Model&) noexcept
{
    constexpr auto absent = Damage::missing | Damage::thinned;
    const auto tick = track.newestTick();
    if (! track.hasDamage (tick, absent))
        return;

    for (auto run = track.findRun (tick, absent); ! run.isEmpty(); run = track.findRun ({ run.end, tick.end }, absent))
    {
        if (run.start > lastRunEnd)
            noteRun (track, run.start);
        if (isDense)
            markMissingAsThinned (track, run);
        lastRunEnd = run.end;
    }
}

void ThinningDetector::noteRun (Track& track, std::int64_t start) noexcept
{
    runStarts[runCount++ % runsToBegin] = start;
    const auto earliest = runStarts[runCount % runsToBegin];

    // Once begun, thinning goes on until a long clean stretch ends it, so that it does not flicker.
    isDense = isDense && start - lastRunEnd < denseWithinSamples / 2;
    if (isDense || runCount < runsToBegin || start - earliest > denseWithinSamples)
        return;
    isDense = true;
    markMissingAsThinned (track, track.pending().within ({ earliest, start }));
}
} // namespace sincere
