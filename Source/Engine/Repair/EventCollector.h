#pragma once

#include "Engine/Repair/Region.h"
#include "Engine/Repair/RepairEvent.h"
#include "Engine/Repair/Solvers/Posterior.h"

namespace sincere
{
/// Turns the marks on released samples into events.
class EventCollector
{
public:
    EventCollector (SampleRate, int channel) noexcept;

    void reset() noexcept { damagedSamples = 0; }
    bool isOpen() const noexcept { return damagedSamples > 0; }

    /// `timelineOffset` is what to add to a position in the region to place it on the timeline. Unwrapped samples
    /// bear no mark, so they are looked for only before `unwrappedEnd`.
    void collect (const Region::Channel&, const Ring<Outcome>&, SampleRange released, std::int64_t unwrappedEnd,
                  std::int64_t timelineOffset, RepairListener&) noexcept;

    /// Reports the event that is still open, if any.
    void finish (RepairListener&) noexcept;

private:
    bool continuesAt (std::int64_t position) const noexcept;

    int channelIndex, thinnedJoinSamples;
    RepairEvent open;
    std::int64_t openEnd = 0, damagedSamples = 0;
    double varianceSum = 0.0;
};
} // namespace sincere
