#pragma once

#include "Engine/Model.h"

namespace sincere
{
/// The noise's spectral level (see FlatLevels) in bins from 0 Hz to the Nyquist frequency, as a tapered frame
/// sees it. Gives zeros and false if the model does not state it: `off`, `auto`, or `learnt` with no profile.
/// Does not allocate. It takes a few nanoseconds a bin, so keep the result until StatedNoise changes.
bool statedNoiseLevels (const Model&, int channel, double sampleRateHz, std::span<float> levels) noexcept;

/// All that statedNoiseLevels() depends on.
struct StatedNoise
{
    StatedNoise() = default;
    explicit StatedNoise (const Model& model) noexcept
        : source (model.settings.noise), levelDb (model.settings.noiseLevelDb),
          profileRevision (model.noiseProfileRevision)
    {
    }

    NoiseSource source = NoiseSource::off;
    double levelDb = 0.0;
    int profileRevision = 0;

    bool operator== (const StatedNoise&) const = default;
};

} // namespace sincere
