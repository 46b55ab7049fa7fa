#pragma once

#include <complex>
#include <span>

namespace sincere
{
/// The sum of squares.
float energyOf (std::span<const float>) noexcept;

// The last argument of each of these says how many values there are, and must not overlap the others.

/// power = scale * |spectrum|^2
void setPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> power) noexcept;

/// sum += scale * |spectrum|^2
void addPower (std::span<const std::complex<float>> spectrum, float scale, std::span<float> sum) noexcept;

/// sum += weight * values
void addScaled (std::span<const float> values, float weight, std::span<float> sum) noexcept;

/// mean += share * (values - mean): a running average over frames.
void blendInto (std::span<const float> values, float share, std::span<float> mean) noexcept;

/// product = first * second
void multiplyEach (std::span<const float> first, std::span<const float> second, std::span<float> product) noexcept;

/// sum += first * second
void addProduct (std::span<const float> first, std::span<const float> second, std::span<float> sum) noexcept;
} // namespace sincere
