#pragma once

#include "Engine/Timing.h"

namespace sincere
{
/// Edges between 0 Hz and the Nyquist frequency.
struct Band
{
    double lowHz = 0.0, highHz = 0.0;

    double widthHz() const noexcept { return highHz - lowHz; }
    bool isFull (double sampleRateHz) const noexcept { return lowHz <= 0.0 && highHz >= sampleRateHz / 2.0; }
    bool operator== (const Band&) const = default;
};

/// What the carrier and bandwidth come to, given the mode, the window and the sample rate.
struct BandPlan
{
    BandPlan (const Settings&, const Timing&) noexcept;

    /// With its fine part. For I/Q it is the tuning offset, and may be negative.
    double carrierHz;

    /// As used: the radio modes are always linear, and a stream with no look-ahead for the band never is.
    Edges edges;
    double transitionHz;

    /// As used, which may differ from the control: see the two flags.
    double bandwidthHz;
    bool widenedToTransition = false;
    bool narrowedToFitCarrier = false;

    /// Where the wanted signal lies in the input.
    Band input;

    /// What the band filter passes. The radio modes filter at baseband.
    Band filtered;
};
} // namespace sincere
