#include "Engine/Radio/Modem.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Radio/Cquam.h"

namespace sincere
{
RadioRoute RadioRoute::of (const Settings& settings) noexcept
{
    if (! settings.isRadio())
        return {};
    return { settings.mode == Mode::demodulate ? Direction::receive : Direction::send, settings.scheme, settings.iq,
             settings.iq && settings.swapIq };
}

Modem::Modem (const Timing& timing) : sampleRateHz (timing.sampleRateHz), carrier (timing), decoder (sampleRateHz) {}

void Modem::reset() noexcept
{
    carrier.reset();
    decoder.reset();
}

// Throughout, the baseband is L - iR, because Re ((L - iR) exp (i theta)) = L cos (theta) + R sin (theta).

void Modem::beforeFilter (Tick tick, RadioRoute route, Carrier::Tuning tuning) noexcept
{
    if (route.direction != RadioRoute::Direction::receive)
        return;

    const auto phasors = carrier.nextTick (tuning, tick.timelinePosition);
    const auto inPhase = route.swapIq ? tick.second : tick.first, quadrature = route.swapIq ? tick.first : tick.second;
    for (std::size_t n = 0; n < phasors.size(); ++n)
    {
        // A real signal has half its amplitude at negative frequencies, which the filter will remove.
        const auto received = route.iq ? std::complex (inPhase[n], quadrature[n]) : std::complex (2.0f * inPhase[n]);
        const auto baseband = multiply (received, std::conj (phasors[n]));
        tick.first[n] = baseband.real();
        tick.second[n] = -baseband.imag();
    }
}

void Modem::afterFilter (Tick tick, RadioRoute route, Carrier::Tuning tuning) noexcept
{
    if (route.direction == RadioRoute::Direction::receive && route.scheme == Scheme::cquam)
        decoder.process (tick.first, tick.second);
    if (route.direction != RadioRoute::Direction::send)
        return;

    if (route.scheme == Scheme::cquam)
        encodeCquam (tick);

    const auto phasors = carrier.nextTick (tuning, tick.timelinePosition);
    const auto inPhase = route.swapIq ? tick.second : tick.first, quadrature = route.swapIq ? tick.first : tick.second;
    for (std::size_t n = 0; n < phasors.size(); ++n)
    {
        const auto sent = multiply ({ tick.first[n], -tick.second[n] }, phasors[n]);
        inPhase[n] = sent.real();
        quadrature[n] = route.iq ? sent.imag() : sent.real();
    }
}

void Modem::encodeCquam (Tick tick) const noexcept
{
    // The envelope doubles at 100% modulation, which is then full scale.
    constexpr double carrierAmplitude = 0.5;

    Oscillator pilot (cquam::pilotHz / sampleRateHz, cyclesAt (tick.timelinePosition, cquam::pilotHz, sampleRateHz));
    for (std::size_t n = 0; n < tick.first.size(); ++n)
    {
        const double left = tick.first[n], right = tick.second[n];
        const auto envelope = std::max (1.0 + left + right, 0.0);
        const auto difference = left - right + cquam::pilotDepth * pilot.next().imag();
        const auto scale =
            carrierAmplitude * envelope / std::sqrt (envelope * envelope + difference * difference + 1e-30);
        tick.first[n] = static_cast<float> (scale * envelope);
        tick.second[n] = static_cast<float> (-scale * difference);
    }
}
} // namespace sincere
