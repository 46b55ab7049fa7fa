#pragma once

#include "Engine/Dsp/Buffer.h"

#include <span>

namespace sincere
{
/// Levinson's recursion from an autocorrelation to a prediction-error filter, a few orders at a time if need be.
/// Only the constructor allocates.
class Levinson
{
public:
    explicit Levinson (int largestOrder);

    /// Starts at order 0 towards order `lags.size() - 1`. The lags must stay in place, and the first must be positive.
    void start (std::span<const double> lags) noexcept;

    /// Order k costs about 2k multiplications. The filter is stable even if the lags are not positive definite.
    void advance (int orders) noexcept;

    int order() const noexcept { return reached; }
    bool isFinished() const noexcept { return reached + 1 >= std::ssize (autocorrelation); }

    /// order() + 1 taps, of which the first is 1.
    std::span<const double> filter() const noexcept { return { taps.data(), static_cast<std::size_t> (reached) + 1 }; }
    double errorVariance() const noexcept { return error; }

private:
    Buffer<double> taps;
    std::span<const double> autocorrelation;
    int reached = 0;
    double error = 0.0, nextCorrelation = 0.0;
};
} // namespace sincere
