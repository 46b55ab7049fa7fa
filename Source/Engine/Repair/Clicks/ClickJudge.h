#pragma once

#include "Engine/Repair/Gaps/BandedPosterior.h"
#include "Engine/Repair/Track.h"

#include <limits>

namespace sincere
{
/// Weighs whether a rise in the prediction error is a click, and finds which samples it covers.
///
/// A click is something added: it starts at once, and with a few samples set free the audio on both sides joins up
/// and goes on as before. An attack changes what follows it, and a voice's pulses have their like nearby.
/// Only the constructor allocates.
class ClickJudge
{
public:
    struct Verdict
    {
        SampleRange range;

        /// The natural log of the odds that it is a click, where clicks are rare.
        double evidence = std::numeric_limits<double>::lowest();

        /// Sound samples inside the range, if it holds two clicks.
        SampleRange lull;
    };

    ClickJudge (const Timing&, int filterOrder);

    /// How much it needs to see on each side of an onset.
    int lookAheadSamples() const noexcept { return aheadSamples; }
    int lookBackSamples() const noexcept { return backSamples + order; }

    Verdict examine (const Track&, const Ring<float>& audio, const ShortPrior&, std::int64_t onset) noexcept;

    /// The posterior mean of a sample in the range just judged.
    float repairedAt (std::int64_t position) const noexcept
    {
        return static_cast<float> (samples[position - origin + order]);
    }

private:
    std::span<const double> errorsIn (int start, int end) const noexcept;
    double typicalError (int start, int end) noexcept;
    int findLength (int longest, double level) const noexcept;
    int bestLength (int longest, double level, int lull) const noexcept;
    SampleRange findLull (SampleRange click, double level) const noexcept;
    double removeAndWeigh (const ShortPrior&, int start, int length, double level) noexcept;
    bool isCorner (const Ring<float>& audio, SampleRange) const noexcept;

    int order, longestClick, backSamples, aheadSamples, nearSamples;
    /// Higher in `live`, which sees too little of what follows to be as sure.
    double evidenceNeeded;
    /// Only in `live`. The other windows hear through a click, so they lose nothing if two are taken as one.
    bool findsLulls;
    BandedPosterior posterior;
    Buffer<double> samples, errors, blockLevels;
    std::vector<int> unknowns;

    /// The position of the first error, and how many there are.
    std::int64_t origin = 0;
    int errorCount = 0;
};
} // namespace sincere
