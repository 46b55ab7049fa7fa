#pragma once

#include "Engine/Repair/Live/Autoregression.h"
#include "Engine/Repair/Live/CensoredGaussian.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// The posterior of the damaged samples in a track's pending range, given the estimates before it and the sound
/// samples among and after them. It always covers the tick that is about to be released.
class LookAheadPosterior
{
public:
    LookAheadPosterior (const Timing&, int highestOrder);

    /// The tick that is due must hold damage. Within `gap`, the past is read from `forecasts` instead of the track.
    void solve (const Track&, const Autoregression&, SampleRange gap, const Ring<float>& forecasts) noexcept;

    int size() const noexcept { return static_cast<int> (offsets.size()); }
    std::int64_t positionOf (int i) const noexcept { return start + offsets[i]; }
    double meanOf (int i) const noexcept { return gaussian.meanOf (i); }

    /// The variance over the innovations'.
    double spreadOf (int i) const noexcept { return gaussian.spreadOf (i); }

    /// The energy of the solution's innovations beyond any that is ordinary: above zero if the model does not hold.
    double misfitEnergy() const noexcept { return misfit; }

    /// How far the posterior mean at a position is from its forecast one step ahead; zero beyond what was solved.
    double innovationAt (std::int64_t position, const Autoregression&) const noexcept;

private:
    void findUnknowns (const Track&) noexcept;

    int tickSamples, longestSamples, mostUnknowns;
    std::int64_t start = 0;
    int length = 0;
    double misfit = 0.0;
    std::vector<int> offsets;
    std::vector<CensoredGaussian::Bound> bounds;
    Buffer<double> samples, innovations, pull, lagProducts;
    CensoredGaussian gaussian;
};
} // namespace sincere
