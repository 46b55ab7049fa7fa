#pragma once

#include "Engine/Controls/Settings.h"

namespace sincere
{
inline constexpr double minimumSampleRateHz = 8000.0, maximumSampleRateHz = 384000.0;

/// The stages that a stream waits for.
struct Stages
{
    /// The repairs' look-ahead, which the hum stage shares. Without it, what is missing is filled from the past alone.
    bool repair = true;
    bool denoise = true;
    bool linearBand = true;

    bool operator== (const Stages&) const = default;
};

/// How a window spends its latency at one sample rate. A stage that is left out has lengths of zero.
struct Timing
{
    Timing (Window, double sampleRate, Stages = {});

    /// With `latency lowest`, only for the stages that are on. `whole` always has them all.
    Timing (const Settings&, double sampleRate);

    /// `whole` is `master`, with more look-ahead and budget for the repairs.
    Window window;
    bool isWhole;
    double sampleRateHz;
    Stages stages;

    /// Every stage works in steps of this many samples, a power of two, whatever the host's block size.
    /// At 44.1 and 48 kHz it is 32 in `live` and otherwise 64.
    int tickSamples;

    /// How far the repairs see beyond the last sample of the tick that they release.
    int repairSamples;
    int denoiseSamples;

    /// The linear band filter has 2 * bandHalfTaps + 1 taps and is computed a hop, a whole number of ticks, at a time.
    int bandHalfTaps;
    int bandHopSamples;
    double kaiserBeta;
    double transitionHz;

    /// The length of the crossfade when a control moves.
    int fadeSamples;

    int samplesIn (double milliseconds) const noexcept;

    int bandSamples() const noexcept { return bandHalfTaps + bandHopSamples - tickSamples; }
    int latencySamples() const noexcept { return tickSamples + repairSamples + denoiseSamples + bandSamples(); }

    /// How long output can follow the last input, latency included.
    int tailSamples() const noexcept;

    /// Whose linear kernel gives the band its gain: with `edges minimum`, that of `mix`.
    Timing ofKernel (Edges) const noexcept;

    bool operator== (const Timing&) const = default;
};
} // namespace sincere
