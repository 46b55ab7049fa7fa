#pragma once

#include "Gp/Observations.h"

namespace sincere::gp
{
/// Weighted least squares in the polynomials that are orthonormal over the observed times.
struct PolynomialFit
{
    /// Ends up with fewer terms if the times cannot tell that many apart.
    PolynomialFit (const Observations&, int terms);

    int terms() const { return static_cast<int> (coefficients.size()); }
    double operator() (double time) const;

    /// Calls visit (degree, value) for each polynomial.
    template <typename Visitor>
    void forEachTerm (double time, Visitor visit) const
    {
        const double x = (time - centre) / halfDuration;
        double previous = 0.0, next = 1.0;
        for (int k = 0; k < terms(); ++k)
        {
            const double value = next / norms[k];
            visit (k, value);
            next = (x - shifts[k]) * value - norms[k] * previous;
            previous = value;
        }
    }

    Observations subtractedFrom (Observations) const;

    /// With x = (time - centre) / halfDuration: norms[k + 1] p[k + 1] = (x - shifts[k]) p[k] - norms[k] p[k - 1].
    double centre, halfDuration;
    std::vector<double> shifts, norms, coefficients;
    double residualSquares = 0.0;
};

/// 0, 1 or 2: a line or a parabola counts as a trend if it stands well above the series' other slow movements.
int detectTrendDegree (const Observations&);
} // namespace sincere::gp
