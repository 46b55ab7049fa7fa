#pragma once

#include "Engine/Repair/Gaps/BandedPosterior.h"
#include "Engine/Repair/Gaps/GapTiming.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Gives every gap a first posterior under the short prior, at a fixed lag and a small, fixed cost per sample.
/// It is where GapSolver starts from, and the answer that stands when that has no time. Flags what is too long.
class GapFiller final : public RepairStep
{
public:
    explicit GapFiller (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    void learn (const Track&, std::int64_t end) noexcept;
    void load (const Track&, SampleRange) noexcept;
    void extrapolate (Track&, SampleRange) noexcept;
    void interpolate (Track&, SampleRange) noexcept;
    void widenLongRuns (Track&, SampleRange) noexcept;
    float bounded (double value) const noexcept { return static_cast<float> (std::clamp (value, -limit, limit)); }

    GapTiming lags;
    int tickSamples;
    double decayPerSample;
    ShortPrior prior;
    BandedPosterior posterior;
    Buffer<double> samples, errors;
    std::vector<int> unknowns;

    /// All before this is filled.
    std::int64_t cursor = 0;
    SampleRange latestRun;
    double limit = 0.0;
    float programmePower = 0.0f;
};
} // namespace sincere
