#pragma once

#include <cmath>

namespace sincere
{
/// The spectrogram's vertical axis, from 0 Hz to the Nyquist frequency. It is logarithmic above a knee, which leaves
/// room for hum at the bottom and for hiss at the top.
struct FrequencyAxis
{
    static constexpr double kneeOverNyquist = 0.01;

    double nyquistHz = 24000.0;

    /// From 0 at the bottom to 1 at the top.
    double proportionOf (double hz) const noexcept { return std::log1p (hz / kneeHz()) / span(); }
    double hzAt (double proportion) const noexcept { return kneeHz() * std::expm1 (proportion * span()); }

private:
    double kneeHz() const noexcept { return kneeOverNyquist * nyquistHz; }
    static double span() noexcept { return std::log1p (1.0 / kneeOverNyquist); }
};
} // namespace sincere
