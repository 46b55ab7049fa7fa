#include "Engine/Repair/Sparse/SteadyFlatMean.h"

namespace sincere
{
namespace
{
constexpr int circleSamples = 32768, ticksPerIteration = 4;

/// Beyond this ratio of the two levels the iteration is too slow, and the tails no longer matter.
constexpr double widestContrast = 12.0;

/// No tick of steady sound has this many times the prior's variance.
constexpr double unsteadyRatio = 5.0;
} // namespace

SteadyFlatMean::SteadyFlatMean (const Timing& streamTiming)
    : timing (streamTiming), fft (circleSamples), spectrum (circleSamples / 2 + 1), completed (circleSamples),
      isFree (circleSamples), inBand (circleSamples)
{
}

void SteadyFlatMean::advance (const Track& track, Band band, double processVariance, double whiteVariance) noexcept
{
    const auto contrast = 1.0 + processVariance * timing.sampleRateHz / (2.0 * band.widthHz() * whiteVariance);
    if (processVariance == 0.0 || ! (contrast < widestContrast && contrast > 1.0 / widestContrast))
        return stop();

    // Channels take turns, so that no block pays for them all.
    if ((track.end() / timing.tickSamples + track.channel()) % ticksPerIteration != 0)
        return;

    const auto released = track.pending().start, end = std::min (track.end(), released + circleSamples / 4);
    if (errorLeft == 1.0f)
    {
        completed.clear();
        std::fill_n (&isFree[0], circleSamples, 1.0f);
        peakPower = load (track, { std::max (track.oldest(), released - circleSamples / 2), released });
    }

    const auto retained = 1.0f - 8.0f * static_cast<float> (ticksPerIteration * timing.tickSamples) / circleSamples;
    peakPower = std::max (retained * peakPower, load (track, { released, end }));
    if (peakPower > unsteadyRatio * (processVariance + whiteVariance))
        return stop();

    for (auto position = end; position < end + circleSamples / 4; ++position)
    {
        completed[position] *= isFree[position];
        isFree[position] = 1.0f;
    }
    gain = static_cast<float> (1.0 - 1.0 / contrast);
    iterate (band);
    errorLeft *= std::abs (gain) / (2.0f - gain);
}

float SteadyFlatMean::load (const Track& track, SampleRange range) noexcept
{
    // A few samples are not enough to call a tick loud.
    constexpr float fewestSamples = 16.0f;
    auto peak = 0.0f;
    for (auto start = range.start; start < range.end; start += timing.tickSamples)
    {
        auto energy = 0.0f, count = 0.0f;
        for (auto position = start; position < std::min (start + timing.tickSamples, range.end); ++position)
        {
            const auto isKnown = static_cast<float> (position >= 0 && track.damageAt (position) == Damage::none);
            const auto sample = isKnown * track.received()[position];
            isFree[position] = 1.0f - isKnown;
            completed[position] = sample + isFree[position] * completed[position];
            energy += sample * sample;
            count += isKnown;
        }
        peak = std::max (peak, energy / std::max (count, fewestSamples));
    }
    return peak;
}

void SteadyFlatMean::iterate (Band band) noexcept
{
    fft.forward (&completed[0], spectrum.data());

    // A bin at an edge counts by the share of it that is inside. The spectrum's two ends are no edges.
    const auto binsPerHz = circleSamples / timing.sampleRateHz;
    const auto low = static_cast<float> (band.lowHz > 0.0 ? band.lowHz * binsPerHz : -1.0);
    const auto high =
        static_cast<float> (2.0 * band.highHz < timing.sampleRateHz ? band.highHz * binsPerHz : circleSamples);
    for (int bin = 0; bin < std::ssize (spectrum); ++bin)
        spectrum[bin] *=
            2.0f / circleSamples * std::clamp (std::min (float (bin) - low, high - float (bin)) + 0.5f, 0.0f, 1.0f);
    fft.inverse (spectrum.data(), &inBand[0]);

    // The system's eigenvalues lie between 1 and 1 - gain, and this step treats both ends alike.
    const auto step = 2.0f / (2.0f - gain);
    for (int n = 0; n < circleSamples; ++n)
        completed[n] += step * isFree[n] * (gain * inBand[n] - completed[n]);
}
} // namespace sincere
