#pragma once

#include <Eigen/Core>

/// Eigen's blocked products and factorisations are slow to compile, so they are instantiated once, behind these.
namespace sincere::gp
{
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

Matrix product (const Matrix& a, const Matrix& b);

/// a' b.
Matrix innerProducts (const Matrix& a, const Matrix& b);

/// Adds a a' to the lower triangle.
void addOuterProducts (Matrix& lower, const Matrix& a);

/// L L' of a symmetric matrix, of which only the lower triangle is read.
class Cholesky
{
public:
    Cholesky() = default;

    /// If rounding has left the matrix indefinite, its diagonal grows from `jitter` until it is not.
    Cholesky (Matrix symmetric, double jitter);

    Matrix whiten (Matrix columns) const;           ///< inverse (L) columns
    Matrix whitenTransposed (Matrix columns) const; ///< inverse (L') columns
    Matrix colour (const Matrix& columns) const;    ///< L columns
    Matrix solve (Matrix columns) const { return whitenTransposed (whiten (std::move (columns))); }
    Matrix inverse() const;
    double logDeterminant() const;

private:
    Matrix lower;
};

struct Eigensystem
{
    Vector values;
    Matrix vectors;
};

Eigensystem tridiagonalEigensystem (const Vector& diagonal, const Vector& offDiagonal);
} // namespace sincere::gp
