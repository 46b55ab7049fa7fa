#pragma once

#include "Engine/Denoise/NoiseProfile.h"

#include <random>
#include <string>

namespace sincere::fitting
{
using Random = std::mt19937;

inline double between (Random& random, double low, double high)
{
    return std::uniform_real_distribution (low, high) (random);
}

/// A few seconds of audio with and without noise, and a profile learnt from one more second of that noise.
struct Lesson
{
    double sampleRateHz = 44100.0;
    std::vector<float> clean, noisy;
    NoiseSpectrum profile;
};

/// Excerpts of each recording, half as many synthetic tunes, and some noise alone.
std::vector<Lesson> makeLessons (std::span<const std::string> recordings, Random&);
} // namespace sincere::fitting
