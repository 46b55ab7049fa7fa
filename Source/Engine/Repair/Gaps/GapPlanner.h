#pragma once

#include "Engine/Repair/Gaps/GapRepair.h"
#include "Engine/Repair/Gaps/GapTiming.h"

#include <optional>

namespace sincere
{
/// Takes the gaps in order, and picks for each the best repair that will be done before it is released.
class GapPlanner
{
public:
    GapPlanner (const Timing&, double nanosecondsPerTick);
    void reset() noexcept;

    /// How many observed samples may lie between gaps that are solved together.
    int mostIslandSamples() const noexcept { return timing.window == Window::master ? 192 : 128; }

    /// Starts the next repair that is due, or passes over a gap for lack of time. False if nothing is due.
    bool moveOn (const Track&, GapRepair&) noexcept;

private:
    /// One walk along the track.
    struct Pass
    {
        /// The draft runs ahead, and only on gaps that an earlier one will have in its context.
        bool isDraft = false;
        std::int64_t cursor = 0, wakeAt = 0;
    };

    bool moveOn (const Track&, Pass&, GapRepair&) noexcept;
    SampleRange findRun (const Track&, Pass&) const noexcept;
    void startLeadIn (const Track&, SampleRange run, GapRepair&) noexcept;
    GapRepair::Plan planFor (const Track&, SampleRange span) const noexcept;
    void joinNeighbours (const Track&, GapRepair::Plan&) const noexcept;
    std::int64_t patienceFor (const Pass&, SampleRange span) const noexcept;
    bool chooseEffort (const Track&, const GapRepair&, GapRepair::Plan&, bool isProvisional) const noexcept;
    void startBestThatFits (const Track&, GapRepair&, GapRepair::Plan&) const noexcept;

    Timing timing;
    GapTiming lags;
    double nanosecondsPerSample;
    int edgeSamples;
    Pass draft { .isDraft = true }, last;
    std::int64_t latestLeadIn = -1;
};
} // namespace sincere
