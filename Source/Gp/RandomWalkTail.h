#pragma once

#include "Gp/TrainingData.h"

namespace sincere::gp
{
/// The spectrum in a band of a random walk that steps at twice the band's top frequency, and whose variance grows by 1
/// in a unit of time. It falls as 1 / f^2, and its aliases level it off at the top, where it looks like white noise.
Kernel randomWalkTail (Band);

/// The floor under a spectrum that is still falling as 1 / f^2 is the signal's own, but the penalty on free rectangles
/// gives it to the noise. This puts a random walk's tail in their top octaves, if it explains the data as well.
std::optional<Model> withRandomWalkTail (const Model& learnt, TrainingData&, const Training&);
} // namespace sincere::gp
