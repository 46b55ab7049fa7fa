#pragma once

#include "Gp/Estimate.h"
#include "Plots/Chart.h"

/// The pictures that the series command and the papers' experiments share.
namespace sincere::series
{
std::vector<double> evenlySpaced (double first, double last, size_t count);

/// The mean with its 95% band, and a few sample paths. The times may be in any order.
void drawPosterior (plot::Panel&, const std::vector<double>& times, const gp::Estimate::Channel&,
                    const std::string& name = "Posterior mean", plot::Ink = plot::Ink::output);

void drawObservations (plot::Panel&, const gp::Observations&);

/// The periodogram of the data, less their trend, under the model's spectrum.
plot::Panel spectrumPanel (const gp::Observations&, const gp::Model&, const std::string& frequencyLabel);
} // namespace sincere::series
