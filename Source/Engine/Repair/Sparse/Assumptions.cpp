#include "Engine/Repair/Sparse/Assumptions.h"

#include "Engine/Dsp/Decibels.h"

#include <algorithm>
#include <utility>

namespace sincere
{
namespace
{
/// The distance between known samples if the last few before `end` are evenly spaced, or else 1.
int evenSpacingBefore (const Track& track, std::int64_t end) noexcept
{
    constexpr int intervalsNeeded = 24, widestSpacing = 32;
    int spacing = 0, intervals = -1, distance = 0;
    for (auto position = end - 1; position >= 0 && ++distance <= widestSpacing; --position)
    {
        if (track.damageAt (position) == Damage::thinned)
            continue;
        if (++intervals > 1 && distance != spacing)
            break;
        if (intervals == intervalsNeeded)
            return spacing;
        spacing = std::exchange (distance, 0);
    }
    return 1;
}
} // namespace

Band supportOf (const Model& model, const Track& track, std::int64_t position, double sampleRateHz) noexcept
{
    const auto isStated = model.settings.mode == Mode::reconstruct && ! model.band.isFull (sampleRateHz);
    if (isStated)
        return model.band;
    if (model.settings.prior == Prior::flat)
        return { 0.0, sampleRateHz / 2.0 };

    constexpr int lookAheadSamples = 128;
    const auto end = std::min (std::max (position, std::int64_t { 0 }) + lookAheadSamples, track.end());
    const Band lowest { 0.0, sampleRateHz / (2.0 * evenSpacingBefore (track, end)) };
    return model.band.lowHz < lowest.highHz || lowest.isFull (sampleRateHz) ? lowest : model.band;
}

bool removesNoiseIn (SampleRange range, const Track& track, const Model& model, const Timing& timing) noexcept
{
    return model.settings.noise == NoiseSource::level
           && track.hasDamage ({ range.start - timing.samplesIn (thinningHoldMs), range.end }, Damage::thinned);
}

double whiteNoiseOf (const Model& model) noexcept
{
    return model.settings.noise == NoiseSource::level ? powerFromDb (model.settings.noiseLevelDb) : 0.0;
}

SolvedNoise withStandIn (const Model& model, double density, double errorVariance) noexcept
{
    // In theory the gain is (1 + ratio) / density. But where the estimate's error outweighs the noise, such a gain
    // would magnify the least misfit, and there is little left for the denoiser to do.
    constexpr double usualError = 0.4, trustedRatio = 2.0;
    const auto ratio = (1.0 - density) * errorVariance / whiteNoiseOf (model);
    const auto finalShare = std::clamp (ratio / trustedRatio - 1.0, noiseKeptBy (model), 1.0);
    const auto gain = (1.0 + std::min (ratio, usualError * (1.0 - density))) / density;
    return { true, static_cast<float> (finalShare), static_cast<float> (gain) };
}

double noiseKeptBy (const Model& model) noexcept
{
    return amplitudeFromDb (-model.settings.maxReductionDb);
}
} // namespace sincere
