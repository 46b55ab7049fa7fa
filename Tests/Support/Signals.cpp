#include "Support/Signals.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <numbers>
#include <numeric>
#include <random>
#include <stdexcept>

namespace sincere::test
{
Signal seededNoise (int length, unsigned seed, double rms)
{
    std::mt19937 generator (seed);
    std::normal_distribution<double> normal (0.0, rms);
    Signal samples (length);
    std::generate (samples.begin(), samples.end(), [&] { return static_cast<float> (normal (generator)); });
    return samples;
}

Signal tone (int length, double frequencyHz, double sampleRateHz, double amplitude, double phaseRadians)
{
    const auto radiansPerSample = 2.0 * std::numbers::pi * frequencyHz / sampleRateHz;
    Signal samples (length);
    for (int n = 0; n < length; ++n)
        samples[n] = static_cast<float> (amplitude * std::sin (radiansPerSample * n + phaseRadians));
    return samples;
}

Signal sumOf (Signal first, std::span<const float> second)
{
    if (first.size() != second.size())
        throw std::invalid_argument ("The signals differ in length");
    std::transform (first.begin(), first.end(), second.begin(), first.begin(), std::plus<>());
    return first;
}

Signal scaled (Signal samples, double gain)
{
    for (auto& sample : samples)
        sample *= static_cast<float> (gain);
    return samples;
}

double rmsOf (std::span<const float> samples)
{
    const auto addSquare = [] (double sum, double sample) { return sum + sample * sample; };
    return std::sqrt (std::accumulate (samples.begin(), samples.end(), 0.0, addSquare) / double (samples.size()));
}

double peakOf (std::span<const float> samples)
{
    // Written so that a NaN, once met, is the result.
    const auto larger = [] (double peak, double x) { return std::isnan (peak) ? peak : std::max (std::abs (x), peak); };
    return std::accumulate (samples.begin(), samples.end(), 0.0, larger);
}

double relativeErrorDb (std::span<const float> actual, std::span<const float> expected)
{
    Signal negated (expected.size());
    std::transform (expected.begin(), expected.end(), negated.begin(), std::negate<>());
    return 20.0 * std::log10 (std::max (rmsOf (sumOf (negated, actual)) / rmsOf (expected), 1e-15));
}

std::span<const float> inner (std::span<const float> samples, int margin)
{
    return samples.subspan (margin, samples.size() - 2 * margin);
}

std::optional<std::filesystem::path> dataFolder()
{
    if (const auto* folder = std::getenv ("SINCERE_DATA"); folder != nullptr && std::filesystem::is_directory (folder))
        return folder;
    std::cout << "Skipped: this test needs the recordings named by SINCERE_DATA\n";
    return std::nullopt;
}
} // namespace sincere::test
