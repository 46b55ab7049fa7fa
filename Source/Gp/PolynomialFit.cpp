#include "Gp/PolynomialFit.h"

#include <cmath>
#include <numeric>

namespace sincere::gp
{
namespace
{
double dotProduct (const std::vector<double>& a, const std::vector<double>& b)
{
    return std::transform_reduce (a.begin(), a.end(), b.begin(), 0.0);
}

/// Returns how much of the unit vector there was.
double removeComponent (std::vector<double>& from, const std::vector<double>& unit)
{
    const double amount = dotProduct (from, unit);
    for (size_t i = 0; i < from.size(); ++i)
        from[i] -= amount * unit[i];
    return amount;
}
} // namespace

PolynomialFit::PolynomialFit (const Observations& data, int wantedTerms)
    : centre (data.times.front() + data.duration() / 2.0), halfDuration (data.size() > 1 ? data.duration() / 2.0 : 1.0)
{
    std::vector<double> next (data.size()), residual (data.size());
    for (size_t i = 0; i < data.size(); ++i)
    {
        next[i] = std::sqrt (data.weights[i]);
        residual[i] = next[i] * data.values[i];
    }

    // Lanczos' recurrence, against all earlier vectors because clustered times soon spoil the three-term form.
    std::vector<std::vector<double>> basis;
    while (terms() < wantedTerms)
    {
        const double norm = std::sqrt (dotProduct (next, next));
        if (norm < 1.0e-7 && ! basis.empty())
            break;

        auto& unit = basis.emplace_back (next);
        for (size_t i = 0; i < data.size(); ++i)
        {
            unit[i] /= norm;
            next[i] = unit[i] * (data.times[i] - centre) / halfDuration;
        }

        norms.push_back (norm);
        coefficients.push_back (removeComponent (residual, unit));
        shifts.push_back (removeComponent (next, unit));
        for (auto earlier = basis.rbegin() + 1; earlier != basis.rend(); ++earlier)
            removeComponent (next, *earlier);
    }
    residualSquares = dotProduct (residual, residual);
}

double PolynomialFit::operator() (double time) const
{
    double sum = 0.0;
    forEachTerm (time, [&] (int k, double value) { sum += coefficients[k] * value; });
    return sum;
}

Observations PolynomialFit::subtractedFrom (Observations data) const
{
    for (size_t i = 0; i < data.size(); ++i)
        data.values[i] -= (*this) (data.times[i]);
    return data;
}

int detectTrendDegree (const Observations& data)
{
    const PolynomialFit fit (data, 10);
    if (fit.terms() < 5)
        return 0;

    // The slow movements' energy a term, and what it would be at degree 2 if it fell as a random walk's does.
    double background = std::pow (1.0e-12 * fit.coefficients[0], 2), ofWalk = background;
    for (int k = 3; k < fit.terms(); ++k)
    {
        background += std::pow (fit.coefficients[k], 2) / (fit.terms() - 3);
        ofWalk += std::pow (fit.coefficients[k] * k / 2.0, 2) / (fit.terms() - 3);
    }

    // F tests at about the 0.5% level. A series that is mostly slow movements bends by chance, and a forecast along
    // that bend would be far off and sure of itself.
    const bool wanders = background * (fit.terms() - 3) > 0.5 * fit.residualSquares;
    if (std::pow (fit.coefficients[2], 2) > 16.0 * (wanders ? ofWalk : background))
        return 2;
    return std::pow (fit.coefficients[1], 2) > 16.0 * background ? 1 : 0;
}
} // namespace sincere::gp
