#pragma once

#include "Engine/Model.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
// What both solvers for thinned audio take the model to mean.

/// Thinning counts as going on for this long after the last thinned sample.
inline constexpr double thinningHoldMs = 50.0;

/// The band outside which there is no signal near this position. That is the model's in `reconstruct`. Evenly spaced
/// samples cannot tell a tone from its aliases, so there a learnt prior takes the lowest that the model's band allows.
Band supportOf (const Model&, const Track&, std::int64_t position, double sampleRateHz) noexcept;

/// A solver removes white noise from thinned audio itself. Coloured noise counts as signal, and is left to the
/// denoiser.
bool removesNoiseIn (SampleRange, const Track&, const Model&, const Timing&) noexcept;
double whiteNoiseOf (const Model&) noexcept;

/// Leaves the last word to the denoiser, given the share of samples that are known and the variance of the estimate.
SolvedNoise withStandIn (const Model&, double density, double errorVariance) noexcept;
inline constexpr SolvedNoise withoutStandIn { .isRemoved = true, .finalShare = 1.0f };

/// The share of the noise's amplitude that must stay.
double noiseKeptBy (const Model&) noexcept;
} // namespace sincere
