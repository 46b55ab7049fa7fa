#pragma once

#include "Plots/Scale.h"

#include <algorithm>
#include <span>

namespace sincere::plot
{
/// On the engine's scale, white noise reads its RMS level at every frequency, so a noise level is a flat line.
inline constexpr Scale spectrumLevels { -130.0, 20.0 };
inline constexpr auto spectrumLevelName = "Level (dBFS of white noise)";

inline Scale audioFrequencies (double sampleRateHz)
{
    return { std::min (20.0, sampleRateHz / 400.0), sampleRateHz / 2.0, true };
}

/// A power in decibels, finite even for silence.
double decibelsOf (double power) noexcept;

// clang-format off
enum class Pooling { mean, peak };
// clang-format on

/// Powers in evenly spaced bins from `firstHz` to `lastHz`, in decibels at each of the rising `frequenciesHz`.
/// Bins closer together than those are pooled and bins further apart are joined smoothly. Not a number outside them.
std::vector<double> spectrumDb (std::span<const float> powers, double firstHz, double lastHz,
                                std::span<const double> frequenciesHz, Pooling = Pooling::mean);

/// The same for bins from 0 Hz to `nyquistHz`, laid out on both sides of a carrier.
std::vector<double> sidebandsDb (std::span<const float> powers, double carrierHz, double nyquistHz,
                                 std::span<const double> frequenciesHz, Pooling = Pooling::mean);

/// A power of two that resolves about 12 Hz, or finer at low rates.
int spectrumFrameSamples (double sampleRateHz) noexcept;
} // namespace sincere::plot
