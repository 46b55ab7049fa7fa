#pragma once

#include <cmath>
#include <concepts>

namespace sincere
{
inline double amplitudeFromDb (double db) noexcept
{
    return std::pow (10.0, db / 20.0);
}

inline double powerFromDb (double db) noexcept
{
    return std::pow (10.0, db / 10.0);
}

template <std::floating_point Real>
Real dbFromAmplitude (Real amplitude) noexcept
{
    return 20 * std::log10 (amplitude);
}

template <std::floating_point Real>
Real dbFromPower (Real power) noexcept
{
    return 10 * std::log10 (power);
}
} // namespace sincere
