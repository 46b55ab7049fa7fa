#pragma once

#include "Gp/Estimate.h"
#include "Gp/Training.h"

namespace sincere::gp
{
/// Trains and estimates a signal of which no band is known, and takes from the observations only what is sure to be
/// noise. A stationary Gaussian model alone would also take a spike, and the fine detail of a rough signal.
class Reconstruction
{
public:
    Reconstruction (Observations, const Training&, const SolverOptions& = {});

    /// The request's only quantity must be the signal itself.
    Estimate estimate (const Request&) const;

    const Model& model() const { return fitted; }

    /// Observations too far from the rest to be noise, which the model leaves out. Each may be an event or a faulty
    /// reading, so the mean passes through it and the 95% band reaches back to the model's.
    size_t spikeCount() const { return static_cast<size_t> (std::count (isSpike.begin(), isSpike.end(), true)); }

private:
    struct Spikes
    {
        std::vector<bool> found;
        bool areTooMany; ///< Then only the highest are in `found`.
    };

    void fit (const Training&, const SolverOptions&);
    Spikes findSpikes() const;
    void measureDoubt (const Training&);
    Estimate modelEstimate (const Request&) const;
    double residual (size_t i) const { return data.values[i] - atData.channels[0].mean[i]; }

    Observations data, withoutSpikes;
    std::vector<bool> isSpike;
    Model fitted;
    Estimate atData; ///< The model's own.

    /// The share of the learnt noise that may as well be signal, and the noise that may have passed for signal.
    double doubtfulShare = 0.0, hiddenNoiseVariance = 0.0;
};
} // namespace sincere::gp
