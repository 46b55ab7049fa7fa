#include "State/Session.h"

#include "State/Migration.h"

#include <cmath>

namespace sincere
{
std::vector<TimeRange> merged (std::vector<TimeRange> ranges)
{
    std::erase_if (ranges, [] (TimeRange range) { return ! (range.startSeconds < range.endSeconds); });
    std::sort (ranges.begin(), ranges.end(), [] (TimeRange a, TimeRange b) { return a.startSeconds < b.startSeconds; });

    std::vector<TimeRange> result;
    for (const auto range : ranges)
    {
        if (! result.empty() && range.startSeconds <= result.back().endSeconds)
            result.back().endSeconds = std::max (result.back().endSeconds, range.endSeconds);
        else
            result.push_back (range);
    }
    return result;
}

std::vector<TimeRange> without (const std::vector<TimeRange>& ranges, TimeRange removed)
{
    std::vector<TimeRange> pieces;
    for (const auto range : ranges)
    {
        pieces.push_back ({ range.startSeconds, std::min (range.endSeconds, removed.startSeconds) });
        pieces.push_back ({ std::max (range.startSeconds, removed.endSeconds), range.endSeconds });
    }
    return merged (std::move (pieces));
}

std::vector<SampleRange> inSamples (const std::vector<TimeRange>& ranges, double sampleRateHz)
{
    std::vector<SampleRange> result;
    for (const auto range : ranges)
    {
        const SampleRange samples { std::llround (range.startSeconds * sampleRateHz),
                                    std::llround (range.endSeconds * sampleRateHz) };
        if (! samples.isEmpty())
            result.push_back (samples);
    }
    return result;
}

Preset Session::heardSound() const
{
    return { sound.name, hasFormat1LowCut ? withLowCutOpened (sound.settings) : sound.settings, sound.noiseProfile };
}
} // namespace sincere
