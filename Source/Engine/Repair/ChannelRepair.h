#pragma once

#include "Engine/Repair/EventCollector.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// The repair stage of one channel, with a latency of Timing::repairSamples.
class ChannelRepair
{
public:
    ChannelRepair (const Timing&, int channel, Pace);
    void reset() noexcept;

    /// Takes a tick that starts at `timelinePosition`, and zeroes in it the samples that are not numbers.
    /// `marked` is sorted, does not overlap, and is on the timeline.
    void receive (std::span<float> tick, std::int64_t timelinePosition, std::span<const SampleRange> marked,
                  double keepPercent) noexcept;

    /// Gives every step its turn and puts out the oldest pending tick.
    void release (const Model&, std::span<float> tick) noexcept;

    // These describe the tick that was just released.
    void readVariance (std::span<float> tick) const noexcept;
    SolvedNoise solvedNoise() const noexcept { return track.summaryAt (released().start).noise; }
    void readStandIn (std::span<float> tick) const noexcept;
    void reportEvents (std::int64_t timelineOffset, RepairListener&) noexcept;

    void finishEvents (RepairListener& listener) noexcept { events.finish (listener); }

private:
    SampleRange released() const noexcept;

    Track track;
    RepairSteps detectors, solvers;
    EventCollector events;
    Buffer<float> observed;
    std::vector<Damage> kinds;
};
} // namespace sincere
