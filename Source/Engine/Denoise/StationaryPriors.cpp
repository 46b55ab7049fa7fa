#include "Engine/Denoise/StationaryPriors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sincere
{
namespace
{
float wienerGain (float signal, float noise) noexcept
{
    return 1.0f - noise / (signal + noise + 1e-30f);
}
} // namespace

BinRange::BinRange (Band band, double sampleRateHz, int bins) noexcept
{
    const auto binAt = [&] (double hz)
    { return std::clamp (static_cast<int> (std::lround (2.0 * hz / sampleRateHz * (bins - 1))), 0, bins - 1); };
    first = binAt (band.lowHz);
    count = std::max (1, binAt (band.highHz) - first + 1);
}

float BinRange::meanOf (std::span<const float> levels) const noexcept
{
    return std::reduce (levels.begin() + first, levels.begin() + first + count) / static_cast<float> (count);
}

void StationaryPriors::weigh (const Model& model, std::span<const float> observed, std::span<const float> noise,
                              std::span<float> signal, std::span<float> gains) const noexcept
{
    if (model.settings.prior == Prior::smooth)
    {
        fit.fit (observed, noise).fillLevels (signal);
        std::transform (signal.begin(), signal.end(), noise.begin(), gains.begin(), wienerGain);
        return;
    }

    const BinRange band (model.band, rateHz, static_cast<int> (observed.size()));
    const auto noiseLevel = band.meanOf (noise);
    const auto level = model.fixedLevels ? static_cast<float> (model.fixedLevels->inside)
                                         : std::max (0.0f, band.meanOf (observed) - noiseLevel);
    std::fill (signal.begin(), signal.end(), 0.0f);
    std::fill_n (signal.begin() + band.first, band.count, level);
    std::fill (gains.begin(), gains.end(), wienerGain (level, noiseLevel));
}
} // namespace sincere
