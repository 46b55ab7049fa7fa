#include "Engine/Repair/Dropouts/Activity.h"

#include <cmath>

namespace sincere
{
Activity::Activity (const Track& track, SampleRange range)
{
    const auto& input = track.received();
    for (auto position = range.start + 1; position < range.end; ++position)
    {
        if ((track.damageAt (position - 1) | track.damageAt (position)) != Damage::none)
            continue;

        const auto step = std::abs (input[position] - input[position - 1]);
        ++steps;
        held += step == 0.0f ? 1 : 0;
        stepSum += step;
        largestStep = std::max (largestStep, step);
        resolution = step > 0.0f ? std::min (resolution, step) : resolution;
        lowest = std::min (lowest, input[position]);
        highest = std::max (highest, input[position]);
    }
}

void markDropout (Track& track, SampleRange range) noexcept
{
    while (! range.isEmpty())
    {
        const auto claimed = track.findRun (range, Damage::any);
        track.mark ({ range.start, claimed.start }, Damage::dropout);
        range.start = claimed.end;
    }
}

void unmarkDropout (Track& track, SampleRange range) noexcept
{
    while (! range.isEmpty())
    {
        const auto run = track.findRun (range, Damage::dropout);
        track.mark (run, Damage::none);
        range.start = run.end;
    }
}
} // namespace sincere
