#pragma once

#include "Gp/LinearAlgebra.h"
#include "Gp/Model.h"

#include <span>

namespace sincere::gp
{
/// A quantity at some times: a vector of jointly Gaussian variables.
struct Variables
{
    Quantity quantity;
    std::vector<double> times;
};

Eigen::Index countOf (std::span<const Variables>);

/// The prior covariance between two stacks of variables.
Matrix priorCovariance (const Kernel&, std::span<const Variables> rows, std::span<const Variables> columns);

/// The derivatives of sum (weights .* K), where K is the kernel at every pair of the times and weights is symmetric.
/// There are three for each rectangle (log variance, low edge, high edge), then three for each bell (log variance,
/// centre, log spread). Those for the edges are left at zero unless asked for.
std::vector<double> kernelGradient (const Kernel&, const std::vector<double>& times, const Matrix& weights,
                                    bool withEdges);
} // namespace sincere::gp
