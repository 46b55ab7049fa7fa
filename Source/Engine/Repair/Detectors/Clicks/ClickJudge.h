#pragma once

#include "Engine/Prior/BandedPosterior.h"
#include "Engine/Repair/Detectors/Clicks/ClickNetwork.h"
#include "Engine/Repair/Detectors/Scan.h"

#include <optional>

namespace sincere
{
/// A click is marked this long after it begins, or sooner if there is less look-ahead.
inline constexpr double clickLookAheadMs = 9.0;

struct ClickSuspect
{
    SampleRange range;

    /// Undamaged samples inside the range, if it holds two clicks.
    SampleRange lull;

    /// How much less energy the prediction error has without it.
    double explained = 0.0;
    ClickFeatures features;
};

/// Finds which samples a rise in the prediction error covers, and measures how like a click it is.
///
/// A click is something added: it starts at once, and with a few samples set free the audio on both sides joins up
/// and goes on as before. An attack or a sawtooth's step changes what follows it.
/// Only the constructor allocates.
class ClickJudge
{
public:
    ClickJudge (double sampleRateHz, int availableLookAheadSamples, int stepSamples, int filterOrder);

    /// How much it needs to see on each side of an onset.
    int lookAheadSamples() const noexcept { return aheadSamples; }
    int lookBackSamples() const noexcept { return backSamples + order; }

    /// Nothing if it is plainly no click, such as the edge of other damage.
    std::optional<ClickSuspect> examine (const Scan&, const Ring<float>& audio, const ShortPrior&,
                                         std::int64_t onset) noexcept;

    /// The posterior mean of a sample in the range just judged.
    float repairedAt (std::int64_t position) const noexcept
    {
        return static_cast<float> (samples[position - origin + order]);
    }

private:
    std::span<const double> errorsIn (int start, int end) const noexcept;
    std::span<const double> samplesIn (int start, int end) const noexcept;
    double typicalError (int start, int end) noexcept;
    int findLength (int longest, double level) const noexcept;
    int bestLength (int longest, double level, int lull) const noexcept;
    SampleRange findLull (SampleRange click, double level) const noexcept;
    void remove (const ShortPrior&, ClickSuspect&, double usualError) noexcept;
    void measureSurroundings (ClickSuspect&, double usualError) const noexcept;
    bool touchesOtherDamage (const Scan&, SampleRange) const noexcept;
    bool isCorner (const Ring<float>& audio, SampleRange) const noexcept;

    double samplesPerMs;
    int order, longestClick, backSamples, aheadSamples, nearSamples;

    /// A solver with more look-ahead hears through a click, so it loses nothing if two are taken as one.
    bool findsLulls;
    BandedPosterior posterior;
    Buffer<double> samples, errors, blockLevels;
    std::vector<int> unknowns;

    /// The position of the first error, and how many there are.
    std::int64_t origin = 0;
    int errorCount = 0;
};
} // namespace sincere
