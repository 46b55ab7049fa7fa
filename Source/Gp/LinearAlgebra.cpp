#include "Gp/LinearAlgebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <stdexcept>

namespace sincere::gp
{
namespace
{
void copyLowerToUpper (Matrix& matrix)
{
    matrix.triangularView<Eigen::StrictlyUpper>() = matrix.transpose();
}
} // namespace

Matrix product (const Matrix& a, const Matrix& b)
{
    return a * b;
}

Matrix innerProducts (const Matrix& a, const Matrix& b)
{
    return a.transpose() * b;
}

void addOuterProducts (Matrix& lower, const Matrix& a)
{
    lower.selfadjointView<Eigen::Lower>().rankUpdate (a);
}

Cholesky::Cholesky (Matrix symmetric, double jitter) : lower (std::move (symmetric))
{
    // The factor overwrites the lower triangle; the upper one keeps the matrix for another attempt.
    const Vector diagonal = lower.diagonal();
    copyLowerToUpper (lower);

    for (int attempt = 0; attempt < 6; ++attempt, jitter *= 30.0)
    {
        lower.diagonal() = diagonal.array() + jitter;
        if (Eigen::LLT<Eigen::Ref<Matrix>> (lower).info() == Eigen::Success && lower.diagonal().allFinite())
            return;
        lower.triangularView<Eigen::StrictlyLower>() = lower.transpose();
    }
    throw std::runtime_error ("The covariance matrix is not positive definite; the model needs more noise");
}

Matrix Cholesky::whiten (Matrix columns) const
{
    if (columns.size() > 0)
        lower.triangularView<Eigen::Lower>().solveInPlace (columns);
    return columns;
}

Matrix Cholesky::whitenTransposed (Matrix columns) const
{
    if (columns.size() > 0)
        lower.transpose().triangularView<Eigen::Upper>().solveInPlace (columns);
    return columns;
}

Matrix Cholesky::colour (const Matrix& columns) const
{
    return product (lower.triangularView<Eigen::Lower>(), columns);
}

Matrix Cholesky::inverse() const
{
    // A panel's lower part depends only on the factor's trailing corner, which saves two thirds of the work.
    constexpr Eigen::Index panelWidth = 48;
    Matrix result = Matrix::Identity (lower.rows(), lower.cols());
    for (Eigen::Index rest = lower.rows(); rest > 0; rest -= panelWidth)
    {
        const auto corner = lower.bottomRightCorner (rest, rest);
        auto panel = result.block (lower.rows() - rest, lower.rows() - rest, rest, std::min (rest, panelWidth));
        corner.triangularView<Eigen::Lower>().solveInPlace (panel);
        corner.transpose().triangularView<Eigen::Upper>().solveInPlace (panel);
    }
    copyLowerToUpper (result);
    return result;
}

double Cholesky::logDeterminant() const
{
    return 2.0 * lower.diagonal().array().log().sum();
}

Eigensystem tridiagonalEigensystem (const Vector& diagonal, const Vector& offDiagonal)
{
    Eigen::SelfAdjointEigenSolver<Matrix> solver;
    solver.computeFromTridiagonal (diagonal, offDiagonal);
    return { solver.eigenvalues(), solver.eigenvectors() };
}
} // namespace sincere::gp
