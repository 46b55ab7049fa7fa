#pragma once

#include "Engine/Band/BandPlan.h"
#include "Engine/Prior/Periodogram.h"
#include "Engine/Repair/Region.h"

namespace sincere
{
/// The spectrum of a channel's latest frame when some of its samples are damaged. Only the constructor allocates.
class RecentSpectrum
{
public:
    struct Config
    {
        /// A power of two.
        int frameSamples = 0;

        /// With no look-ahead, the newest samples must count most.
        bool isCausal = false;
    };

    RecentSpectrum (SampleRate, Config);
    void reset() noexcept;

    int frameSamples() const noexcept { return periodogram.size(); }

    /// From the undamaged samples alone, scaled up for the others. Their absence raises every level by aliasLevel().
    /// A frame with next to none of them changes nothing, so what was known before a long gap stays.
    void measureUndamaged (const Region::Channel&, std::int64_t frameEnd) noexcept;

    /// From the frame as repaired so far. Its mean posterior variance is then the alias level.
    void measureRepaired (const Region::Channel&, std::int64_t frameEnd) noexcept;

    /// Spectral levels (see FlatLevels) from 0 Hz to the Nyquist frequency.
    std::span<const float> levels() const noexcept { return binLevels; }
    std::span<const float> levelsIn (Band) const noexcept;

    /// Of a sample, and of the share of samples that are undamaged.
    double power() const noexcept { return samplePower; }
    double undamagedShare() const noexcept { return share; }
    double aliasLevel() const noexcept { return alias; }

private:
    bool gather (const Region::Channel&, std::int64_t frameEnd) noexcept;

    double binHz;
    Periodogram periodogram;
    Buffer<float> taper, frame, isUndamaged, binLevels;
    double samplePower = 0.0, share = 1.0, alias = 0.0;
};
} // namespace sincere
