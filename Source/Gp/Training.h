#pragma once

#include "Gp/Model.h"
#include "Gp/Observations.h"

#include <optional>

namespace sincere::gp
{
enum class Family
{
    sinc,
    generalisedSinc, ///< A sum of rectangles, with edges from the periodogram.
    squaredExponential,
    spectralMixture
};

enum class Optimiser
{
    lbfgs, ///< With analytic gradients.
    bobyqa ///< Powell's derivative-free method.
};

/// What is set is held fixed; the rest is learnt.
struct Training
{
    Family family = Family::sinc;

    /// The band of either sinc kernel, cut at zero. A carrier also fixes the centre of a spectral mixture.
    std::optional<double> carrier, bandwidth;

    std::optional<double> signalVariance, noiseVariance;
    std::optional<int> trendDegree;

    /// A band that will be filtered out of the model, and so needs a level of its own. The sinc family then has one
    /// level inside it, one below and one above.
    std::optional<Band> bandOfInterest;

    int mixtureComponents = 1;
    Optimiser optimiser = Optimiser::lbfgs;

    /// Up to this many distinct times the likelihood is exact. Beyond, it is that of up to eight blocks of half as
    /// many, spread over the record, so that training costs no more for a long series.
    size_t exactLimit = 600;

    static constexpr size_t mostBlocks = 8;
    size_t mostTimesUsed() const { return mostBlocks * exactLimit / 2; }
};

/// Maximum likelihood, started from the periodogram.
Model train (const Observations&, const Training& = {});
} // namespace sincere::gp
