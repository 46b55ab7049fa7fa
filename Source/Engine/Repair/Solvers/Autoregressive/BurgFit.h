#pragma once

#include "Engine/Dsp/Ring.h"

namespace sincere
{
/// Fits an autoregressive model by Burg's method, a few orders at a time, trusting the newest samples most.
/// At any point it holds a stable model of the order reached.
class BurgFit
{
public:
    BurgFit (int highestOrder, int lengthSamples);

    /// Starts afresh on the samples before `end`, as if they had white noise of this standard deviation too.
    void start (const Ring<float>& samples, std::int64_t end, float noise = 0.0f) noexcept;
    void advanceTo (int newOrder) noexcept;
    int orderReached() const noexcept { return order; }

    /// The filter a, with a[0] = 1, that turns the signal into white innovations.
    std::span<const double> whitener() const noexcept { return std::span (coefficients).first (order + 1); }
    double innovationVariance() const noexcept { return variance; }
    double signalVariance() const noexcept { return power; }

private:
    int length, order = 0;
    float reflection = 0.0f;
    double variance = 0.0, power = 0.0;
    Buffer<double> coefficients;

    /// At order m, forward[n] and backward[n] are the errors of order m - 1 at samples n + m and n.
    Buffer<float> forward, backward, weights, floorNoise;
};
} // namespace sincere
