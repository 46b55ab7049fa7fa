#include "Engine/Hum/NarrowBand.h"

#include "Engine/Dsp/Vectorised.h"

#include <Eigen/Cholesky>
#include <numbers>

namespace sincere
{
namespace
{
/// The upper half of the seven-point rule on -1 to 1. Each weight is the share of the variance at +node and -node.
constexpr std::array<double, 4> legendreNodes { 0.0, 0.4058451514, 0.7415311856, 0.9491079123 };
constexpr std::array<double, 4> legendreShares { 0.2089795918, 0.3818300505, 0.2797053915, 0.1294849662 };

constexpr Vectorised weightedProduct = [] (const float* first, const float* second,
                                           std::span<const float> weights) noexcept -> float
{
    auto sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (std::size_t n = 0; n < weights.size(); ++n)
        sum += first[n] * second[n] * weights[n];
    return sum;
};
} // namespace

std::complex<float> NarrowBand::Posterior::meanAt (const Basis& basis) const noexcept
{
    std::complex<float> mean;
    for (int term = 0; term < terms; ++term)
        mean += basis[term] * coefficients[term];
    return mean;
}

NarrowBand::NarrowBand (int frames, double hopSeconds, double widthHz)
    : frameCount (frames), edgeRadiansPerFrame (std::numbers::pi * widthHz * hopSeconds), table (terms * frames)
{
    for (int frame = 0; frame < frames; ++frame)
    {
        const auto basis = basisAt (frame);
        for (int term = 0; term < terms; ++term)
            table[term * frames + frame] = basis[term];
    }
}

NarrowBand::Basis NarrowBand::basisAt (double frame) const noexcept
{
    Basis basis { 1.0f };
    for (std::size_t node = 1; node < legendreNodes.size(); ++node)
    {
        const auto angle = legendreNodes[node] * edgeRadiansPerFrame * frame;
        basis[2 * node - 1] = static_cast<float> (std::cos (angle));
        basis[2 * node] = static_cast<float> (std::sin (angle));
    }
    return basis;
}

NarrowBand::Posterior NarrowBand::condition (Prior prior, Observations seen, const Basis& varianceAt) const noexcept
{
    // The columns on the right are the real part, the imaginary part and the basis where the variance is wanted.
    Eigen::Matrix<double, terms, terms> precision = Eigen::Matrix<double, terms, terms>::Zero();
    Eigen::Matrix<double, terms, 3> right;
    for (int row = 0; row < terms; ++row)
    {
        const auto* const basis = &table[row * frameCount];
        for (int column = 0; column <= row; ++column)
            precision (row, column) = weightedProduct (basis, &table[column * frameCount], seen.precisions);
        precision (row, row) +=
            1.0 / (prior.driftVariance * legendreShares[(row + 1) / 2] + (row == 0 ? prior.steadyVariance : 0.0));
        right.row (row) << weightedProduct (basis, seen.real.data(), seen.precisions),
            weightedProduct (basis, seen.imaginary.data(), seen.precisions), varianceAt[row];
    }

    const auto factor = precision.llt();
    Eigen::Matrix<double, terms, 3> solved;
    for (int column = 0; column < 3; ++column)
        solved.col (column) = factor.solve (right.col (column));

    Posterior posterior { .variance = static_cast<float> (right.col (2).dot (solved.col (2))) };
    for (int term = 0; term < terms; ++term)
        posterior.coefficients[term] = { static_cast<float> (solved (term, 0)), static_cast<float> (solved (term, 1)) };
    return posterior;
}
} // namespace sincere
