#include "Engine/Repair/Solvers/Autoregressive/CensoredGaussian.h"

#include "Engine/Dsp/Products.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sincere
{
namespace
{
/// Audio is smooth, so a few bounds imply the rest.
constexpr int mostBounds = 16;

/// Against rounding: the least that is left of a pivot, and of a variance by one bound.
constexpr double leastPivotShare = 1e-14, leastVarianceShare = 1e-4;

/// Rows are padded with zeros to whole vectors, which spares every short loop its remainder.
constexpr int wholeVectors (int count) noexcept
{
    return (count + 7) & ~7;
}

/// product = G' G values, for the first `size` rows of G. Returns |G values|^2.
/// The rows are short, so they are taken four at a time, and those beyond the last are given no weight.
constexpr Vectorised applyCovariance = [] (const double* root, int stride, int size, const double* values,
                                           double* product) noexcept -> double
{
    std::fill_n (product, wholeVectors (size + 1), 0.0);
    auto energy = 0.0;
    for (int i = 0; i < size; i += 4)
    {
        const auto rowAt = [&] (int row) { return root + (row < size ? row : i) * stride; };
        const auto *first = rowAt (i), *second = rowAt (i + 1), *third = rowAt (i + 2), *fourth = rowAt (i + 3);
        const std::ptrdiff_t length = wholeVectors (i + 1);

        auto a = 0.0, b = 0.0, c = 0.0, d = 0.0;
#pragma omp simd reduction(+ : a, b, c, d)
        for (std::ptrdiff_t n = 0; n < length; ++n)
        {
            a += first[n] * values[n];
            b += second[n] * values[n];
            c += third[n] * values[n];
            d += fourth[n] * values[n];
        }

        b = i + 1 < size ? b : 0.0;
        c = i + 2 < size ? c : 0.0;
        d = i + 3 < size ? d : 0.0;
#pragma omp simd
        for (std::ptrdiff_t n = 0; n < length; ++n)
            product[n] += a * first[n] + b * second[n] + c * third[n] + d * fourth[n];
        energy += a * a + b * b + c * c + d * d;
    }
    return energy;
};

/// column = G' G at `index`
constexpr Vectorised readCovariances = [] (const double* root, int stride, int size, int index, double* column) noexcept
{
    std::fill_n (column, stride, 0.0);
    for (int i = index; i < size; ++i)
        addMultiple (root + i * stride, root[i * stride + index], wholeVectors (i + 1), column);
};

/// Inverts the Cholesky factor a row at a time, in place, and sums the covariance's diagonal.
constexpr Vectorised invertRoot = [] (double* matrix, int stride, int size, double* scratch, double* diagonal) noexcept
{
    std::fill_n (diagonal, size, 0.0);
    for (int i = 0; i < size; ++i)
    {
        auto* row = matrix + i * stride;
        const auto explained = applyCovariance (matrix, stride, i, row, scratch);
        const auto pivot = 1.0 / std::sqrt (std::max (row[i] - explained, leastPivotShare * row[i]));
        scratch[i] = -1.0;
#pragma omp simd
        for (int j = 0; j < wholeVectors (i + 1); ++j)
        {
            row[j] = -pivot * scratch[j];
            diagonal[j] += row[j] * row[j];
        }
    }
};

/// The mean of a standard normal value that is known to exceed z.
double meanBeyond (double z) noexcept
{
    using namespace std::numbers;
    constexpr double farTail = 20.0;
    return z > farTail ? z + 1.0 / z : sqrt2 * inv_sqrtpi * std::exp (-0.5 * z * z) / std::erfc (z / sqrt2);
}
} // namespace

CensoredGaussian::CensoredGaussian (int largestSize)
    : stride (wholeVectors (largestSize + 1)), matrix (largestSize * stride), downdates (mostBounds * stride),
      means (stride), variances (stride), scratch (stride)
{
}

void CensoredGaussian::solve (std::span<const double> information, std::span<const Bound> bounds, double scale) noexcept
{
    size = static_cast<int> (information.size());
    invertRoot (matrix.data(), stride, size, scratch.data(), variances.data());
    std::copy (information.begin(), information.end(), scratch.begin());
    explained = applyCovariance (matrix.data(), stride, size, scratch.data(), means.data());

    for (censoredCount = 0; censoredCount < mostBounds; ++censoredCount)
    {
        const auto index = mostViolated (bounds, scale);
        if (index < 0)
            break;
        censor (index, bounds[index], scale);
    }
}

int CensoredGaussian::mostViolated (std::span<const Bound> bounds, double scale) const noexcept
{
    // A bound that the mean clears by a standard deviation adds little.
    auto worst = -std::sqrt (scale);
    auto worstIndex = -1;
    for (int i = 0; i < std::ssize (bounds); ++i)
    {
        const auto shortfall = bounds[i].side * (bounds[i].level - means[i]) / std::sqrt (variances[i]);
        if (bounds[i].side != 0.0 && shortfall > worst)
        {
            worst = shortfall;
            worstIndex = i;
        }
    }
    return worstIndex;
}

void CensoredGaussian::censor (int index, Bound bound, double scale) noexcept
{
    auto* covariances = &downdates[censoredCount * stride];
    readCovariances (matrix.data(), stride, size, index, covariances);
    for (const auto* earlier = downdates.data(); earlier != covariances; earlier += stride)
        addMultiple (earlier, -earlier[index], size, covariances);

    const auto variance = variances[index], deviation = std::sqrt (scale * variance);
    const auto z = bound.side * (bound.level - means[index]) / deviation, shift = meanBeyond (z);
    addMultiple (covariances, bound.side * shift * deviation / variance, size, means.data());
    explained -= scale * shift * shift;

    const auto varianceLost = std::clamp (shift * (shift - z), 0.0, 1.0 - leastVarianceShare),
               norm = std::sqrt (varianceLost / variance);
    for (int i = 0; i < size; ++i)
    {
        covariances[i] *= norm;
        variances[i] = std::max (variances[i] - covariances[i] * covariances[i], leastVarianceShare * variances[i]);
    }
}
} // namespace sincere
