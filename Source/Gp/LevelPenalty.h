#pragma once

#include "Gp/TrainingData.h"

namespace sincere::gp
{
/// A rectangle's density over the noise's.
double signalToNoise (const Rectangle&, const Model&, const TrainingData&);

/// Takes from the likelihood of adjoining rectangles, and from its gradient, what keeps their many levels from fitting
/// chance. It depends only on their ratios to the noise, so the best gain stays the same.
void penaliseLevels (Likelihood::Result&, const Model&, const TrainingData&);
} // namespace sincere::gp
