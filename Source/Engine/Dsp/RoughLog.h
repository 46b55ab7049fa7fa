#pragma once

#include <bit>
#include <cstdint>

namespace sincere
{
// Both read a float's bits as its logarithm: exact at powers of two and straight between them, so within 0.09.

inline float roughLog2 (float positive) noexcept
{
    return static_cast<float> (std::bit_cast<std::int32_t> (positive)) * 0x1p-23f - 127.0f;
}

/// The inverse of roughLog2, for exponents from -126 to 127.
inline float roughExp2 (float exponent) noexcept
{
    return std::bit_cast<float> (static_cast<std::int32_t> ((exponent + 127.0f) * 0x1p23f));
}
} // namespace sincere
