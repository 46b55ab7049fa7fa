#pragma once

#include "Gp/Kernel.h"

namespace sincere::gp
{
constexpr int noTrend = -1;

/// y(t) = polynomial trend + Gaussian process + white noise. The trend's coefficients have a flat prior.
struct Model
{
    Kernel kernel;
    double noiseVariance = 0.0;
    int trendDegree = noTrend; ///< 0 is an unknown mean, 1 a line, 2 a parabola.
};

/// What to infer: Re [exp (-i (2 pi carrier t + phase)) a(t)], where a is the analytic signal of the part in the band.
/// The default is the signal itself.
struct Quantity
{
    Band band;
    double carrier = 0.0, phaseRadians = 0.0;

    static Quantity bandPass (double low, double high) { return { { low, high } }; }
    static Quantity lowPass (double cutoff) { return { { 0.0, cutoff } }; }
    static Quantity highPass (double cutoff) { return { { cutoff } }; }

    /// The channels of x(t) = x1(t) cos (2 pi carrier t) + x2(t) sin (2 pi carrier t).
    static Quantity channel1 (double carrier) { return { {}, carrier }; }
    static Quantity channel2 (double carrier) { return { {}, carrier, -twoPi / 4.0 }; }

    bool isUnshifted() const { return carrier == 0.0 && phaseRadians == 0.0; }
    bool includesTrend() const { return band.low == 0.0 && isUnshifted(); }
};

enum class Solver
{
    automatic, ///< Whichever is cheaper.
    exact,
    sparse
};

/// The most distinct times, or inducing points, in one solve. Its matrix takes 800 MB.
constexpr size_t largestSolve = 10000;

struct SolverOptions
{
    Solver solver = Solver::automatic;

    /// A finite record needs inducing points a little closer than Nyquist's spacing, and some beyond its ends.
    /// The defaults leave about -70 dB of the variance unexplained.
    double oversampling = 1.25;
    int marginPoints = 8;
};
} // namespace sincere::gp
