#pragma once

#include "Engine/Repair/RepairStep.h"
#include "Engine/Repair/Sparse/FramePosterior.h"
#include "Engine/Repair/Sparse/ThinnedHop.h"

namespace sincere
{
/// Infers thinned audio under the adaptive prior in `mix` and `master`. It sweeps over the hops in the look-ahead,
/// learning the prior and the posterior in turn, and writes each hop just before it is released.
/// A step of a sweep is one hop, and the steps are spread evenly over the ticks.
class FrameSolver final : public RepairStep
{
public:
    explicit FrameSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    /// How many hops before its own a hop's frames reach.
    static constexpr int contextHops = FramePosterior::hopsInFrame - 1;

    ThinnedHop& hopAt (std::int64_t index) noexcept;
    SampleRange rangeOf (std::int64_t index) const noexcept { return { index * hopSamples, (index + 1) * hopSamples }; }

    void admitHop (const Track&, const Model&) noexcept;
    void step (Track&, const Model&, int stepInPeriod) noexcept;
    void addFramesAt (const Track&, const Model&, std::int64_t index, Band support) noexcept;
    ThinnedHop::Tally tallyAround (std::int64_t index) noexcept;
    void steer (std::int64_t index, Band support, float noise) noexcept;
    void setStandInNoise (std::int64_t index, float noise) noexcept;
    void write (Track&, const Model&, std::int64_t index) noexcept;
    float burstShareAt (Track&, std::int64_t position, float density) noexcept;

    Timing timing;
    int hopSamples, hopsInFlight, waitingHops, sweepsPerHop;
    FramePosterior posterior;
    std::vector<ThinnedHop> hops;
    Buffer<float> standIn, mean;

    /// Hops from `firstLoaded` up to `endLoaded` are held, the last `hopsInFlight` of them still changing.
    std::int64_t firstLoaded = 0, endLoaded = 0;
    bool isAwake = false;
    int heldCountdown = 1;

    /// Kept through a burst of missing samples.
    float signalPower = 0.0f;
    SampleRange missingRun;
};
} // namespace sincere
