#pragma once

#include <Eigen/Core>
#include <span>

namespace sincere
{
inline Eigen::Map<Eigen::ArrayXf> writableArray (std::span<float> values) noexcept
{
    return { values.data(), std::ssize (values) };
}

inline Eigen::Map<const Eigen::ArrayXf> readOnlyArray (std::span<const float> values) noexcept
{
    return { values.data(), std::ssize (values) };
}
} // namespace sincere
