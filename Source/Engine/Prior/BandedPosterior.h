#pragma once

#include "Engine/Prior/ShortPrior.h"

#include <array>

namespace sincere
{
/// The exact posterior of any set of unknown samples under an autoregressive prior, by a banded LDL' factorisation.
/// Whatever follows the last prediction error is marginalised. Variances and energies are in units of the
/// prediction error's variance. Only the constructor allocates.
class BandedPosterior
{
public:
    explicit BandedPosterior (int mostUnknowns);

    /// `errors` are the filter's output with the unknown samples at any values. `unknowns` index them, ascending.
    void factor (std::span<const double> filter, std::span<const double> errors,
                 std::span<const int> unknowns) noexcept;

    /// How much less error energy there is once this unknown is set free as well as those before it.
    double energyExplainedBy (int unknown) const noexcept
    {
        return gradient[unknown] * gradient[unknown] / columns[unknown].front();
    }

    /// Solves for the first `count` unknowns, with the rest taken as observed.
    void solve (int count) noexcept;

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
    std::vector<double> gradient, excesses;

    /// How many later unknowns each one is coupled to.
    std::vector<int> reaches;
};
} // namespace sincere
