#pragma once

#include "Gp/Sinc.h"

#include <algorithm>
#include <complex>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

namespace sincere::gp
{
constexpr double twoPi = 2.0 * std::numbers::pi;

/// A range of frequencies, in cycles per unit of time. The default is all of them.
struct Band
{
    double low = 0.0, high = std::numeric_limits<double>::infinity();

    /// carrier ± bandwidth / 2, cut at zero.
    static Band around (double carrier, double bandwidth)
    {
        return { std::max (0.0, carrier - bandwidth / 2.0), carrier + bandwidth / 2.0 };
    }

    double width() const { return high - low; }
    double centre() const { return (low + high) / 2.0; }
    bool isEmpty() const { return high <= low; }
    Band overlap (Band other) const { return { std::max (low, other.low), std::min (high, other.high) }; }
    bool operator== (const Band&) const = default;
};

/// Variance spread evenly over a band.
struct Rectangle
{
    double variance;
    Band band;
};

/// Variance spread over frequency as a Gaussian whose standard deviation is `spread`.
struct Bell
{
    double variance, centre, spread;
};

/// A stationary covariance, held as its one-sided spectrum. Every query takes a band and then describes the part of
/// the process inside it: with a squared exponential, { 0, b } and { b } are the low and high parts of GPLP.
struct Kernel
{
    std::vector<Rectangle> rectangles;
    std::vector<Bell> bells;

    double operator() (double lag, Band band = {}) const { return analytic (lag, band).real(); }
    double variance (Band band = {}) const { return (*this) (0.0, band); }

    /// The integral of S(f) exp (2 pi i f lag) over the band: the kernel, and its Hilbert transform.
    std::complex<double> analytic (double lag, Band band = {}) const;

    /// S(f), whose integral over f >= 0 is the variance.
    double density (double frequency) const;

    /// Where S is not zero, as separate bands in rising order. A bell ends six spreads from its centre.
    std::vector<Band> support() const;
};

Kernel operator+ (Kernel first, const Kernel& second);

/// variance * sinc (bandwidth * lag) * cos (2 pi carrier * lag).
Kernel sincKernel (double variance, double carrier, double bandwidth);

/// Any one-sided spectrum on a band, as `count` rectangles with the density of their midpoints.
Kernel generalisedSincKernel (const std::function<double (double)>& density, Band band, int count);

/// variance * exp (-lag^2 / (2 length^2)).
Kernel squaredExponentialKernel (double variance, double length);

/// The sum of variance * exp (-2 (pi spread * lag)^2) * cos (2 pi centre * lag).
Kernel spectralMixtureKernel (std::vector<Bell> components);
} // namespace sincere::gp
