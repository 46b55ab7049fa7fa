#pragma once

namespace sincere
{
/// What the C-QUAM receiver has found, and what the transmitter does.
struct RadioStatus
{
    bool locked = false;

    /// The carrier's distance from where it was tuned.
    double offsetHz = 0.0;

    /// Without the 25 Hz pilot the output is mono.
    bool pilot = false;

    /// Below 1 while the programme is turned down so as not to overmodulate.
    double limiterGain = 1.0;
};
} // namespace sincere
