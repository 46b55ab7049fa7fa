#include "Engine/Repair/Solvers/Assumptions.h"

#include "Engine/Dsp/Decibels.h"

#include <utility>

namespace sincere
{
namespace
{
/// The distance between known samples if the last few before `end` are evenly spaced, or else 1.
int evenSpacingBefore (const DamageMap& damage, std::int64_t end) noexcept
{
    constexpr int intervalsNeeded = 24, widestSpacing = 32;
    int spacing = 0, intervals = -1, distance = 0;
    for (auto position = end - 1; position >= 0 && ++distance <= widestSpacing; --position)
    {
        if (damage[position] == Damage::thinned)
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

Assumptions Assumptions::of (const Model& model, SampleRate rate, std::int64_t timelineOffset) noexcept
{
    const auto& settings = model.settings;
    Assumptions assumptions { .prior = settings.prior,
                              .fixedLevels = model.fixedLevels,
                              .band = model.band,
                              .isConfined = settings.mode == Mode::reconstruct && ! model.band.isFull (rate.hz),
                              .channelsLinked = model.channelsLinked,
                              .channelsHelp = settings.link != Link::off };
    if (settings.noise == NoiseSource::level)
    {
        assumptions.noiseVariance = powerFromDb (settings.noiseLevelDb);
        assumptions.noiseKept = amplitudeFromDb (-settings.maxReductionDb);
    }
    if (settings.mode == Mode::demodulate && ! settings.iq)
        assumptions.carrier = { settings.carrierHz + settings.carrierFineHz, settings.phaseDegrees / 360.0,
                                timelineOffset };
    return assumptions;
}

Band Assumptions::supportNear (const Region& region, int channel, std::int64_t position) const noexcept
{
    if (isConfined)
        return band;
    if (prior == Prior::flat)
        return { 0.0, region.rate.hz / 2.0 };

    constexpr int lookAheadSamples = 128;
    const auto end = std::min (std::max (position, std::int64_t { 0 }) + lookAheadSamples, region.extent.end);
    const Band lowest { 0.0, region.rate.hz / (2.0 * evenSpacingBefore (region.channels[channel].damage, end)) };
    return band.lowHz < lowest.highHz || lowest.isFull (region.rate.hz) ? lowest : band;
}

bool Assumptions::removesNoiseIn (const Region& region, int channel, SampleRange range) const noexcept
{
    range.start -= region.rate.samplesIn (thinningHoldMs);
    return noiseVariance > 0.0 && region.channels[channel].damage.has (range, Damage::thinned);
}

SolvedNoise Assumptions::withStandIn (double density, double errorVariance) const noexcept
{
    // In theory the gain is (1 + ratio) / density. But where the estimate's error outweighs the noise, such a gain
    // would magnify the least misfit, and there is little left for the denoiser to do.
    constexpr double usualError = 0.4, trustedRatio = 2.0;
    const auto ratio = (1.0 - density) * errorVariance / noiseVariance;
    const auto finalShare = std::clamp (ratio / trustedRatio - 1.0, noiseKept, 1.0);
    const auto gain = (1.0 + std::min (ratio, usualError * (1.0 - density))) / density;
    return { true, static_cast<float> (finalShare), static_cast<float> (gain) };
}
} // namespace sincere
