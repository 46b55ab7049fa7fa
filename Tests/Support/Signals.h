#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace sincere::test
{
using Signal = std::vector<float>;
using Channels = std::vector<Signal>;

/// White and Gaussian.
Signal seededNoise (int length, unsigned seed = 1, double rms = 0.1);

/// amplitude * sin (2 pi f t + phase), computed in double precision.
Signal tone (int length, double frequencyHz, double sampleRateHz, double amplitude = 0.5, double phaseRadians = 0.0);

Signal sumOf (Signal first, std::span<const float> second);
Signal scaled (Signal samples, double gain);
double rmsOf (std::span<const float> samples);
double peakOf (std::span<const float> samples);

/// The error's energy relative to the expected signal's; -300 for an exact match.
double relativeErrorDb (std::span<const float> actual, std::span<const float> expected);

/// All but `margin` samples at each end.
std::span<const float> inner (std::span<const float> samples, int margin);

/// The folder of real recordings named by SINCERE_DATA. Without it, says that the test is skipped.
std::optional<std::filesystem::path> dataFolder();
} // namespace sincere::test
