#pragma once

#include "Engine/Prior/Levinson.h"
#include "Engine/Repair/Solvers/Gaps/FftSizes.h"

namespace sincere
{
/// The inverse of a symmetric positive definite Toeplitz matrix, in Gohberg and Semencul's form (A A' - B B') / e:
/// A and B are lower triangular and Toeplitz, and hold Levinson's filter and its reverse.
/// Only the constructor allocates.
class ToeplitzInverse
{
public:
    explicit ToeplitzInverse (int largestSize);

    /// Copies the matrix's first column. Advance levinson() until it is finished, then call prepare().
    void start (std::span<const double> firstColumn) noexcept;
    Levinson& levinson() noexcept { return recursion; }
    const Levinson& levinson() const noexcept { return recursion; }
    void prepare() noexcept;

    /// product = inverse * values, in two halves of three transforms each.
    void startProduct (std::span<const double> values) noexcept;
    void finishProduct (std::span<double> product) noexcept;

    /// The sum along each diagonal, from the main one outwards.
    void sumDiagonals (std::span<double> sums) noexcept;

    /// An element less the one before it on its diagonal.
    double stepAlongDiagonal (int row, int column) const noexcept
    {
        return (forward[row] * forward[column] - backward[row] * backward[column]) / recursion.errorVariance();
    }

    /// Costs as many steps as the smaller index.
    double element (int row, int column) const noexcept;

private:
    using Spectrum = Buffer<std::complex<double>>;

    /// Of the first `size` values of `scratch`, padded.
    void transformScratch (Spectrum&) noexcept;
    void addTerm (const Spectrum& factor, double sign) noexcept;

    int size = 0;
    FftSizes transforms;
    const RealFft<double>* fft = nullptr;
    Levinson recursion;
    Buffer<double> lags, forward, backward, scratch;
    Spectrum forwardSpectrum, backwardSpectrum, operand, term, total;
};
} // namespace sincere
