#pragma once

#include "Engine/Render.h"
#include "Support/Catch.h"

#include <array>
#include <cmath>
#include <limits>
#include <random>

// Each kind of damage, and the settings that a user would choose against it.
namespace sincere::test
{
inline constexpr std::array windowsAndWhole { Window::live, Window::mix, Window::master, Window::whole };

struct Damaged
{
    Signal audio;
    Settings remedy;
};

/// At the level that this share of the samples exceeds.
inline Damaged clippedBy (Signal audio, double share)
{
    Signal magnitudes;
    for (const auto sample : audio)
        magnitudes.push_back (std::abs (sample));
    const auto rail = magnitudes.end() - static_cast<int> (share * static_cast<double> (audio.size()));
    std::ranges::nth_element (magnitudes, rail);
    for (auto& sample : audio)
        sample = std::clamp (sample, -*rail, *rail);
    return { audio, { .repairClips = true } };
}

/// Silences, each with this many samples on either side that fade into it.
inline Damaged withDropouts (Signal audio, int length, int fadeLength, unsigned seed)
{
    std::mt19937 random (seed);
    for (int start = 14000; start + 4000 < std::ssize (audio); start += 13000 + static_cast<int> (random() % 2000))
    {
        std::fill_n (audio.begin() + start, length, 0.0f);
        for (int n = 1; n <= fadeLength; ++n)
            for (const auto position : { start - n, start + length - 1 + n })
                audio[position] *= static_cast<float> (n) / static_cast<float> (fadeLength + 1);
    }
    return { audio, { .repairDropouts = true } };
}

/// Bursts of 2 to 17 samples, as loud as the audio's peak.
inline Damaged withClicks (Signal audio, unsigned seed)
{
    std::mt19937 random (seed);
    const auto bursts = seededNoise (static_cast<int> (audio.size()), seed, peakOf (audio) / 2.0);
    for (int start = 5000; start + 1000 < std::ssize (audio); start += 2000 + static_cast<int> (random() % 4000))
        for (int n = start, end = start + 2 + static_cast<int> (random() % 16); n < end; ++n)
            audio[n] += bursts[n];
    return { audio, { .repairClicks = true } };
}

/// A fifth of the samples, at random, are NaN.
inline Damaged withLostSamples (Signal audio, unsigned seed)
{
    std::mt19937 random (seed);
    for (auto& sample : audio)
        sample = random() % 5 == 0 ? std::numeric_limits<float>::quiet_NaN() : sample;
    return { audio, { .mode = Mode::reconstruct } };
}

inline Damaged withNoiseAt (const Signal& audio, Signal noise, double snrDb, Settings remedy)
{
    const auto gain = static_cast<float> (rmsOf (audio) / rmsOf (noise) * std::pow (10.0, -snrDb / 20.0));
    for (auto& sample : noise)
        sample *= gain;
    remedy.noiseLevelDb = 20.0 * std::log10 (rmsOf (noise));
    return { sumOf (audio, noise), remedy };
}

inline Rendered remedied (const Damaged& damaged, Window window, double sampleRateHz = 48000.0)
{
    auto settings = damaged.remedy;
    settings.window = window;
    return render ({ damaged.audio }, settings,
                   { .sampleRateHz = sampleRateHz, .withDeviation = true, .pace = Pace::offline });
}

/// How much nearer to the clean audio the output is than the input, whose NaNs count as silence.
inline double snrGainDb (const Signal& clean, Signal input, const Signal& output)
{
    std::ranges::replace_if (
        input, [] (float sample) { return std::isnan (sample); }, 0.0f);
    return relativeErrorDb (input, clean) - relativeErrorDb (output, clean);
}
} // namespace sincere::test
