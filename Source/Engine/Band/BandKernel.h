#pragma once

#include "Engine/Band/BandPlan.h"

#include <span>
#include <vector>

namespace sincere
{
/// The band posterior's weights when nothing is missing: the band's sinc kernel under a Kaiser taper.
class BandKernel
{
public:
    explicit BandKernel (const Timing&);

    int taps() const noexcept { return 2 * static_cast<int> (taper.size()) - 1; }

    /// Fills `taps()` weights, symmetric about the middle one. Safe on the audio thread.
    void design (Band, std::span<float> weights) const noexcept;

    /// The filter's true gain at each frequency, for plots. Allocates.
    std::vector<double> response (Band, std::span<const double> frequenciesHz) const;

private:
    double sampleRateHz;

    /// From the middle tap outwards.
    std::vector<double> taper;
};
} // namespace sincere
