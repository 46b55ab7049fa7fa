#pragma once

#include "Gp/Kernel.h"
#include "Gp/Observations.h"

#include <optional>

namespace sincere::gp
{
/// Half the sampling rate of even times. For uneven ones, that of their closer pairs.
double highestResolvableFrequency (const Observations&);

/// A tapered periodogram at uneven times, and the first guesses that training reads from it.
class Periodogram
{
public:
    /// The trend must already be out of the values.
    Periodogram (const Observations&, double highestFrequency);

    /// One-sided.
    double averageDensity (Band) const;

    /// The level of noise, and of what uneven sampling smears over all frequencies.
    double floor() const { return floorDensity; }

    /// The band that, with one level inside and a lower one outside, has the best Whittle likelihood.
    Band strongestBand (std::optional<double> carrier, std::optional<double> bandwidth) const;

    /// From the lowest to the highest frequency that stands clear of the floor, and the strongest band.
    Band occupiedBand() const;

    /// Up to `most` frequencies at which the level changes.
    std::vector<double> changePoints (size_t most) const;

    /// The frequencies of the `count` highest peaks that are this far apart, highest first.
    std::vector<double> peaks (size_t count, double separation) const;

    /// The frequency below which this share of the band's power lies.
    double quantile (double share, Band) const;

private:
    size_t binOf (double frequency) const;
    double powerBetween (size_t begin, size_t end) const { return cumulative[end] - cumulative[begin]; }
    double whittle (double power, size_t binCount) const;
    std::vector<size_t> candidateEdges() const;

    double step = 0.0, independentPerBin = 1.0, floorDensity = 0.0;
    std::vector<double> bins, cumulative; ///< Bin k covers [k, k + 1) * step.
};
} // namespace sincere::gp
