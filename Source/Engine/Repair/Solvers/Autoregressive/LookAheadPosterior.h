#pragma once

#include "Engine/Repair/Solvers/Autoregressive/Autoregression.h"
#include "Engine/Repair/Solvers/Autoregressive/CensoredGaussian.h"
#include "Engine/Repair/Solvers/Solver.h"

namespace sincere
{
/// The posterior of the damaged samples from a job's target to the end of its context, given the estimates before them
/// and the undamaged samples among and after them. It always covers the target.
class LookAheadPosterior
{
public:
    LookAheadPosterior (int targetSamples, int lookAheadSamples, int highestOrder);

    /// The target must hold damage. Within `gap`, the past is read from `forecasts` instead of the region.
    void solve (const Region&, const Job&, const Autoregression&, SampleRange gap,
                const Ring<float>& forecasts) noexcept;

    Cost largestCost() const noexcept { return denseSolveCost (mostUnknowns); }

    /// Of the audio that was taken into account.
    std::int64_t end() const noexcept { return viewEnd; }

    int size() const noexcept { return static_cast<int> (offsets.size()); }
    std::int64_t positionOf (int i) const noexcept { return start + offsets[i]; }
    double meanOf (int i) const noexcept { return gaussian.meanOf (i); }

    /// The variance over the innovations'.
    double varianceOf (int i) const noexcept { return gaussian.varianceOf (i); }

    /// The energy of the solution's innovations beyond any that is ordinary: above zero if the model does not hold.
    double misfitEnergy() const noexcept { return misfit; }

    /// How far the posterior mean at a position is from its forecast one step ahead; zero beyond what was solved.
    double innovationAt (std::int64_t position, const Autoregression&) const noexcept;

private:
    void findUnknowns (const Region&, const Job&) noexcept;

    int longestSamples, mostUnknowns;
    std::int64_t start = 0, viewEnd = 0;
    int length = 0;
    double misfit = 0.0;
    std::vector<int> offsets;
    std::vector<CensoredGaussian::Bound> bounds;
    Buffer<double> samples, innovations, information;
    CensoredGaussian gaussian;
};
} // namespace sincere
