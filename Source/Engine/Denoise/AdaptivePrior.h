#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Denoise/BinWeights.h"
#include "Engine/Denoise/Evidence.h"

#include <array>

namespace sincere
{
/// A piecewise-linear function from a bin's features to its prior, which has mean m Z and variance S.
/// Each hidden unit is a ReLU, max (0, bias + slopes . features), and each output is a bias plus a weighted sum of the
/// units.
struct PriorRegression
{
    static constexpr int unitCount = 12;

    /// Biases come last.
    std::array<std::array<float, Evidence::featureCount + 1>, unitCount> hidden {};

    /// log2 (S / N) and log2 (m / (1 - m)).
    std::array<float, unitCount + 1> signalToNoise {}, trust {};
};

/// One for each pass (see denoisingShapes): `live` has one, `mix` the next two and `master` the last three.
extern const std::array<PriorRegression, 6> everyFittedRegression;
std::span<const PriorRegression> fittedRegressions (Window) noexcept;

/// The posterior mean under the adaptive prior: m Z + S / (S + N) * (Y - m Z).
void weighAdaptively (const PriorRegression&, const Evidence&, const FramePowers&, BinWeights&) noexcept;
} // namespace sincere
