#include "Engine/Hum/HumSynthesiser.h"

#include "Engine/Dsp/Vectorised.h"

#include <numbers>

namespace sincere
{
namespace
{
/// Read along straight lines, a table this long errs by -75 dB at the 30th harmonic and by -40 dB at the 240th.
constexpr int wavetableBits = 12, wavetableSize = 1 << wavetableBits;

/// The programme is not Gaussian, and its level is estimated from the same frames as the line.
constexpr float varianceShortfall = 2.0f;

std::uint32_t wavetablePhase (double radians) noexcept
{
    const auto cycles = radians * (0.5 * std::numbers::inv_pi);
    return static_cast<std::uint32_t> (std::llround ((cycles - std::floor (cycles)) * 0x1p32));
}

constexpr Vectorised addWavetable = [] (const float* table, std::uint32_t phase, std::uint32_t phasePerSample,
                                        float gain, float gainPerSample, std::span<float> tick) noexcept
{
    const auto samples = static_cast<int> (tick.size());
#pragma omp simd
    for (int n = 0; n < samples; ++n)
    {
        const auto now = phase + phasePerSample * static_cast<std::uint32_t> (n);
        const auto index = static_cast<int> (now >> (32 - wavetableBits));
        const auto fraction = static_cast<float> (static_cast<int> ((now << wavetableBits) >> 8)) * 0x1p-24f;
        tick[n] += (gain + gainPerSample * static_cast<float> (n))
                   * (table[index] + fraction * (table[index + 1] - table[index]));
    }
};
} // namespace

HumSynthesiser::HumSynthesiser (int hopSamples, const NarrowBand& narrowBand)
    : hop (hopSamples), band (narrowBand), fft (wavetableSize), spectrum (fft.bins())
{
    for (auto& cycle : cycles)
        cycle.table.resize (wavetableSize + 1);
}

void HumSynthesiser::reset() noexcept
{
    for (auto& cycle : cycles)
        cycle.power = cycle.variance = 0.0f;
    samplesPlayed = 0;
}

void HumSynthesiser::prepare (const HarmonicFit* fit, double index) noexcept
{
    auto& cycle = cycles.back();
    cycle.power = cycle.variance = 0.0f;
    if (fit == nullptr)
        return;

    const auto mains = fit->phase().at (index);
    cycle.phase = wavetablePhase (mains.radians);
    cycle.phasePerSample = wavetablePhase (mains.radiansPerFrame / hop);
    cycle.frequencyHz = fit->phase().frequencyHz (mains);

    const auto presence = 1.0f / (1.0f + std::exp (-fit->evidence().forPresenceAt (static_cast<int> (index))));
    const auto basis = band.basisAt (index);
    std::fill (spectrum.begin(), spectrum.end(), 0.0f);
    int harmonic = 0;
    for (const auto& posterior : fit->posteriors())
    {
        ++harmonic;
        cycle.variance += presence * varianceShortfall * 0.5f * posterior.variance;
        if (posterior.coefficients[0] == 0.0f)
            continue;

        // The mean of a phasor shrinks as its phase grows uncertain.
        const auto shrinkage = std::exp (static_cast<float> (-0.5 * harmonic * harmonic * mains.phaseVariance));
        const auto gain = fit->hasStopped (harmonic, index) ? 0.0f : presence * shrinkage;
        const auto amplitude = posterior.meanAt (basis);
        const auto power = 0.5f * std::norm (amplitude);
        spectrum[harmonic] = 0.5f * gain * amplitude;
        cycle.power += gain * gain * power;
        cycle.variance += (presence - gain * gain) * power;
    }
    fft.inverse (spectrum.data(), cycle.table.data());
    cycle.table.back() = cycle.table.front();
}

void HumSynthesiser::beginHop() noexcept
{
    std::rotate (cycles.begin(), cycles.begin() + 1, cycles.end());
    samplesPlayed = 0;
}

float HumSynthesiser::play (std::span<float> tick) noexcept
{
    const auto slope = 1.0f / static_cast<float> (hop), risen = slope * static_cast<float> (samplesPlayed);
    const auto add = [tick] (const Cycle& cycle, int samplesPastLoudest, float gain, float gainPerSample)
    {
        if (cycle.power > 0.0f)
            addWavetable (cycle.table.data(),
                          cycle.phase + cycle.phasePerSample * static_cast<std::uint32_t> (samplesPastLoudest),
                          cycle.phasePerSample, gain, gainPerSample, tick);
        return gain * cycle.variance;
    };

    std::fill (tick.begin(), tick.end(), 0.0f);
    auto variance = add (cycles[0], samplesPlayed, 1.0f - risen, -slope);
    variance += add (cycles[1], samplesPlayed - hop, risen, slope);
    samplesPlayed += static_cast<int> (tick.size());
    return variance;
}
} // namespace sincere
