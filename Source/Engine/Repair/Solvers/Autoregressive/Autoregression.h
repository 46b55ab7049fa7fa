#pragma once

#include "Engine/Repair/Solvers/Autoregressive/BurgFit.h"
#include "Engine/Repair/Solvers/Autoregressive/CensoredGaussian.h"

namespace sincere
{
/// A Gaussian process in which sum (a[k] x[n - k]) is white noise: its spectrum is that variance over |A|^2.
class Autoregression
{
public:
    Autoregression (int highestOrder, int longestForecastSamples);
    void adopt (const BurgFit&) noexcept;

    int order() const noexcept { return currentOrder; }

    /// a, followed by zeros up to the highest order.
    std::span<const double> whitener() const noexcept { return coefficients; }
    double innovationVariance() const noexcept { return variance; }

    /// The power of the audio that it was fitted to.
    double signalVariance() const noexcept { return power; }

    /// `samples` starts order() before the first innovation.
    void whiten (std::span<const double> samples, std::span<double> innovations) const noexcept;

    /// Fills the precision and the information vector of what must be added to the samples at these ascending offsets,
    /// given the innovations with those samples as they stand. There may be as many innovations as the highest order.
    void condition (std::span<const int> offsets, std::span<const double> innovations, CensoredGaussian&,
                    std::span<double> information) const noexcept;

    /// The variance of a forecast over the innovations', with this many unknown samples before it.
    /// Each distance beyond the furthest asked for since adopt() costs order() steps.
    double forecastVariance (std::int64_t distance) noexcept;

private:
    int currentOrder = 0, knownVariances = 0;
    double variance = 0.0, power = 0.0;
    Buffer<double> coefficients, reversed;
    mutable Buffer<double> lagProducts;
    Buffer<double> impulseResponse, variances;
};
} // namespace sincere
