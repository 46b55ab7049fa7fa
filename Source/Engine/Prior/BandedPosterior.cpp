#include "Engine/Prior/BandedPosterior.h"

#include "Engine/Dsp/Vectorised.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr int bandWidth = ShortPrior::mostTaps;

/// Leaves D's element on the diagonal and L's below it, and updates the columns that follow.
constexpr Vectorised eliminateColumn = [] (BandedPosterior::Column* columns, int reach) noexcept
{
    constexpr auto leastPivot = 1e-12;
    auto& column = columns[0];
    column.front() = std::max (column.front(), leastPivot);
    const auto inversePivot = 1.0 / column.front();

    BandedPosterior::Row padded {};
    std::copy (column.begin(), column.end(), padded.begin());
    for (int below = 1; below <= reach; ++below)
    {
        const auto factor = padded[below] * inversePivot;
        column[below] = factor;
#pragma omp simd
        for (int n = 0; n < bandWidth; ++n)
            columns[below][n] -= factor * padded[below + n];
    }
};

/// One step of Takahashi's recurrence, which gives the inverse within the band from the last row up.
constexpr Vectorised invertRow =
    [] (const BandedPosterior::Column& column, BandedPosterior::Row* rows, int reach) noexcept
{
    BandedPosterior::Column sums {};
    for (int below = 1; below <= reach; ++below)
#pragma omp simd
        for (int n = 0; n < bandWidth; ++n)
            sums[n] -= column[below] * rows[below][bandWidth - below + n];

    auto diagonal = 1.0 / column.front();
    for (int below = 1; below <= reach; ++below)
    {
        rows[0][bandWidth + below] = rows[below][bandWidth - below] = sums[below];
        diagonal -= column[below] * sums[below];
    }
    rows[0][bandWidth] = diagonal;
};
} // namespace

BandedPosterior::BandedPosterior (int mostUnknowns)
    : columns (mostUnknowns), covariances (mostUnknowns), excesses (mostUnknowns), reaches (mostUnknowns)
{
}

void BandedPosterior::factor (std::span<const double> filter, std::span<const double> errors,
                              std::span<const int> unknowns, std::span<const NoiseColumn> noise) noexcept
{
    count = static_cast<int> (unknowns.size());
    fillPrecision (filter, static_cast<int> (errors.size()), unknowns);
    for (std::size_t i = 0; i < noise.size(); ++i)
        std::transform (noise[i].begin(), noise[i].end(), columns[i].begin(), columns[i].begin(), std::plus());

    for (int i = 0; i < count; ++i)
    {
        const auto following = errors.subspan (unknowns[i]);
        const auto taps = filter.first (std::min (filter.size(), following.size()));
        excesses[i] = std::transform_reduce (taps.begin(), taps.end(), following.begin(), 0.0);
        eliminateColumn (&columns[i], reaches[i]);
    }
    applyCovariance (excesses);
}

void BandedPosterior::fillPrecision (std::span<const double> filter, int errorCount,
                                     std::span<const int> unknowns) noexcept
{
    // sums[lag][k] couples two samples `lag` apart through the errors up to k after the later one.
    const auto taps = static_cast<int> (filter.size());
    std::array<Column, bandWidth> sums;
    for (int lag = 0; lag < taps; ++lag)
    {
        double sum = 0.0;
        for (int k = 0; k < taps; ++k)
            sums[lag][k] = sum += k + lag < taps ? filter[k] * filter[k + lag] : 0.0;
    }

    for (int i = 0; i < count; ++i)
    {
        columns[i] = {};
        auto j = i;
        for (; j < count && unknowns[j] - unknowns[i] < taps; ++j)
            columns[i][j - i] = sums[unknowns[j] - unknowns[i]][std::min (taps, errorCount - unknowns[j]) - 1];
        reaches[i] = j - i - 1;
    }
}

void BandedPosterior::applyCovariance (std::span<double> values) const noexcept
{
    for (int i = 0; i < count; ++i)
    {
        const auto value = values[i];
        for (int below = 1; below <= reaches[i]; ++below)
            values[i + below] -= columns[i][below] * value;
    }
    for (auto i = count - 1; i >= 0; --i)
    {
        const auto& column = columns[i];
        values[i] =
            values[i] / column.front()
            - std::transform_reduce (column.begin() + 1, column.begin() + 1 + reaches[i], values.begin() + i + 1, 0.0);
    }
}

void BandedPosterior::findVariances() noexcept
{
    for (auto i = count - 1; i >= 0; --i)
        invertRow (columns[i], &covariances[i], reaches[i]);
}
} // namespace sincere
