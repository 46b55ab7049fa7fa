#include "Gp/Cells.h"

#include "Gp/LinearAlgebra.h"
#include "Gp/PolynomialFit.h"

#include <array>
#include <numbers>
#include <utility>

namespace sincere::gp
{
namespace
{
constexpr size_t termsPerCell = 16;
constexpr double cyclesPerCell = 1.4;

std::vector<size_t> endsOfCells (const std::vector<double>& sortedTimes, double highestFrequency)
{
    std::vector<size_t> ends;
    for (size_t begin = 0, i = 1; i <= sortedTimes.size(); ++i)
        if (i == sortedTimes.size() || (sortedTimes[i] - sortedTimes[begin]) * highestFrequency > cyclesPerCell)
            ends.push_back (begin = i);
    return ends;
}

/// The Gauss quadrature of the cell's times sums any product of two of its polynomials exactly, so the fitted
/// polynomial at its nodes, with its weights, is a sufficient statistic.
void appendQuadrature (Observations& to, const Observations& cell)
{
    const PolynomialFit fit (cell, termsPerCell);
    const auto [nodes, vectors] = tridiagonalEigensystem (Vector::Map (fit.shifts.data(), fit.terms()),
                                                          Vector::Map (fit.norms.data() + 1, fit.terms() - 1));
    for (int i = 0; i < fit.terms(); ++i)
    {
        const double rootWeight = fit.norms[0] * vectors (0, i);
        const double value = vectors.col (i).dot (Vector::Map (fit.coefficients.data(), fit.terms())) / rootWeight;
        to.append (fit.centre + fit.halfDuration * nodes[i], value, rootWeight * rootWeight);
    }
    to.scatter += fit.residualSquares;
    to.scatterCount += static_cast<double> (cell.size()) - fit.terms();
}

/// Chebyshev polynomial k at node j, which is itself the value for k = 1.
double chebyshevAtNode (size_t k, size_t j)
{
    static const auto table = []
    {
        std::array<std::array<double, termsPerCell>, termsPerCell> values {};
        for (size_t degree = 0; degree < termsPerCell; ++degree)
            for (size_t node = 0; node < termsPerCell; ++node)
                values[degree][node] = std::cos (std::numbers::pi * degree * (node + 0.5) / termsPerCell);
        return values;
    }();
    return table[k][j];
}

std::array<double, termsPerCell> chebyshevSeries (const double* valuesAtNodes)
{
    std::array<double, termsPerCell> series {};
    for (size_t k = 0; k < termsPerCell; ++k)
        for (size_t j = 0; j < termsPerCell; ++j)
            series[k] += valuesAtNodes[j] * chebyshevAtNode (k, j) * 2.0 / termsPerCell;
    return series;
}

double sumChebyshevSeries (const std::array<double, termsPerCell>& series, double x)
{
    double last = 0.0, beforeLast = 0.0;
    for (auto k = termsPerCell - 1; k > 0; --k)
        beforeLast = std::exchange (last, series[k] - beforeLast + 2.0 * x * last);
    return series[0] / 2.0 - beforeLast + x * last;
}
} // namespace

Observations condense (const Observations& data, double highestFrequency)
{
    Observations result;
    result.scatter = data.scatter;
    result.scatterCount = data.scatterCount;

    size_t begin = 0;
    for (const auto end : endsOfCells (data.times, highestFrequency))
    {
        if (end - begin > termsPerCell)
            appendQuadrature (result, data.slice (begin, end));
        else
            for (auto i = begin; i < end; ++i)
                result.append (data.times[i], data.values[i], data.weights[i]);
        begin = end;
    }
    return result;
}

Interpolation::Interpolation (std::span<const double> times, double highestFrequency) : order (risingOrder (times))
{
    for (const auto i : order)
        sortedTimes.push_back (times[i]);
    cellEnds = endsOfCells (sortedTimes, highestFrequency);

    size_t begin = 0;
    for (const auto end : cellEnds)
    {
        const double first = sortedTimes[begin], half = (sortedTimes[end - 1] - first) / 2.0;
        for (size_t j = 0; j < std::min (end - begin, termsPerCell); ++j)
            nodeTimes.push_back (end - begin > termsPerCell ? first + half * (1.0 + chebyshevAtNode (1, j))
                                                            : sortedTimes[begin + j]);
        begin = end;
    }
}

std::vector<double> Interpolation::operator() (const double* valuesAtNodes) const
{
    std::vector<double> values (order.size());
    size_t begin = 0;
    for (const auto end : cellEnds)
    {
        if (end - begin > termsPerCell)
        {
            const auto series = chebyshevSeries (valuesAtNodes);
            const double first = sortedTimes[begin], half = (sortedTimes[end - 1] - first) / 2.0;
            for (auto i = begin; i < end; ++i)
                values[order[i]] =
                    sumChebyshevSeries (series, half > 0.0 ? (sortedTimes[i] - first) / half - 1.0 : 0.0);
        }
        else
        {
            for (auto i = begin; i < end; ++i)
                values[order[i]] = valuesAtNodes[i - begin];
        }
        valuesAtNodes += std::min (end - begin, termsPerCell);
        begin = end;
    }
    return values;
}
} // namespace sincere::gp
