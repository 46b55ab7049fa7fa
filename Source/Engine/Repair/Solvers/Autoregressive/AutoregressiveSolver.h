#pragma once

#include "Engine/Repair/Solvers/Autoregressive/LookAheadPosterior.h"

namespace sincere
{
/// Infers clipped samples and gaps with next to no look-ahead, in one step for each of a run of short targets. One
/// autoregressive model serves both. It is fitted over several steps when damage comes into view, and refitted while
/// clipping lasts. A gap whose end is out of sight is forecast, and bends to meet that end once it shows.
class AutoregressiveSolver final : public Solver
{
public:
    struct Config
    {
        /// The length of every target, and how far a context reaches beyond it.
        int targetSamples = 0, lookAheadSamples = 0;
        int highestOrder = 0, longestGapSamples = 0;

        /// So few samples after a gap may yet turn out to be part of it.
        int unjudgedSamples = 0;
    };

    AutoregressiveSolver (SampleRate, Config);

    Cost nextStepCost() const noexcept override;
    void reset() noexcept override;

private:
    std::optional<Cost> plan (const Region&) noexcept override;
    bool step (const Region&) noexcept override;
    SampleRange inView() const noexcept { return { job.target.start, job.context.end }; }
    void considerFitting (const Region::Channel&) noexcept;
    void continueFitting (bool isGapInView) noexcept;

    void solve (const Region&) noexcept;
    double restrainedMean (int i, double usualPeak) const noexcept;
    void writeClipped (const Region::Channel&, std::int64_t position, double mean, double variance) noexcept;
    void writeGap (const Region::Channel&, std::int64_t position, double mean, double variance) noexcept;
    double fadeGainAt (std::int64_t position) const noexcept;
    double smoothedNearJoin (const Region::Channel&, std::int64_t position) const noexcept;
    bool gapContinuesAt (const DamageMap&, std::int64_t position) const noexcept;

    SampleRate rate;
    Config config;
    BurgFit fit;
    Autoregression model;
    LookAheadPosterior lookAhead;

    /// The posterior means of gap samples before they are faded or smoothed, which must not feed back.
    Ring<float> forecasts;

    /// Where the audio ends that the fit under way, and the last finished one, were made from.
    std::int64_t fitEnd = 0, modelEnd;
    bool isFitting = false;

    /// The latest gap, as far as it has been answered.
    SampleRange gap;
};
} // namespace sincere
