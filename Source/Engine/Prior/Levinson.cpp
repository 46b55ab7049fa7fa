#include "Engine/Prior/Levinson.h"

#include "Engine/Dsp/Vectorised.h"

#include <cmath>

namespace sincere
{
namespace
{
/// Raises the filter to `order`, and in the same pass correlates it with the lags for the order after.
constexpr Vectorised reflectAndCorrelate = [] (double* taps, int order, double reflection,
                                               const double* lags) noexcept -> double
{
    const std::ptrdiff_t last = order;
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (std::ptrdiff_t n = 1; n < (last + 1) / 2; ++n)
    {
        const auto early = taps[n] + reflection * taps[last - n], late = taps[last - n] + reflection * taps[n];
        taps[n] = early;
        taps[last - n] = late;
        sum += early * lags[last + 1 - n] + late * lags[n + 1];
    }

    if (order % 2 == 0)
    {
        taps[order / 2] *= 1.0 + reflection;
        sum += taps[order / 2] * lags[order / 2 + 1];
    }
    taps[order] = reflection;
    return sum + reflection * lags[1];
};
} // namespace

Levinson::Levinson (int largestOrder) : taps (largestOrder + 1)
{
    taps.front() = 1.0;
}

void Levinson::start (std::span<const double> lags) noexcept
{
    autocorrelation = lags;
    reached = 0;
    error = lags.front();
    nextCorrelation = 0.0;
}

void Levinson::advance (int orders) noexcept
{
    for (; orders > 0 && ! isFinished(); --orders)
    {
        ++reached;
        const auto ratio = -(nextCorrelation + autocorrelation[reached]) / error;
        const auto reflection = std::abs (ratio) < 1.0 ? ratio : 0.0;
        error *= 1.0 - reflection * reflection;
        nextCorrelation = reflectAndCorrelate (taps.data(), reached, reflection, autocorrelation.data());
    }
}
} // namespace sincere
