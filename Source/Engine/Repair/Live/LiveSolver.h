#pragma once

#include "Engine/Repair/Live/LookAheadPosterior.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Infers clipped samples, and gaps under the adaptive prior, within the look-ahead of `live`. One autoregressive
/// model serves both. It is fitted in steps when damage comes into view, and refitted while clipping lasts.
/// A gap whose end is out of sight is forecast, and bends to meet that end once it shows.
class LiveSolver : public RepairStep
{
public:
    explicit LiveSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    void considerFitting (const Track&, Damage kinds) noexcept;
    void continueFitting (bool isGapInView) noexcept;

    void release (Track&, SampleRange due, Damage kinds) noexcept;
    double restrainedMean (int i, double usualPeak) const noexcept;
    void releaseClipped (Track&, std::int64_t position, double mean, double variance) const noexcept;
    void releaseGap (Track&, std::int64_t position, double mean, double variance) noexcept;
    double keptAt (std::int64_t position) const noexcept;
    double smoothedNearJoin (const Track&, std::int64_t position) const noexcept;
    bool gapContinuesAt (const Track&, std::int64_t position) const noexcept;

    int tickSamples, warmSamples, joinSamples, fadeStartSamples, longestGapSamples, gapOrder;
    BurgFit fit;
    Autoregression model;
    LookAheadPosterior posterior;

    /// The posterior means of gap samples before they are faded or smoothed, which must not feed back.
    Ring<float> forecasts;

    /// Where the audio ends that the fit under way, and the last finished one, were made from.
    std::int64_t fitEnd = 0, modelEnd;
    bool isFitting = false;

    /// The gap that was released last, as far as it has been.
    SampleRange gap;
};
} // namespace sincere
