#pragma once

#include "Gp/Covariance.h"
#include "Gp/PolynomialFit.h"

#include <optional>

namespace sincere::gp
{
/// Added to every variance, relative to the kernel's, so that noiseless problems can be solved.
constexpr double relativeJitter = 1.0e-10;

/// The covariance Λ of the observations, factorised and applied to the columns Y = [values, the trend's polynomials].
struct Factorisation
{
    /// The sources are the observations. The trend's least-squares fit must already be out of their values.
    Factorisation (const Observations&, const Model&, const PolynomialFit& trend);

    /// The sources are inducing variables. What they leave unexplained at an observation counts as noise (FITC).
    Factorisation (const Observations&, const Model&, const PolynomialFit& trend, std::vector<Variables> inducing);

    /// The data lower a prior covariance by explained' explained - restored' restored.
    struct Reduction
    {
        Matrix explained, restored;
    };
    Reduction reduction (Matrix covarianceWithSources) const;

    std::vector<Variables> sources;
    Cholesky ofSources;
    std::optional<Cholesky> ofPrecision; ///< Of the whitened inducing variables, given the data.
    Matrix weights;                      ///< K(z, sources) weights = K(z, observations) inverse (Λ) Y.
    Matrix gram;                         ///< Y' inverse (Λ) Y.
    double logDeterminant = 0.0;         ///< Of Λ, in units where every observation has the same noise.
};

/// Generalised least squares for the trend.
struct TrendSolution
{
    explicit TrendSolution (const Matrix& gram);

    Cholesky ofPrecision;
    Matrix combination; ///< Y combination is the values less their trend.
    double misfit;      ///< r' inverse (Λ) r for that residual r.
};

/// The log likelihood of `count` observations, and of the scatter that was merged out of them.
double logLikelihoodOf (double misfit, double logDeterminant, double count, double scatter, double scatterCount,
                        double noiseVariance);

/// Nyquist's samples of each separate band of the kernel, wherever there are observations: the signal itself for a
/// band that starts at zero, and otherwise its two demodulated channels.
std::vector<Variables> inducingVariables (const Kernel&, const std::vector<double>& sortedTimes, const SolverOptions&);
} // namespace sincere::gp
