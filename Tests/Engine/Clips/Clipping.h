#pragma once

#include "../Gaps/Programme.h"

namespace sincere::test
{
inline Settings declipping (Window window)
{
    return { .window = window, .repairClips = true };
}

/// A chord that swells from silence and dies away, with peaks of about 0.3.
inline Signal swell (double seconds, double sampleRateHz = 48000.0)
{
    auto signal = chord (samplesIn (1000.0 * seconds, sampleRateHz), sampleRateHz);
    const auto gain = 0.1 / rmsOf (signal), length = static_cast<double> (signal.size());
    for (std::size_t n = 0; n < signal.size(); ++n)
        signal[n] *= static_cast<float> (
            gain * std::min (1.0, 2.0 * std::sin (std::numbers::pi * static_cast<double> (n) / length)));
    return signal;
}

inline Signal clipped (Signal signal, float lowRail, float highRail)
{
    for (auto& sample : signal)
        sample = std::clamp (sample, lowRail, highRail);
    return signal;
}

/// As by a coupling capacitor.
inline Signal highPassed (Signal signal, double cutoffHz)
{
    const auto share = twoPi * cutoffHz / 48000.0;
    auto drift = 0.0;
    for (auto& sample : signal)
    {
        drift += share * (sample - drift);
        sample -= static_cast<float> (drift);
    }
    return signal;
}

/// How far the repair lowers the error.
inline double improvementDb (const Signal& clean, const Signal& damaged, const Signal& repaired)
{
    return relativeErrorDb (damaged, clean) - relativeErrorDb (repaired, clean);
}

inline Signal repairOf (const Signal& damaged, const Settings& settings, double sampleRateHz = 48000.0)
{
    return render ({ damaged }, settings, { .sampleRateHz = sampleRateHz }).output[0];
}

/// Of the samples that differ from `before` to `after`, the share whose true value lies within the 95% interval.
inline double coverageOf (const Rendered& result, const Signal& clean, const Signal& before, const Signal& after)
{
    auto count = 0.0, inside = 0.0;
    for (std::size_t n = 0; n < clean.size(); ++n)
    {
        if (before[n] == after[n])
            continue;
        ++count;
        inside += std::abs (result.output[0][n] - clean[n]) <= 1.96f * result.deviation[0][n] ? 1.0 : 0.0;
    }
    return inside / count;
}

inline double coverageOf (const Rendered& result, const Signal& clean, const Signal& damaged)
{
    return coverageOf (result, clean, clean, damaged);
}
} // namespace sincere::test
