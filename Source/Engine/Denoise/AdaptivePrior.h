#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Denoise/BinWeights.h"
#include "Engine/Denoise/Evidence.h"

#include <array>

namespace sincere
{
/// A piecewise-linear function from a bin's clues to its prior, which has mean m Z and variance S.
/// Each hinge is max (0, bias + slopes . clues), and each output is a bias plus a weighted sum of the hinges.
struct PriorRegression
{
    static constexpr int hinges = 12;

    /// Biases come last.
    std::array<std::array<float, Evidence::clueCount + 1>, hinges> hinge {};

    /// log2 (S / N) and log2 (m / (1 - m)).
    std::array<float, hinges + 1> signalToNoise {}, trust {};
};

/// One for each pass (see denoisingShapes): `live` has one, `mix` the next two and `master` the last three.
extern const std::array<PriorRegression, 6> everyFittedRegression;
std::span<const PriorRegression> fittedRegressions (Window) noexcept;

/// The posterior mean under the adaptive prior: m Z + S / (S + N) * (Y - m Z).
void weighAdaptively (const PriorRegression&, const Evidence&, const FramePowers&, BinWeights&) noexcept;
} // namespace sincere
