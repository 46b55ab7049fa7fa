#pragma once

#include "Engine/Denoise/FramePowers.h"

namespace sincere
{
/// The estimate of each bin is `noisy` * Y + `pilot` * Z.
struct BinWeights
{
    explicit BinWeights (int bins) : noisy (paddedBinCount (bins)), pilot (noisy) {}

    Buffer<float> noisy, pilot;
};

/// Replaces Y by the estimate. Both rows are padded.
void applyWeights (const BinWeights&, std::span<const std::complex<float>> pilot,
                   std::span<std::complex<float>> noisy) noexcept;

/// Where the estimate keeps less than `leastGain` of a bin, moves it towards the input until it keeps that much.
void limitReduction (const FramePowers&, float leastGain, BinWeights&) noexcept;

/// Empties a frame whose whole estimate is as faint as a chance peak of the noise. The less residual noise `leastGain`
/// leaves to cover such peaks, the stricter it is, since they would be heard as musical noise.
void dropChancePeaks (const FramePowers&, float leastGain, BinWeights&) noexcept;

/// For each bin S N / (S + N), which is the gain times N, plus the square of what limitReduction() will put back.
void posteriorVariances (const FramePowers&, const BinWeights&, std::span<const float> noise, float leastGain,
                         std::span<float> variances) noexcept;
} // namespace sincere
