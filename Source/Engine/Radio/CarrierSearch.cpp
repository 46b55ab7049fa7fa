#include "Engine/Radio/CarrierSearch.h"

#include "Engine/Dsp/Oscillator.h"

namespace sincere
{
namespace
{
constexpr double searchRangeHz = 205.0;
constexpr int searchesPerWindow = 4, searchPadding = 4;

/// The carrier's amplitude over the mean envelope: near 1 for clean AM, and under 0.3 for noise of any useful width.
constexpr double leastCoherenceToLock = 0.45;
} // namespace

CarrierSearch::CarrierSearch (double valueRateHz)
    : rateHz (valueRateHz), length (static_cast<int> (std::bit_ceil (static_cast<unsigned> (0.16 * rateHz)))),
      fft (searchPadding * length), values (length), envelopes (length), taper (length), inPhase (fft.size()),
      quadrature (fft.size()), inPhaseSpectrum (fft.bins()), quadratureSpectrum (fft.bins())
{
    // Hann, scaled to sum to one.
    for (int n = 0; n < length; ++n)
        taper[n] = static_cast<float> ((1.0 - phasorAt ((n + 0.5) / length).real()) / length);
}

void CarrierSearch::reset() noexcept
{
    count = 0;
}

void CarrierSearch::push (std::complex<float> mean, float meanEnvelope) noexcept
{
    values[count] = mean;
    envelopes[count++] = meanEnvelope;
}

std::optional<CarrierSearch::Find> CarrierSearch::find() noexcept
{
    if (count < length || count % (length / searchesPerWindow) != 0)
        return std::nullopt;

    double level = 0.0, earlyLevel = 0.0;
    for (int n = 0; n < length; ++n)
    {
        const auto value = taper[n] * values[count - length + n];
        inPhase[n] = value.real();
        quadrature[n] = value.imag();
        level += taper[n] * envelopes[count - length + n];
        earlyLevel += n < length / 4 ? envelopes[count - length + n] * 4.0 / length : 0.0;
    }

    // A signal that began inside the window would give a wrong level.
    if (level < 1e-12 || earlyLevel < 0.7 * level)
        return std::nullopt;

    const auto offsetHz = strongestFrequencyHz();
    Oscillator towardsNewest (-offsetHz / rateHz, offsetHz * (length - 1) / rateHz);
    std::complex<double> carrier;
    for (int n = 0; n < length; ++n)
        carrier += multiply ({ inPhase[n], quadrature[n] }, towardsNewest.next());

    if (std::abs (carrier) < leastCoherenceToLock * level)
        return std::nullopt;
    return Find { offsetHz, std::arg (carrier) / (2.0 * std::numbers::pi), level };
}

double CarrierSearch::strongestFrequencyHz() noexcept
{
    fft.forward (inPhase.data(), inPhaseSpectrum.data());
    fft.forward (quadrature.data(), quadratureSpectrum.data());
    const auto magnitudeAt = [this] (int bin)
    {
        const auto turned = multiply ({ 0.0f, bin < 0 ? -1.0f : 1.0f }, quadratureSpectrum[std::abs (bin)]);
        return std::sqrt (std::norm (std::complex<double> (inPhaseSpectrum[std::abs (bin)] + turned)));
    };

    const auto binHz = rateHz / fft.size();
    const auto lastBin = static_cast<int> (searchRangeHz / binHz);
    int peak = 0;
    for (int bin = -lastBin; bin <= lastBin; ++bin)
        peak = magnitudeAt (bin) > magnitudeAt (peak) ? bin : peak;

    // The top of the parabola through the peak and its neighbours.
    const auto below = magnitudeAt (peak - 1), above = magnitudeAt (peak + 1);
    const auto curvature = 2.0 * magnitudeAt (peak) - below - above;
    return binHz * (peak + (curvature > 0.0 ? std::clamp (0.5 * (above - below) / curvature, -1.0, 1.0) : 0.0));
}
} // namespace sincere
