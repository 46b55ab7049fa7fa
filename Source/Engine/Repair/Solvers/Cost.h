#pragma once

namespace sincere
{
/// The one unit of work: nominal nanoseconds, worked out from sizes for the machine of the manual's page on speed.
/// No clock is read, so no result depends on a machine's load.
using Cost = double;

/// Of filling a symmetric matrix of this size, and solving with its Cholesky factor.
constexpr Cost denseSolveCost (int size) noexcept
{
    constexpr Cost costPerElement = 2.5, costPerProduct = 0.03;
    return size * size * (costPerElement + costPerProduct * size);
}
} // namespace sincere
