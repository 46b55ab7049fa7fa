#include "Engine/Repair/Solvers/Kalman/GridPosterior.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace sincere
{
namespace
{
struct SlotMatrix
{
    double* values;
    int size, stride;
};

/// sum = the weighted sum of the rows from `firstRow` on, wrapping around.
constexpr Vectorised combineRows =
    [] (SlotMatrix matrix, int firstRow, std::span<const double> weights, double* sum) noexcept
{
    constexpr int block = GridPosterior::sizeStep;
    for (int column = 0; column < matrix.size; column += block)
    {
        std::array<double, block> partial {};
        auto row = firstRow;
        for (const auto weight : weights)
        {
            const auto* values = matrix.values + row * matrix.stride + column;
#pragma GCC unroll 32
            for (int i = 0; i < block; ++i)
                partial[i] += weight * values[i];
            row = row + 1 == matrix.size ? 0 : row + 1;
        }
        std::copy (partial.begin(), partial.end(), sum + column);
    }
};

/// matrix -= sign v v', which stays exactly symmetric.
constexpr Vectorised subtractOuterProduct = [] (SlotMatrix matrix, const double* v, double sign) noexcept
{
    for (int row = 0; row < matrix.size; ++row)
    {
        auto* values = matrix.values + row * matrix.stride;
        const auto factor = sign * v[row];
#pragma omp simd
        for (int i = 0; i < matrix.size; ++i)
            values[i] -= factor * v[i];
    }
};

constexpr Vectorised dotWrapped = [] (std::span<const double> weights, std::span<const double> bySlot,
                                      int firstSlot) noexcept -> double
{
    const auto count = static_cast<int> (weights.size());
    const auto beforeWrap = std::min (count, static_cast<int> (bySlot.size()) - firstSlot);
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < beforeWrap; ++i)
        sum += weights[i] * bySlot[firstSlot + i];
#pragma omp simd reduction(+ : sum)
    for (int i = beforeWrap; i < count; ++i)
        sum += weights[i] * bySlot[i - beforeWrap];
    return sum;
};
} // namespace

GridPosterior::GridPosterior (int largestSize)
    : mean (largestSize), covariance (largestSize * (largestSize + rowPadding)), product (largestSize),
      weights (largestSize)
{
}

void GridPosterior::start (const GridProcess& process, int variables, int rowTaps, std::int64_t first) noexcept
{
    size = variables;
    taps = rowTaps;
    end = first + taps;
    std::fill (mean.begin(), mean.end(), 0.0);

    const auto oldest = slotOf (end - size);
    for (int row = 0; row < size; ++row)
    {
        for (int column = 0; column < size; ++column)
            product[column] = process.covariances()[std::abs (row - column)];
        std::rotate_copy (product.begin(), product.begin() + (size - oldest), product.begin() + size,
                          &covariance[(oldest + row) % size * stride()]);
    }
}

void GridPosterior::extendTo (const GridProcess& process, std::int64_t first) noexcept
{
    for (; end < first + taps; ++end)
    {
        const auto slot = slotOf (end);
        const auto oldestFirst = std::span (weights).first (size);
        const auto filter = process.whiteningFilter();
        std::transform (filter.rbegin(), filter.rend() - 1, oldestFirst.begin(), std::negate {});
        combineRows ({ covariance.data(), size, stride() }, slot, oldestFirst, product.data());

        mean[slot] = dotWrapped (oldestFirst, std::span (mean).first (size), slot);
        product[slot] = dotWrapped (oldestFirst, std::span (product).first (size), slot) + process.innovationVariance();
        std::copy_n (product.begin(), size, &covariance[slot * stride()]);
        for (int row = 0; row < size; ++row)
            covariance[row * stride() + slot] = product[row];
    }
}

double GridPosterior::observe (const NyquistGrid::Row& row, double value, double level, double whiteVariance) noexcept
{
    const SlotMatrix matrix { covariance.data(), size, stride() };
    const auto slot = slotOf (row.first);
    combineRows (matrix, slot, std::span (row.weights).first (taps), product.data());

    const auto innovation = value - dot (row, slot, mean.data());

    // A negative level may take nearly all of the white part.
    constexpr double leastWhiteShare = 0.1;
    const auto expected =
        std::max (level * dot (row, slot, product.data()) + whiteVariance, leastWhiteShare * whiteVariance);
    const auto gain = level / expected, root = std::sqrt (std::abs (gain));
    for (int i = 0; i < size; ++i)
    {
        mean[i] += gain * innovation * product[i];
        product[i] *= root;
    }
    subtractOuterProduct (matrix, product.data(), std::copysign (1.0, gain));
    return innovation * innovation / expected;
}

double GridPosterior::meanOf (const NyquistGrid::Row& row) const noexcept
{
    return dot (row, slotOf (row.first), mean.data());
}

double GridPosterior::varianceOf (const NyquistGrid::Row& row) const noexcept
{
    const auto firstSlot = slotOf (row.first);
    double sum = 0.0;
    for (int tap = 0, slot = firstSlot; tap < taps; ++tap, slot = slot + 1 == size ? 0 : slot + 1)
        sum += row.weights[tap] * dot (row, firstSlot, &covariance[slot * stride()]);
    return sum;
}

double GridPosterior::dot (const NyquistGrid::Row& row, int firstSlot, const double* bySlot) const noexcept
{
    if (taps == 1)
        return row.weights[0] * bySlot[firstSlot];
    return dotWrapped (std::span (row.weights).first (taps), { bySlot, std::size_t (size) }, firstSlot);
}
} // namespace sincere
