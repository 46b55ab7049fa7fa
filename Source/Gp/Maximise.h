#pragma once

#include "Gp/Likelihood.h"
#include "Gp/Training.h"

namespace sincere::gp
{
/// A direction in which the model's parameters (see parametersOf) may move from their start.
struct Freedom
{
    std::vector<std::pair<size_t, double>> direction; ///< Index and rate.
    double lowest, highest;                           ///< Limits of the move.
    double scale;                                     ///< A move that changes the log likelihood by about 1.
};

using Objective = std::function<Likelihood::Result (const Model&, bool withGradient)>;

/// The best model that the optimiser finds; never worse than the start.
Model maximise (const Objective&, const Model& start, const std::vector<Freedom>&, Optimiser);
} // namespace sincere::gp
