#pragma once

#include <cstddef>

namespace sincere
{
// Inline, so that a Vectorised caller compiles them for its own instruction set.

inline double dotProduct (const double* first, const double* second, std::ptrdiff_t count) noexcept
{
    auto sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (std::ptrdiff_t n = 0; n < count; ++n)
        sum += first[n] * second[n];
    return sum;
}

/// sum += weight * values
inline void addMultiple (const double* values, double weight, std::ptrdiff_t count, double* sum) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < count; ++n)
        sum[n] += weight * values[n];
}
} // namespace sincere
