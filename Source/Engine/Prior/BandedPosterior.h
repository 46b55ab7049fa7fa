#pragma once

#include "Engine/Prior/ShortPrior.h"

#include <array>
#include <numeric>

namespace sincere
{
/// The exact posterior of any set of unknown samples under an autoregressive prior, by a banded LDL' factorisation.
/// Whatever follows the last prediction error is marginalised. Variances and energies are in units of the
/// prediction error's variance. Only the constructor allocates.
class BandedPosterior
{
public:
    explicit BandedPosterior (int mostUnknowns);

    /// A column of the precision of added noise, from the diagonal down.
    using NoiseColumn = std::array<double, 3>;

    /// `errors` are the filter's output with the unknown samples at any values. `unknowns` index them, ascending.
    /// Given a column of `noise` for each, those values are observations through that noise. Finds the means.
    void factor (std::span<const double> filter, std::span<const double> errors, std::span<const int> unknowns,
                 std::span<const NoiseColumn> noise = {}) noexcept;

    /// How much less error energy there is once this unknown is set free as well as those before it, and its precision
    /// with those free and the later ones known.
    double energyExplainedBy (int unknown) const noexcept
    {
        const auto& column = columns[unknown];
        const auto step = std::transform_reduce (column.begin() + 1, column.begin() + 1 + reaches[unknown],
                                                 excesses.begin() + unknown + 1, excesses[unknown]);
        return step * step * column.front();
    }
    double pivot (int unknown) const noexcept { return columns[unknown].front(); }

    void findVariances() noexcept;

    /// Multiplies one value for each unknown by the posterior covariance.
    void applyCovariance (std::span<double> values) const noexcept;

    /// The value that the sample had, less its posterior mean.
    double excess (int unknown) const noexcept { return excesses[unknown]; }
    double variance (int unknown) const noexcept { return covariances[unknown][ShortPrior::mostTaps]; }

    /// A column of the band from the diagonal down, and a row of it with the diagonal in the middle.
    using Column = std::array<double, ShortPrior::mostTaps>;
    using Row = std::array<double, 2 * ShortPrior::mostTaps>;

private:
    void fillPrecision (std::span<const double> filter, int errorCount, std::span<const int> unknowns) noexcept;

    Buffer<Column> columns;
    Buffer<Row> covariances;
    std::vector<double> excesses;

    /// How many later unknowns each one is coupled to.
    std::vector<int> reaches;
    int count = 0;
};
} // namespace sincere
