#pragma once

#include "Engine/Denoise/BinGroups.h"

namespace sincere
{
/// How far the power around each bin stands above the noise, over several reaches in time and frequency.
/// Narrow reaches follow attacks and partials. Wide ones are steady, and tell a weak partial from a chance peak.
/// All are ratios to the noise, so nothing depends on the level.
class Evidence
{
public:
    /// `now` is the bin, `beside` its two neighbours, `nearby` 9 bins and `region` 27. `recent`, `sustained` and
    /// `lasting` remember 3, 20 and 100 frames. `unexplained` is |Y - Z|^2, and `agreement` Re (Y* Z) / |Z|^2.
    /// `shared` is 1 where a bin is a group of several, whose ratios scatter less.
    enum Feature
    {
        now,
        beside,
        nearby,
        region,
        previous,
        recent,
        sustained,
        lasting,
        recentRegion,
        decided,
        pilotNow,
        pilotNearby,
        pilotRecent,
        unexplained,
        unexplainedNearby,
        agreementNearby,
        agreementInRegion,
        shared,
        featureCount
    };

    /// What one channel, or one set of linked channels, remembers of earlier frames.
    struct Memory
    {
        explicit Memory (int bins);
        void reset() noexcept;

        Buffer<float> rows;
    };

    explicit Evidence (const BinGroups&);

    void gather (const FramePowers&, Memory&) noexcept;

    /// The features as base-2 logarithms: one padded row of bins after another.
    const float* logarithms() const noexcept { return logs.data(); }

private:
    /// A row with a margin on each side.
    float* row (int index) noexcept;
    void sumOfThree (int from, int spacing, int to) noexcept;

    int bins, width;

    Buffer<float> ratioRows, logs;
};
} // namespace sincere
