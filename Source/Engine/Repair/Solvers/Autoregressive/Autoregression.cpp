#include "Engine/Repair/Solvers/Autoregressive/Autoregression.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Solvers/Autoregressive/Products.h"

namespace sincere
{
namespace
{
constexpr Vectorised correlate =
    [] (const double* samples, const double* taps, int tapCount, std::span<double> results) noexcept
{
    for (auto& result : results)
        result = dotProduct (samples++, taps, tapCount);
};
} // namespace

Autoregression::Autoregression (int highestOrder, int longestForecastSamples)
    : coefficients (highestOrder + 1), reversed (coefficients), impulseResponse (longestForecastSamples),
      variances (longestForecastSamples)
{
}

void Autoregression::adopt (const BurgFit& fit) noexcept
{
    const auto fitted = fit.whitener();
    std::fill (std::copy (fitted.begin(), fitted.end(), coefficients.begin()), coefficients.end(), 0.0);
    std::reverse_copy (fitted.begin(), fitted.end(), reversed.begin());
    currentOrder = static_cast<int> (fitted.size()) - 1;
    variance = fit.innovationVariance();
    power = fit.signalVariance();
    impulseResponse[0] = variances[0] = 1.0;
    knownVariances = 1;
}

void Autoregression::whiten (std::span<const double> samples, std::span<double> innovations) const noexcept
{
    correlate (samples.data(), reversed.data(), currentOrder + 1, innovations);
}

double Autoregression::forecastVariance (std::int64_t distance) noexcept
{
    distance = std::min<std::int64_t> (distance, std::ssize (variances) - 1);
    for (auto& n = knownVariances; n <= distance; ++n)
    {
        const auto taps = std::min (n, currentOrder);
        auto feedback = 0.0;
        correlate (&impulseResponse[n - taps], &reversed[currentOrder - taps], taps, { &feedback, 1 });
        impulseResponse[n] = -feedback;
        variances[n] = variances[n - 1] + feedback * feedback;
    }
    return variances[distance];
}
} // namespace sincere
