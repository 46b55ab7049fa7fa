#include "Engine/Radio/Carrier.h"

#include "Engine/Dsp/Oscillator.h"

#include <utility>

namespace sincere
{
Carrier::Carrier (const Timing& timing)
    : sampleRateHz (timing.sampleRateHz), current { .turns = Buffer<std::complex<double>> (timing.tickSamples) },
      previous (current), fade (timing.fadeSamples), phasors (timing.tickSamples), fadingPhasors (timing.tickSamples)
{
}

void Carrier::reset() noexcept
{
    fade.finish();
    isTuned = false;
}

std::span<const std::complex<float>> Carrier::nextTick (Tuning tuning, std::int64_t timelinePosition) noexcept
{
    if (! isTuned || (tuning != current.tuning && ! fade.isRunning()))
    {
        std::swap (current, previous);
        current.tuning = tuning;
        Oscillator oscillator (tuning.frequencyHz / sampleRateHz);
        for (auto& turn : current.turns)
            turn = oscillator.next();
        if (std::exchange (isTuned, true))
            fade.start();
    }

    render (current, timelinePosition, phasors);
    if (fade.isRunning())
    {
        render (previous, timelinePosition, fadingPhasors);
        const auto length = static_cast<int> (phasors.size());
        for (int n = 0; n < length; ++n)
            phasors[n] += (1.0f - fade.weightAt (n)) * (fadingPhasors[n] - phasors[n]);
        fade.advance (length);
    }
    return phasors;
}

void Carrier::render (const Wave& wave, std::int64_t timelinePosition,
                      std::span<std::complex<float>> tick) const noexcept
{
    const auto first =
        phasorAt (cyclesAt (timelinePosition, wave.tuning.frequencyHz, sampleRateHz) + wave.tuning.phaseCycles);
    for (std::size_t n = 0; n < tick.size(); ++n)
        tick[n] = std::complex<float> (multiply (first, wave.turns[n]));
}
} // namespace sincere
