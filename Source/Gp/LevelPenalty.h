#pragma once

#include "Gp/TrainingData.h"

namespace sincere::gp
{
/// A rectangle's density over the noise's.
double signalToNoise (const Rectangle&, const Model&, const TrainingData&);

/// By Akaike's criterion, the log likelihood that free levels earn and new data would not confirm; and the two units
/// within which no two models can be told apart.
inline double earnedByChance (size_t levelCount)
{
    return 2.0 + static_cast<double> (levelCount);
}

/// Takes from the likelihood of adjoining rectangles, and from its gradient, what keeps their many levels from fitting
/// chance. It depends only on their ratios to the noise, so the best gain stays the same.
void penaliseLevels (Likelihood::Result&, const Model&, const TrainingData&);
} // namespace sincere::gp
