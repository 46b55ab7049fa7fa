#include "Engine/Prior/NoiseLevels.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Prior/Rebin.h"

#include <algorithm>
#include <utility>

namespace sincere
{
namespace
{
/// Spreads a spectrum over neighbouring bins as a Hann taper does, in place.
void leakLikeTaper (std::span<float> levels) noexcept
{
    auto below = levels[1];
    for (std::size_t bin = 0; bin < levels.size(); ++bin)
    {
        const auto above = bin + 1 < levels.size() ? levels[bin + 1] : below;
        const auto leaked = (below + 4.0f * levels[bin] + above) * (1.0f / 6.0f);
        below = std::exchange (levels[bin], leaked);
    }
}
} // namespace

bool statedNoiseLevels (const Model& model, int channel, double sampleRateHz, std::span<float> levels) noexcept
{
    if (model.settings.noise == NoiseSource::learnt && channel < std::ssize (model.noiseProfile))
    {
        const auto nyquistHz = sampleRateHz / 2.0;
        meanOverBins (model.noiseProfile[channel].powerPerHz, NoiseSpectrum::edgesHz(),
                      nyquistHz / static_cast<double> (levels.size() - 1), levels);
        for (auto& level : levels)
            level *= static_cast<float> (nyquistHz);
        leakLikeTaper (levels);
        return true;
    }

    const auto isLevel = model.settings.noise == NoiseSource::level;
    std::fill (levels.begin(), levels.end(),
               isLevel ? static_cast<float> (powerFromDb (model.settings.noiseLevelDb)) : 0.0f);
    return isLevel;
}
} // namespace sincere
