#pragma once

#include "Engine/Dsp/Ring.h"

#include <complex>

namespace sincere
{
/// Measures the constant that a receiver adds to I and Q: their tapered mean over up to five seconds or so.
/// A carrier, or a note, at the capture's centre also leaves a mean, so it is believed only if the carrier is clear of
/// it, and if it stands above both its neighbours and its mirror image in the other sideband.
class DcSpike
{
public:
    /// Sums over a group of samples, at the centre and at as far beyond the carrier.
    struct Sums
    {
        std::complex<double> centre, mirror;
    };

    DcSpike (int groupSamples, double sampleRateHz);
    void reset() noexcept;

    /// For when the signal has changed. The offset stands until there is a new one.
    void restart() noexcept;

    /// `clearanceHz` is how far the carrier is, at least, from the centre.
    void push (const Sums&, double clearanceHz, bool carrierIsAbove) noexcept;

    std::complex<double> offset() const noexcept { return smoothed; }

private:
    struct Value
    {
        Sums sums;
        double clearanceHz = 0.0;
    };

    void measure (bool carrierIsAbove) noexcept;

    double valueSamples, valueSeconds;
    Ring<Value> values;
    Sums pending;
    std::int64_t groups = 0;
    std::complex<double> measured, smoothed;
};
} // namespace sincere
