#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace sincere::fitting
{
struct Dice
{
    double between (double low, double high) { return std::uniform_real_distribution (low, high) (generator); }
    double logBetween (double low, double high) { return low * std::pow (high / low, between (0.0, 1.0)); }
    bool chance (double share) { return between (0.0, 1.0) < share; }
    double gaussian() { return normal (generator); }

    std::mt19937 generator { 1 };
    std::normal_distribution<double> normal;
};

/// A second or two of programme, and the same with clicks or without.
struct Take
{
    double sampleRateHz = 0.0;
    std::vector<float> clean, input;
};

/// Excerpts of the recordings, patterns sequenced from them, synthesisers and drum machines, alone or mixed.
/// A recording is drawn by its folder first, so that a large folder does not outweigh the rest.
Take makeTake (const std::vector<std::vector<std::string>>& folders, Dice&);
} // namespace sincere::fitting
