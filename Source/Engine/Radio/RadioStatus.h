#pragma once

namespace sincere
{
/// What the C-QUAM receiver has found.
struct RadioStatus
{
    bool locked = false;

    /// The carrier's distance from where it was tuned.
    double offsetHz = 0.0;

    /// Without the 25 Hz pilot the output is mono.
    bool pilot = false;
};
} // namespace sincere
