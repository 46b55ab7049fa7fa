#pragma once

#include "Engine/Dsp/Fade.h"
#include "Engine/Dsp/Ticks.h"
#include "Engine/Output/Blend.h"
#include "Engine/Timing.h"

namespace sincere
{
/// Listen, mix, gain and bypass, which together are two gains: one for the result and one for the aligned input.
class OutputMixer
{
public:
    static Blend gainsFor (const Settings&) noexcept;

    OutputMixer (const Timing& timing, int outputChannels) : channels (outputChannels), fade (timing.fadeSamples) {}

    /// The next settings apply at once.
    void reset() noexcept;
    void setSettings (const Settings& settings) noexcept { wanted = gainsFor (settings); }

    /// Call once a tick, before the rest.
    void advance (int tickSamples) noexcept;

    bool needsInput() const noexcept { return fade.isRunning() || current.input != 0.0f; }
    float resultGain() const noexcept { return current.result; }

    /// Replaces the result with the output. `input` is read only if `needsInput()`.
    void mix (const Ticks& result, const Ticks& input) const noexcept;

private:
    int channels;
    Blend wanted, current, previous;
    Fade fade;
    bool hasStarted = false;
};
} // namespace sincere
