#include "Engine/Repair/Sparse/RecentSpectrum.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
int spectrumFrameSamples (const Timing& timing) noexcept
{
    const auto samples = static_cast<unsigned> (timing.samplesIn (timing.window == Window::live ? 47.0 : 94.0));
    return static_cast<int> (std::clamp (std::bit_floor (samples), 512U, 8192U));
}

/// The mean of first * second, weighted by the taper's square.
SINCERE_VECTORISED double taperedMean (const float* first, const float* second, std::span<const float> taper) noexcept
{
    float sum = 0.0f, weight = 0.0f;
#pragma omp simd reduction(+ : sum, weight)
    for (std::size_t n = 0; n < taper.size(); ++n)
    {
        sum += taper[n] * taper[n] * first[n] * second[n];
        weight += taper[n] * taper[n];
    }
    return sum / weight;
}
} // namespace

RecentSpectrum::RecentSpectrum (const Timing& timing)
    : binHz (timing.sampleRateHz / spectrumFrameSamples (timing)), periodogram (spectrumFrameSamples (timing)),
      taper (hannTaper (frameSamples())), frame (frameSamples()), isUndamaged (frameSamples() + 1),
      binLevels (periodogram.bins())
{
    if (timing.window == Window::live)
        fillAsymmetricTaper (taper, frameSamples() / 8);
}

void RecentSpectrum::reset() noexcept
{
    std::fill (binLevels.begin(), binLevels.end(), 0.0f);
    samplePower = alias = 0.0;
    share = 1.0;
}

bool RecentSpectrum::gather (const Track& track, std::int64_t frameEnd) noexcept
{
    const auto start = frameEnd - frameSamples();
    track.received().read (start, frame);
    for (int n = 0; n < frameSamples(); ++n)
    {
        isUndamaged[n] = float (start + n >= 0) * float (track.damageAt (start + n) == Damage::none);
        frame[n] *= isUndamaged[n];
    }

    const auto frameShare = taperedMean (isUndamaged.data(), isUndamaged.data(), taper);
    if (frameShare < (samplePower > 0.0 ? 2.0 : 1e-9) / frameSamples())
        return false;
    share = frameShare;
    samplePower = taperedMean (frame.data(), frame.data(), taper) / share;
    return true;
}

void RecentSpectrum::measureUndamaged (const Track& track, std::int64_t frameEnd) noexcept
{
    if (! gather (track, frameEnd))
        return;

    // Scattered losses turn part of the spectrum into a white floor, and a burst hardly any. How often an undamaged
    // sample is followed by another tells the two apart, less a margin for chance.
    const auto followed = taperedMean (isUndamaged.data(), isUndamaged.data() + 1, taper) / share;
    const auto coherence = std::max (share, followed - 0.25 * (1.0 - followed));
    alias = samplePower * std::max (0.0, 1.0 - coherence) / coherence;
    periodogram.measure (frame, taper, binLevels);
    for (auto& level : binLevels)
        level *= static_cast<float> (1.0 / (share * coherence));
}

void RecentSpectrum::measureRepaired (const Track& track, std::int64_t frameEnd) noexcept
{
    if (! gather (track, frameEnd))
        return;

    const auto start = frameEnd - frameSamples();
    for (int n = 0; n < frameSamples(); ++n)
        frame[n] += (1.0f - isUndamaged[n]) * track.estimate()[start + n];
    periodogram.measure (frame, taper, binLevels);

    for (int n = 0; n < frameSamples(); ++n)
        frame[n] = std::sqrt ((1.0f - isUndamaged[n]) * track.varianceAt (start + n));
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
