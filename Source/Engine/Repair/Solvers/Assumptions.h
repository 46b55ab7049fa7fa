#pragma once

#include "Engine/Model.h"
#include "Engine/Repair/Region.h"
#include "Engine/SolvedNoise.h"

namespace sincere
{
/// Thinning counts as going on for this long after the last thinned sample.
inline constexpr double thinningHoldMs = 50.0;

/// What a solver may take for granted about the signal and the noise.
struct Assumptions
{
    /// Of a stereo AM signal.
    struct Carrier
    {
        double hz = 0.0, phaseCycles = 0.0;

        /// What to add to a position in the region to place it on the timeline.
        std::int64_t timelineOffset = 0;
    };

    static Assumptions of (const Model&, SampleRate, std::int64_t timelineOffset) noexcept;

    /// The band outside which there is no signal near this position. Evenly spaced samples cannot tell a tone from its
    /// aliases, so for those a learnt prior takes the lowest frequencies that `band` allows.
    Band supportNear (const Region&, int channel, std::int64_t position) const noexcept;

    /// A solver removes white noise from thinned audio itself. Coloured noise counts as signal, and is left to the
    /// denoiser.
    bool removesNoiseIn (const Region&, int channel, SampleRange) const noexcept;

    /// Leaves the last word to the denoiser, given the share of samples that are known and the estimate's variance.
    SolvedNoise withStandIn (double density, double errorVariance) const noexcept;

    Prior prior = Prior::adaptive;
    std::optional<FlatLevels> fixedLevels;

    /// Where the wanted signal lies, and whether there is none outside it.
    Band band;
    bool isConfined = false;

    /// White noise, and the share of its amplitude that must stay.
    double noiseVariance = 0.0, noiseKept = 0.0;
    bool channelsLinked = false;

    /// Whether other channels may help where they prove to be related.
    bool channelsHelp = false;
    std::optional<Carrier> carrier;
};

inline constexpr SolvedNoise withoutStandIn { .isRemoved = true, .finalShare = 1.0f };
} // namespace sincere
