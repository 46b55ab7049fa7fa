#include "Engine/Output/OutputMixer.h"

#include "Engine/Dsp/Decibels.h"

#include <utility>

namespace sincere
{
void OutputMixer::reset() noexcept
{
    fade.finish();
    hasStarted = false;
}

Blend OutputMixer::gainsFor (const Settings& settings) noexcept
{
    const auto gain = static_cast<float> (amplitudeFromDb (settings.gainDb));
    const auto blend = settings.isRadio() ? Blend() : Blend::of (settings.listen, settings.mixPercent);
    return settings.bypass ? Blend { 0.0f, 1.0f } : Blend { gain * blend.result, gain * blend.input };
}

void OutputMixer::advance (int tickSamples) noexcept
{
    fade.advance (tickSamples);
    if (! std::exchange (hasStarted, true))
        current = wanted;

    if (wanted != current && ! fade.isRunning())
    {
        previous = std::exchange (current, wanted);
        fade.start();
    }
}

void OutputMixer::mix (const Ticks& result, const Ticks& input) const noexcept
{
    if (! fade.isRunning() && current == Blend {})
        return;

    for (int channel = 0; channel < channels; ++channel)
    {
        const auto output = result[channel], dry = input[channel];
        const auto length = static_cast<int> (output.size());
        const auto blend = [&] (Blend gains, int n) { return gains.result * output[n] + gains.input * dry[n]; };

        if (fade.isRunning())
            for (int n = 0; n < length; ++n)
                output[n] = blend (previous, n) + fade.weightAt (n) * (blend (current, n) - blend (previous, n));
        else if (current == Blend { 0.0f, 1.0f })
            std::copy (dry.begin(), dry.end(), output.begin());
        else
            for (int n = 0; n < length; ++n)
                output[n] = blend (current, n);
    }
}
} // namespace sincere
