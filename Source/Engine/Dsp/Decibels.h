#pragma once

#include <cmath>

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
} // namespace sincere
