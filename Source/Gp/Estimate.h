#pragma once

#include "Gp/Model.h"
#include "Gp/Observations.h"

namespace sincere::gp
{
struct Request
{
    std::vector<double> times;
    std::vector<Quantity> quantities { Quantity() };
    int pathCount = 0;
    unsigned seed = 1;
    SolverOptions solver;
};

struct Estimate
{
    struct Channel
    {
        std::vector<double> mean, deviation;
        std::vector<std::vector<double>> paths;
    };

    std::vector<Channel> channels; ///< One for each quantity.
    size_t windowCount = 0, inducingCount = 0;

    /// Set when a band was too narrow for the windows, so that the signal far from it was counted as noise.
    bool narrowedModel = false;
};

/// The posterior of a series of any length, in time and memory linear in it. A record too long for one solve is cut
/// into overlapping windows, each a Posterior of its own, which are crossfaded. Solver::exact never does that.
Estimate estimate (const Observations&, const Model&, const Request&);

/// The share of the posterior mean's energy, about its average over the observed times, that lies in the band.
double energyShare (const Observations&, const Model&, Band);
} // namespace sincere::gp
