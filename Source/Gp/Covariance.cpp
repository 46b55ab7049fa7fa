#include "Gp/Covariance.h"

#include <map>

namespace sincere::gp
{
namespace
{
/// A sum of rectangles is sum (drop * exp (2 pi i f lag)) / (2 pi i lag) over the edges f where its density drops.
/// The numerator separates in the two times, so a matrix costs one product instead of a sine per entry and edge.
struct SpectrumEdges
{
    SpectrumEdges (const Kernel& kernel, Band band)
    {
        std::map<double, double> dropAt;
        for (const auto& rectangle : kernel.rectangles)
            if (const auto part = rectangle.band.overlap (band); ! part.isEmpty())
            {
                dropAt[part.low] -= rectangle.variance / rectangle.band.width();
                dropAt[part.high] += rectangle.variance / rectangle.band.width();
            }

        for (const auto& [frequency, drop] : dropAt)
        {
            frequencies.push_back (frequency);
            drops.push_back (drop);
            totalDrop += std::abs (drop);
        }
    }

    Eigen::Index size() const { return std::ssize (frequencies); }
    Eigen::Index indexOf (double frequency) const
    {
        return std::lower_bound (frequencies.begin(), frequencies.end(), frequency) - frequencies.begin();
    }

    std::vector<double> frequencies, drops;
    double totalDrop = 0.0;
};

double carrierAngle (const Quantity& quantity, double time)
{
    const double cycles = quantity.carrier * time;
    return twoPi * (cycles - std::floor (cycles)) + quantity.phaseRadians;
}

/// One column per time: the cosines of the edges' angles above their sines.
Matrix edgePhasors (const SpectrumEdges& edges, const Variables& variables, double origin)
{
    Matrix phasors (2 * edges.size(), std::ssize (variables.times));
    for (Eigen::Index i = 0; i < phasors.cols(); ++i)
    {
        const double time = variables.times[i], shift = carrierAngle (variables.quantity, time);
        for (Eigen::Index e = 0; e < edges.size(); ++e)
        {
            const double angle = twoPi * edges.frequencies[e] * (time - origin) - shift;
            phasors (e, i) = std::cos (angle);
            phasors (edges.size() + e, i) = std::sin (angle);
        }
    }
    return phasors;
}

double directCovariance (const Kernel& kernel, const Quantity& a, double timeA, const Quantity& b, double timeB)
{
    const auto analytic = kernel.analytic (timeA - timeB, a.band.overlap (b.band));
    if (a.isUnshifted() && b.isUnshifted())
        return analytic.real();
    return (analytic * std::polar (1.0, carrierAngle (b, timeB) - carrierAngle (a, timeA))).real();
}

Matrix rectangleCovariance (const Kernel& kernel, const Variables& rows, const Variables& columns)
{
    const auto band = rows.quantity.band.overlap (columns.quantity.band);
    const SpectrumEdges edges (kernel, band);
    if (edges.totalDrop == 0.0 || rows.times.empty() || columns.times.empty())
        return Matrix::Zero (std::ssize (rows.times), std::ssize (columns.times));

    const auto phasors = edgePhasors (edges, rows, rows.times.front());
    Matrix turned (phasors.rows(), phasors.cols());
    for (Eigen::Index e = 0; e < edges.size(); ++e)
    {
        turned.row (e) = edges.drops[e] / twoPi * phasors.row (edges.size() + e);
        turned.row (edges.size() + e) = -edges.drops[e] / twoPi * phasors.row (e);
    }
    auto result = innerProducts (turned, edgePhasors (edges, columns, rows.times.front()));

    // Below this lag the terms cancel, and would lose more than two digits.
    const double shortLag = edges.totalDrop / (100.0 * twoPi * kernel.variance (band));
    for (Eigen::Index j = 0; j < result.cols(); ++j)
        for (Eigen::Index i = 0; i < result.rows(); ++i)
        {
            const double lag = rows.times[i] - columns.times[j];
            result (i, j) = std::abs (lag) > shortLag ? result (i, j) / lag
                                                      : directCovariance (kernel, rows.quantity, rows.times[i],
                                                                          columns.quantity, columns.times[j]);
        }
    return result;
}

double bellExponent (const Bell& bell, double lag)
{
    const double x = twoPi * bell.spread * lag;
    return -0.5 * x * x;
}

/// Cut to zero long before it would turn into slow subnormal numbers.
double bellEnvelope (const Bell& bell, double lag)
{
    const double exponent = bellExponent (bell, lag);
    return exponent > -40.0 ? bell.variance * std::exp (exponent) : 0.0;
}

void addBellCovariance (Matrix& to, const Kernel& kernel, const Variables& rows, const Variables& columns)
{
    const bool isPlain = rows.quantity.band.overlap (columns.quantity.band) == Band() && rows.quantity.isUnshifted()
                         && columns.quantity.isUnshifted();

    for (Eigen::Index j = 0; j < to.cols(); ++j)
        for (Eigen::Index i = 0; i < to.rows(); ++i)
        {
            if (! isPlain)
            {
                to (i, j) +=
                    directCovariance (kernel, rows.quantity, rows.times[i], columns.quantity, columns.times[j]);
                continue;
            }

            const double lag = rows.times[i] - columns.times[j];
            for (const auto& bell : kernel.bells)
                if (const double envelope = bellEnvelope (bell, lag); envelope > 0.0)
                    to (i, j) += envelope * std::cos (twoPi * bell.centre * lag);
        }
}

Matrix blockCovariance (const Kernel& kernel, const Variables& rows, const Variables& columns)
{
    auto block = rectangleCovariance ({ .rectangles = kernel.rectangles }, rows, columns);
    if (! kernel.bells.empty())
        addBellCovariance (block, { .bells = kernel.bells }, rows, columns);
    return block;
}

void appendRectangleGradient (std::vector<double>& gradient, const Kernel& kernel, const std::vector<double>& times,
                              const Matrix& weights, bool withEdges)
{
    const SpectrumEdges edges (kernel, {});
    const Matrix phasors = edgePhasors (edges, { {}, times }, times.front()).transpose();

    // At lags too short to divide by, sin (2 pi f lag) / (2 pi lag) is f.
    const double shortLag = 1.0e-5 / edges.frequencies.back();
    double weightAtShortLags = 0.0;
    Matrix overLag (weights.rows(), weights.cols());
    for (Eigen::Index j = 0; j < weights.cols(); ++j)
        for (Eigen::Index i = 0; i < weights.rows(); ++i)
        {
            const double lag = times[i] - times[j];
            overLag (i, j) = std::abs (lag) > shortLag ? weights (i, j) / (twoPi * lag) : 0.0;
            weightAtShortLags += std::abs (lag) > shortLag ? 0.0 : weights (i, j);
        }

    const auto onCosines = product (overLag, phasors.leftCols (edges.size()));
    const auto sineSum = [&] (double frequency)
    {
        const auto e = edges.indexOf (frequency);
        return frequency * weightAtShortLags + 2.0 * phasors.col (edges.size() + e).dot (onCosines.col (e));
    };

    const auto onPhasors = withEdges ? product (weights, phasors) : Matrix();
    const auto cosineSum = [&] (double frequency)
    {
        const auto e = edges.indexOf (frequency), s = edges.size() + e;
        return phasors.col (e).dot (onPhasors.col (e)) + phasors.col (s).dot (onPhasors.col (s));
    };

    for (const auto& [variance, band] : kernel.rectangles)
    {
        const double byLogVariance = variance / band.width() * (sineSum (band.high) - sineSum (band.low));
        gradient.push_back (byLogVariance);
        gradient.push_back (withEdges ? (byLogVariance - variance * cosineSum (band.low)) / band.width() : 0.0);
        gradient.push_back (withEdges ? (variance * cosineSum (band.high) - byLogVariance) / band.width() : 0.0);
    }
}

void appendBellGradient (std::vector<double>& gradient, const Bell& bell, const std::vector<double>& times,
                         const Matrix& weights)
{
    double byLogVariance = bell.variance * weights.trace(), byCentre = 0.0, byLogSpread = 0.0;
    for (Eigen::Index j = 0; j < weights.cols(); ++j)
        for (Eigen::Index i = j + 1; i < weights.rows(); ++i)
        {
            const double lag = times[i] - times[j], weighted = 2.0 * weights (i, j) * bellEnvelope (bell, lag);
            if (weighted == 0.0)
                continue;

            const auto term = weighted * std::polar (1.0, twoPi * bell.centre * lag);
            byLogVariance += term.real();
            byCentre -= term.imag() * twoPi * lag;
            byLogSpread += term.real() * 2.0 * bellExponent (bell, lag);
        }
    gradient.insert (gradient.end(), { byLogVariance, byCentre, byLogSpread });
}
} // namespace

Eigen::Index countOf (std::span<const Variables> stack)
{
    Eigen::Index count = 0;
    for (const auto& variables : stack)
        count += std::ssize (variables.times);
    return count;
}

Matrix priorCovariance (const Kernel& kernel, std::span<const Variables> rows, std::span<const Variables> columns)
{
    if (rows.size() == 1 && columns.size() == 1)
        return blockCovariance (kernel, rows[0], columns[0]);

    Matrix result (countOf (rows), countOf (columns));
    for (size_t r = 0; r < rows.size(); ++r)
        for (size_t c = 0; c < columns.size(); ++c)
            result.block (countOf (rows.first (r)), countOf (columns.first (c)), std::ssize (rows[r].times),
                          std::ssize (columns[c].times)) = blockCovariance (kernel, rows[r], columns[c]);
    return result;
}

std::vector<double> kernelGradient (const Kernel& kernel, const std::vector<double>& times, const Matrix& weights,
                                    bool withEdges)
{
    std::vector<double> gradient;
    if (! kernel.rectangles.empty())
        appendRectangleGradient (gradient, kernel, times, weights, withEdges);
    for (const auto& bell : kernel.bells)
        appendBellGradient (gradient, bell, times, weights);
    return gradient;
}
} // namespace sincere::gp
