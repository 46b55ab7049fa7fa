#include "Engine/Repair/Detectors/Dropouts/Activity.h"

#include <cmath>

namespace sincere
{
Activity::Activity (const Scan& scan, SampleRange range)
{
    const auto& input = scan.audio;
    for (auto position = range.start + 1; position < range.end; ++position)
    {
        if ((scan.damage[position - 1] | scan.damage[position]) != Damage::none)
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

void markDropout (Scan& scan, SampleRange range) noexcept
{
    while (! range.isEmpty())
    {
        const auto claimed = scan.damage.findRun (range, Damage::any);
        scan.mark ({ range.start, claimed.start }, Damage::dropout);
        range.start = claimed.end;
    }
}

void unmarkDropout (Scan& scan, SampleRange range) noexcept
{
    while (! range.isEmpty())
    {
        const auto run = scan.damage.findRun (range, Damage::dropout);
        scan.mark (run, Damage::none);
        range.start = run.end;
    }
}
} // namespace sincere
