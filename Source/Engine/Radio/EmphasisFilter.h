#pragma once

#include "Engine/Dsp/Fade.h"
#include "Engine/Timing.h"

#include <array>
#include <span>

namespace sincere
{
/// NRSC-1's treble shelf for left and right, or its inverse. Switching it is crossfaded.
class EmphasisFilter
{
public:
    // clang-format off
    enum class Direction { apply, undo };
    // clang-format on

    EmphasisFilter (const Timing&, Direction);

    /// The next setting applies at once.
    void reset() noexcept;

    /// In place.
    void process (std::span<float> left, std::span<float> right, Emphasis) noexcept;

    /// The mean squared gain up to a frequency, as it is now set: what it makes of white noise.
    double powerGainBelow (double highestHz) const noexcept;

private:
    double zeroHz, poleHz, zero, pole, gain;
    std::array<double, 2> states {};
    Fade fade;
    bool hasStarted = false, isOn = false;
};
} // namespace sincere
