#pragma once

#include "Engine/Band/BandPlan.h"
#include "Engine/Denoise/NoiseProfile.h"

#include <optional>
#include <span>

namespace sincere
{
/// The flat prior's two heights, not counting noise. Every spectral level in the engine is on this scale:
/// the variance of white noise whose spectrum has that height.
struct FlatLevels
{
    double inside = 0.0, outside = 0.0;
};

/// What the stages believe about the input. It may change between any two ticks.
struct Model
{
    Settings settings;

    /// Where the wanted signal lies in the input. Only `reconstruct` assumes that there is none outside it.
    Band band;

    bool channelsLinked = false;

    /// One spectrum for each input channel, or none. The revision changes whenever they do.
    std::span<const NoiseSpectrum> noiseProfile;
    int noiseProfileRevision = 0;

    /// When set, the flat prior uses these instead of tracking them.
    std::optional<FlatLevels> fixedLevels;
};
} // namespace sincere
