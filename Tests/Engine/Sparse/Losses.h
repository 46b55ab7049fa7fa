#pragma once

#include "../Render.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace sincere::test
{
inline Signal withBurst (Signal signal, int start, int length)
{
    std::fill_n (signal.begin() + start, length, std::numeric_limits<float>::quiet_NaN());
    return signal;
}

/// Loses runs of `runSamples`, each with the same chance.
inline Signal thinned (Signal signal, double keptShare, unsigned seed = 1, int runSamples = 1)
{
    std::mt19937 random (seed);
    for (int start = 0; start + runSamples <= std::ssize (signal); start += runSamples)
        if (double (random()) >= keptShare * std::mt19937::max())
            signal = withBurst (std::move (signal), start, runSamples);
    return signal;
}

/// Tones of random frequency and phase, with an RMS of about 0.1.
inline Signal tonesBetween (double lowHz, double highHz, int length, double sampleRateHz, int count = 24)
{
    std::mt19937 random (7);
    const auto uniform = [&random] { return double (random()) / std::mt19937::max(); };
    Signal sum (length);
    for (int index = 0; index < count; ++index)
    {
        const auto frequencyHz = std::lerp (lowHz, highHz, uniform()), phase = 2.0 * std::numbers::pi * uniform();
        sum = sumOf (std::move (sum), tone (length, frequencyHz, sampleRateHz, 0.1 * std::sqrt (2.0 / count), phase));
    }
    return sum;
}

inline Settings settingsFor (Mode mode, Prior prior, Window window, Band band = {})
{
    Settings settings { .mode = mode, .prior = prior, .window = window };
    if (band.highHz > 0.0)
    {
        settings.carrierHz = band.lowHz > 0.0 ? 0.5 * (band.lowHz + band.highHz) : 0.0;
        settings.bandwidthHz = 2.0 * (band.highHz - settings.carrierHz);
    }
    return settings;
}

inline Settings withNoise (Settings settings, double rms)
{
    settings.noise = NoiseSource::level;
    settings.noiseLevelDb = 20.0 * std::log10 (rms);
    return settings;
}

/// The share of errors that lie within the 95% interval.
inline double coverageOf (const Rendered& result, const Signal& truth, const Signal& input, int margin)
{
    int covered = 0, missing = 0;
    for (int n = margin; n + margin < std::ssize (truth); ++n)
        if (std::isnan (input[n]))
        {
            ++missing;
            covered += std::abs (result.output[0][n] - truth[n]) <= 1.96f * result.deviation[0][n] ? 1 : 0;
        }
    return double (covered) / missing;
}
} // namespace sincere::test
