#include "Engine/Repair/Solvers/Kalman/RecentSpectrum.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
/// The mean of first * second, weighted by the taper's square.
constexpr Vectorised taperedMean = [] (const float* first, const float* second,
                                       std::span<const float> taper) noexcept -> double
{
    float sum = 0.0f, weight = 0.0f;
#pragma omp simd reduction(+ : sum, weight)
    for (std::size_t n = 0; n < taper.size(); ++n)
    {
        sum += taper[n] * taper[n] * first[n] * second[n];
        weight += taper[n] * taper[n];
    }
    return sum / weight;
};
} // namespace

RecentSpectrum::RecentSpectrum (SampleRate rate, Config config)
    : binHz (rate.hz / config.frameSamples), periodogram (config.frameSamples), taper (hannTaper (frameSamples())),
      frame (frameSamples()), isUndamaged (frameSamples() + 1), binLevels (periodogram.bins())
{
    if (config.isCausal)
        fillAsymmetricTaper (taper, frameSamples() / 8);
}

void RecentSpectrum::reset() noexcept
{
    std::fill (binLevels.begin(), binLevels.end(), 0.0f);
    samplePower = alias = 0.0;
    share = 1.0;
}

bool RecentSpectrum::gather (const Region::Channel& channel, std::int64_t frameEnd) noexcept
{
    const auto start = frameEnd - frameSamples();
    channel.observed.read (start, frame);
    for (int n = 0; n < frameSamples(); ++n)
    {
        isUndamaged[n] = float (start + n >= 0) * float (channel.damage[start + n] == Damage::none);
        frame[n] *= isUndamaged[n];
    }

    const auto frameShare = taperedMean (isUndamaged.data(), isUndamaged.data(), taper);
    constexpr double fewestSamplesToChange = 2.0, anySample = 1e-9;
    if (frameShare < (samplePower > 0.0 ? fewestSamplesToChange : anySample) / frameSamples())
        return false;
    share = frameShare;
    samplePower = taperedMean (frame.data(), frame.data(), taper) / share;
    return true;
}

void RecentSpectrum::measureUndamaged (const Region::Channel& channel, std::int64_t frameEnd) noexcept
{
    if (! gather (channel, frameEnd))
        return;

    // Scattered losses turn part of the spectrum into a white floor, and a burst hardly any. How often an undamaged
    // sample is followed by another tells the two apart, less a margin for chance.
    const auto followed = taperedMean (isUndamaged.data(), isUndamaged.data() + 1, taper) / share;
    constexpr double marginForChance = 0.25;
    const auto coherence = std::max (share, followed - marginForChance * (1.0 - followed));
    alias = samplePower * std::max (0.0, 1.0 - coherence) / coherence;
    periodogram.measure (frame, taper, binLevels);
    for (auto& level : binLevels)
        level *= static_cast<float> (1.0 / (share * coherence));
}

void RecentSpectrum::measureRepaired (const Region::Channel& channel, std::int64_t frameEnd) noexcept
{
    if (! gather (channel, frameEnd))
        return;

    const auto start = frameEnd - frameSamples();
    for (int n = 0; n < frameSamples(); ++n)
        frame[n] += (1.0f - isUndamaged[n]) * channel.mean[start + n];
    periodogram.measure (frame, taper, binLevels);

    for (int n = 0; n < frameSamples(); ++n)
        frame[n] = std::sqrt ((1.0f - isUndamaged[n]) * channel.variance[start + n]);
    alias = taperedMean (frame.data(), frame.data(), taper);
}

std::span<const float> RecentSpectrum::levelsIn (Band band) const noexcept
{
    const auto lastBin = static_cast<long> (binLevels.size()) - 1;
    const auto first = std::min (std::lround (band.lowHz / binHz), lastBin);
    const auto last = std::clamp (std::lround (band.highHz / binHz), first, lastBin);
    return levels().subspan (first, last - first + 1);
}
} // namespace sincere
