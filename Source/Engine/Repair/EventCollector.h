#pragma once

#include "Engine/Repair/RepairEvent.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// Turns the marks on released samples into events.
class EventCollector
{
public:
    explicit EventCollector (const Timing& timing) : thinnedJoinSamples (timing.samplesIn (50.0)) {}

    void reset() noexcept { damagedSamples = 0; }

    /// `timelineOffset` is what to add to a position on the track to place it on the timeline.
    void collect (const Track&, SampleRange released, std::int64_t timelineOffset, RepairListener&) noexcept;

    /// Reports the event that is still open, if any.
    void finish (RepairListener&) noexcept;

private:
    bool continuesAt (std::int64_t position) const noexcept;

    int thinnedJoinSamples;
    RepairEvent open;
    std::int64_t openEnd = 0, damagedSamples = 0;
    double varianceSum = 0.0;
};
} // namespace sincere
