#pragma once

#include "Engine/Dsp/Decibels.h"
#include "Engine/Model.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// The band outside which the model allows no signal.
inline Band supportOf (const Model& model, double sampleRateHz) noexcept
{
    return model.settings.mode == Mode::reconstruct ? model.band : Band { 0.0, sampleRateHz / 2.0 };
}

/// The variance of the noise that a solver for thinned audio removes itself. Coloured noise counts as signal there,
/// and is left to the denoiser.
inline double whiteNoiseOf (const Model& model) noexcept
{
    return model.settings.noise == NoiseSource::level ? powerFromDb (model.settings.noiseLevelDb) : 0.0;
}

/// Thinning counts as going on for this long after the last thinned sample.
inline constexpr double thinningHoldMs = 50.0;

inline bool removesNoiseIn (SampleRange range, const Track& track, const Model& model, const Timing& timing) noexcept
{
    return model.settings.noise == NoiseSource::level
           && track.hasDamage ({ range.start - timing.samplesIn (thinningHoldMs), range.end }, Damage::thinned);
}

/// The share of the noise's amplitude that must stay.
inline double noiseKeptBy (const Model& model) noexcept
{
    return amplitudeFromDb (-model.settings.maxReductionDb);
}
} // namespace sincere
