#pragma once

#include "Engine/Band/BandStage.h"

namespace sincere
{
/// Carries the posterior variance from the repair and the denoiser through the band stage. Only marginal
/// variances are known, so the share of an error that falls in the band is approximated: a lone sample's error is
/// white, which is exact, and a longer repair's error is taken to be coloured like the signal.
class ErrorBars
{
public:
    ErrorBars (const Timing&, const StreamFormat&);
    void reset() noexcept;

    /// Fill this with the variances of the tick that leaves a channel's repair.
    std::span<float> repairVariance (int channel) const noexcept { return lanes[colouredLane (channel)]; }

    /// With the tick that leaves the denoiser, and the variance that noise leaves in it.
    void beforeBand (int channel, std::span<const float> denoised, float residualVariance, Band inputBand) noexcept;

    /// With the ticks that leave the band stage. Writes a standard deviation for each output channel.
    void afterBand (const Ticks& filtered, const BandStage&, float gain, const Ticks& deviation) noexcept;

private:
    struct Channel
    {
        Ring<float> varianceDelay, tickEnergies;
        double energyIn = 0.0, energyOut = 0.0;
    };

    static int inBandLane (int channel) noexcept { return 2 * channel; }
    static int colouredLane (int channel) noexcept { return 2 * channel + 1; }
    float passedShare (Channel&, std::span<const float> filtered) const noexcept;
    void combineForRadio (const BandStage&, const Ticks& variance) const noexcept;

    Timing timing;
    StreamFormat format;
    std::vector<Channel> channels;
    Ticks lanes;
    BandFilter spread;
    std::int64_t position = 0;
};
} // namespace sincere
