#pragma once

#include "Gp/TrainingData.h"

/// What a sum of rectangles needs when the record has a long gap.
namespace sincere::gp
{
/// Gaps give a spectral line many aliases, and the one in the narrowest rectangle would win. These edges put each in
/// as narrow a one.
std::vector<double> edgesAroundLines (const TrainingData&);

/// The rectangles' spectrum convolved with a Gaussian of this spread, up to a highest frequency. That multiplies the
/// kernel by exp (-2 (pi spread * lag)^2), so that it forgets what lies further away.
Kernel broadened (const Kernel&, double spread, double highestFrequency);

/// Sharp edges in a spectrum claim to carry the signal across any gap, and a few stretches of data always fit some by
/// chance. This gives the smoothest spectrum that explains the data about as well: the learnt one or that of the
/// squared exponential, broadened.
Model cautiousAcrossGaps (const Model& learnt, std::optional<Model> smooth, const TrainingData&, const Training&);
} // namespace sincere::gp
