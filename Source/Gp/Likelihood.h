#pragma once

#include "Gp/Model.h"
#include "Gp/PolynomialFit.h"

namespace sincere::gp
{
/// Log variance, low edge and high edge of each rectangle; log variance, centre and log spread of each bell; and last,
/// log noise variance.
std::vector<double> parametersOf (const Model&);
Model withParameters (Model, std::span<const double> parameters);

/// The log marginal likelihood of blocks of observations, which are taken as independent but share the best trend.
/// For a single block it is exact.
class Likelihood
{
public:
    enum class Derivatives
    {
        none,
        exceptEdges,
        all
    };

    struct Result
    {
        double value = 0.0;
        std::vector<double> gradient; ///< In the order of parametersOf.

        /// The factor on signal and noise variance together that would be best, and what it would add to the value.
        double bestGain = 1.0, gainInValue = 0.0;
    };

    /// The trend's least-squares fit must already be out of the blocks' values.
    Likelihood (std::vector<Observations> residualBlocks, PolynomialFit roughTrend);

    Result operator() (const Model&, Derivatives = Derivatives::none) const;
    const std::vector<Observations>& blocks() const { return data; }

private:
    std::vector<Observations> data;
    PolynomialFit trend;
};
} // namespace sincere::gp
