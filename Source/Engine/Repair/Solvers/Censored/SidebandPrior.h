#pragma once

#include "Engine/Repair/Solvers/Censored/FramePrior.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"
#include "Engine/Repair/Solvers/Solver.h"

#include <array>

namespace sincere
{
/// The adaptive prior for a stereo AM signal: one FramePrior for each of its two channels, which alone are sparser than
/// their mixture, and one for all that lies outside the sidebands. Only the constructor allocates.
class SidebandPrior
{
public:
    SidebandPrior (SampleRate, const Stretch&);

    // As FramePrior's. Choosing fails if there is no carrier, or no room for its sidebands.
    bool choose (const Assumptions&, std::int64_t stretchStart, std::span<const SampleRange> unknowns) noexcept;
    Cost cost() const noexcept;
    void start (std::span<const float> samples) noexcept;
    void addNoisePart (std::span<const float> samples, float noiseVariance, float weight,
                       std::span<float> sum) noexcept;
    float meanGain() const noexcept;

private:
    SampleRate rate;
    int middleOfBlock;
    double cyclesPerSample = 0.0, firstCycles = 0.0;
    FramePrior rest;
    std::array<FramePrior, 2> channels;

    /// With an amplitude of root 2, mixing keeps the noise's variance, and mixing back undoes it.
    std::array<Buffer<float>, 2> carriers;
    Buffer<float> mixed, part;
};
} // namespace sincere
