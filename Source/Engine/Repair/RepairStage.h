#pragma once

#include "Engine/Dsp/Ticks.h"
#include "Engine/Repair/Clicks/Declicker.h"
#include "Engine/Repair/Detectors/Clips/Unwrapper.h"
#include "Engine/Repair/Detectors/Detectors.h"
#include "Engine/Repair/EventCollector.h"
#include "Engine/Repair/RoomTone.h"
#include "Engine/Repair/Schedule/Scheduler.h"
#include "Engine/Repair/StereoImage.h"

namespace sincere
{
/// The repairs of a stream, with a latency of Timing::repairSamples. It slides a region along the stream, has the
/// detectors mark it and the scheduler solve it, and takes the answers that are plausible.
///
///     ... history, final ... | pending().start ... may still change ... | the newest sample
class RepairStage final : private PosteriorClient
{
public:
    RepairStage (const Timing&, int channels, Pace);
    void reset() noexcept;

    /// Outside this range, counted from the last reset, damage gets only a first answer.
    void limitTo (SampleRange range) noexcept { scheduler.wanted = range; }

    /// For each channel, after a reset.
    void resume (std::span<const ChannelRails>);

    /// Takes a tick that starts at `timelinePosition`, and zeroes in it the samples that are not numbers. Puts out the
    /// oldest pending tick. `marked` is sorted, does not overlap, and is on the timeline.
    void process (const Ticks& input, std::int64_t timelinePosition, std::span<const SampleRange> marked, const Model&,
                  const Ticks& output);

    // These describe the tick that was just put out.
    void readVariance (int channel, std::span<float> tick) const noexcept;
    const SolvedNoise& solvedNoise (int channel) const noexcept
    {
        return lanes[channel].notes[released().start >> tickShift].noise;
    }
    void readStandIn (int channelIndex, std::span<float> tick) const noexcept;
    void reportEvents (std::int64_t timelineOffset, RepairListener&) noexcept;

    void finishEvents (RepairListener&) noexcept;

private:
    struct TickNotes
    {
        bool hasAnswers = false;
        SolvedNoise noise;

        /// What is left in a quiet dropout. The filter or codec that put it there has disturbed its sides as much.
        float residuePower = 0.0f;
    };

    /// What the stage keeps for a channel beside the region.
    struct Lane
    {
        Unwrapper unwrapper;
        /// Empty until needed, and with no look-ahead, when only what arrives as missing is filled.
        std::optional<Detectors> detectors;
        std::optional<Declicker> declicker;
        Ring<Outcome> outcomes;
        Ring<TickNotes> notes;
        EventCollector events;
        RoomTone roomTone;
    };

    SampleRange pending() const noexcept
    {
        return { region.extent.end - plan.lookAheadSamples - plan.tickSamples, region.extent.end };
    }
    SampleRange released() const noexcept { return { pending().start, pending().start + plan.tickSamples }; }

    void equip (bool forClicks);
    void receive (int channelIndex, std::span<float> tick, std::int64_t timelinePosition,
                  std::span<const SampleRange> marked, double keepPercent) noexcept;
    bool hasRecentDamage (int channel) const noexcept;
    void detect (int channel, const Settings&);
    void take (int channelIndex, const Posterior&) noexcept override;
    void restoreUndamaged (int channelIndex, SampleRange) noexcept;
    void admitLate (int channelIndex, SampleRange) noexcept;
    void settleUntrusted (int channelIndex) noexcept;

    const RepairPlan plan;
    bool hasLookAhead;
    int tickShift;
    Region region;
    Scheduler scheduler;
    std::vector<Lane> lanes;
    std::vector<StereoImage> images;
    bool detectorsAreOn = false;
};
} // namespace sincere
