#pragma once

#include "Engine/Dsp/Buffer.h"

#include <span>

namespace sincere
{
/// A small Gaussian given by its precision, some of whose values are known to lie beyond a bound.
class CensoredGaussian
{
public:
    /// The value is at least `level` if `side` is 1, at most `level` if it is -1, and free if it is 0.
    struct Bound
    {
        double level = 0.0, side = 0.0;
    };

    explicit CensoredGaussian (int largestSize);

    /// Where to write row i of Q, up to and including the diagonal.
    double* precisionRow (int i) noexcept { return &matrix[i * stride]; }

    /// For the density exp (-(x' Q x / 2 - information' x) / scale). Overwrites Q. The bounds that matter most are
    /// taken in one at a time by matching moments, so a mean may still fall slightly short of its own.
    void solve (std::span<const double> information, std::span<const Bound>, double scale) noexcept;

    double meanOf (int i) const noexcept { return means[i]; }

    /// The variance over `scale`.
    double varianceOf (int i) const noexcept { return variances[i]; }

    /// Roughly 2 information' x - x' Q x at the mean, taking the moves to meet the bounds as orthogonal.
    double energyExplained() const noexcept { return explained; }

private:
    int mostViolated (std::span<const Bound>, double scale) const noexcept;
    void censor (int index, Bound, double scale) noexcept;

    int stride, size = 0, censoredCount = 0;
    double explained = 0.0;

    /// Q, and then the lower triangular G with G' G = Q^-1.
    Buffer<double> matrix;

    /// A row d for each bound taken in: the covariance is G' G less the sum of d d'.
    Buffer<double> downdates;
    Buffer<double> means, variances, scratch;
};
} // namespace sincere
