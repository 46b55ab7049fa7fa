#include "Engine/Repair/Solvers/Autoregressive/Autoregression.h"

#include "Engine/Dsp/Products.h"
#include "Engine/Dsp/Vectorised.h"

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

/// With A the whitening filter as a matrix over `length` samples, Q is A' A at the unknowns' rows and columns. The
/// products for a row are those of the row after it and a few more, so the rows are filled from the last.
constexpr Vectorised fillPrecision = [] (const double* whitener, std::span<const int> offsets, int length,
                                         double* lagProducts, CensoredGaussian& gaussian) noexcept
{
    std::fill_n (lagProducts, length, 0.0);
    auto tap = 0;
    for (auto i = static_cast<int> (offsets.size()) - 1; i >= 0; --i)
    {
        for (; tap < length - offsets[i]; ++tap)
            addMultiple (whitener + tap, whitener[tap], offsets[i] + 1, lagProducts);

        auto* row = gaussian.precisionRow (i);
        for (int j = 0; j <= i; ++j)
            row[j] = lagProducts[offsets[i] - offsets[j]];
    }
};

constexpr Vectorised fillInformation = [] (const double* whitener, std::span<const int> offsets,
                                           std::span<const double> innovations, double* information) noexcept
{
    for (const auto offset : offsets)
        *information++ = -dotProduct (whitener, &innovations[offset], std::ssize (innovations) - offset);
};
} // namespace

Autoregression::Autoregression (int highestOrder, int longestForecastSamples)
    : coefficients (highestOrder + 1), reversed (coefficients), lagProducts (coefficients),
      impulseResponse (longestForecastSamples), variances (longestForecastSamples)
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

void Autoregression::condition (std::span<const int> offsets, std::span<const double> innovations,
                                CensoredGaussian& gaussian, std::span<double> information) const noexcept
{
    fillInformation (coefficients.data(), offsets, innovations, information.data());
    fillPrecision (coefficients.data(), offsets, static_cast<int> (innovations.size()), lagProducts.data(), gaussian);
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
