#include "Engine/Radio/Modem.h"

#include "Engine/Dsp/Oscillator.h"

namespace sincere
{
RadioRoute RadioRoute::of (const Settings& settings) noexcept
{
    if (! settings.isRadio())
        return {};
    return { settings.mode == Mode::demodulate ? Direction::receive : Direction::send, settings.scheme, settings.iq,
             settings.iq && settings.swapIq };
}

Modem::Modem (const Timing& timing)
    : sampleRateHz (timing.sampleRateHz), carrier (timing), encoder (sampleRateHz), decoder (sampleRateHz),
      preEmphasis (timing, EmphasisFilter::Direction::apply), deEmphasis (timing, EmphasisFilter::Direction::undo)
{
}

void Modem::reset() noexcept
{
    carrier.reset();
    encoder.reset();
    decoder.reset();
    preEmphasis.reset();
    deEmphasis.reset();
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

void Modem::afterFilter (Tick tick, RadioRoute route, Carrier::Tuning tuning, Emphasis emphasis) noexcept
{
    if (route.direction == RadioRoute::Direction::receive && route.scheme == Scheme::cquam)
    {
        const auto mixerCycles =
            cyclesAt (tick.timelinePosition, tuning.frequencyHz, sampleRateHz) + tuning.phaseCycles;
        decoder.process (tick.first, tick.second, { route.iq, -tuning.frequencyHz, -mixerCycles });
        deEmphasis.process (tick.first, tick.second, emphasis);
    }
    if (route.direction != RadioRoute::Direction::send)
        return;

    if (route.scheme == Scheme::cquam)
    {
        preEmphasis.process (tick.first, tick.second, emphasis);
        encoder.process (tick.first, tick.second, tick.timelinePosition);
    }

    const auto phasors = carrier.nextTick (tuning, tick.timelinePosition);
    const auto inPhase = route.swapIq ? tick.second : tick.first, quadrature = route.swapIq ? tick.first : tick.second;
    for (std::size_t n = 0; n < phasors.size(); ++n)
    {
        const auto sent = multiply ({ tick.first[n], -tick.second[n] }, phasors[n]);
        inPhase[n] = sent.real();
        quadrature[n] = route.iq ? sent.imag() : sent.real();
    }
}

float Modem::varianceGain (double highestHz) const noexcept
{
    return decoder.varianceGain() * static_cast<float> (deEmphasis.powerGainBelow (highestHz));
}

RadioStatus Modem::status() const noexcept
{
    auto status = decoder.status();
    status.limiterGain = encoder.limiterGain();
    return status;
}
} // namespace sincere
