// The engine's own lulls and their features for ctypes, so that the network is fitted on exactly what it will be given.
#include "Engine/Repair/Detectors/Dropouts/LullJudge.h"
#include "Engine/Timing.h"

using namespace sincere;

extern "C" [[gnu::visibility ("default")]] int lullFeatureCount()
{
    return LullJudge::featureCount;
}

/// Fills in the start and end of each lull, and its features. Returns their number, which is at most `most`.
extern "C" [[gnu::visibility ("default")]] int findLulls (double rateHz, const float* samples, int length, int most,
                                                          std::int64_t* ranges, float* features)
{
    const Timing timing (Window::mix, rateHz);
    const ScanFormat format { { rateHz }, timing.tickSamples, timing.repairSamples };
    Region::Channel channel (format.rate.samplesIn (LullFinder::memoryMs));
    LullFinder finder (format);
    LullJudge judge (format.rate);

    int count = 0;
    for (auto end = format.stepSamples; end <= length && count < most; end += format.stepSamples)
    {
        channel.observed.write (end - format.stepSamples, { samples + end - format.stepSamples, samples + end });
        const Scan scan (channel.observed, channel.observed, channel.damage, format, end);
        const auto lull = finder.next (scan);
        if (const auto suspect = lull ? judge.examine (scan, finder, *lull) : std::nullopt)
        {
            *ranges++ = suspect->range.start;
            *ranges++ = suspect->range.end;
            features = std::ranges::copy (suspect->features, features).out;
            ++count;
        }
    }
    return count;
}
