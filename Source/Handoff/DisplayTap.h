#pragma once

#include "Engine/Engine.h"
#include "Handoff/DisplayFeed.h"

namespace sincere
{
/// The audio thread's end of a DisplayFeed: it runs the engine and, while the feed is open, fills the queues.
class DisplayTap final : public RepairListener
{
public:
    explicit DisplayTap (const DisplayFeed& destination) : feed (destination) {}

    /// Call whenever the engine is new or has been reset.
    void restart() noexcept;

    /// The block must have a timeline position, which is the host's if `onTimeline` is set.
    void process (Engine&, int inputChannels, int outputChannels, const AudioBlock&, bool onTimeline) noexcept;

    void repaired (const RepairEvent&) override;

private:
    /// From input sample `start` on, the timeline is `offset` ahead of the count of samples.
    struct Stretch
    {
        std::int64_t start = 0, offset = 0;
        bool onTimeline = false;
    };

    Stretch& stretch (std::size_t index) noexcept { return stretches[index % stretches.size()]; }
    void noteInput (Stretch) noexcept;
    int beginPiece (DisplayFeed::Queues&, const Engine&, int outputChannels) noexcept;
    void measureReduction (Engine&, int inputChannels) noexcept;
    void describe (DisplayFeed::Queues&, const Engine&) noexcept;

    const DisplayFeed& feed;
    std::int64_t samplesDone = 0, nextModelAt = 0, measuredAt = 0;
    DisplayModel::TakenOff takenOff;

    /// The host's jumps, remembered until the output reaches them.
    std::array<Stretch, 64> stretches;
    std::size_t oldest = 0, newest = 0;

    DisplayAudio audio;
};
} // namespace sincere
