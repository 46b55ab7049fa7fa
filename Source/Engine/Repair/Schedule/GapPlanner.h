#pragma once

#include "Engine/Repair/Schedule/Planner.h"

namespace sincere
{
/// Takes the gaps in order. Each waits for context, and then gets the time that is left before it is released.
class GapPlanner final : public Planner
{
public:
    /// The plan must outlive it.
    explicit GapPlanner (const RepairPlan&) noexcept;

    std::optional<Booking> startNext (const Outlook&, Solver&) noexcept override;
    void reset() noexcept override;
    void revisit (std::int64_t position) noexcept override;

private:
    /// One walk along the stream.
    struct Pass
    {
        /// The draft runs ahead, and only on gaps that an earlier one will have in its context.
        bool isDraft = false;
        std::int64_t cursor = 0, wakeAt = 0;
    };

    /// Books the pass's next gap, or passes over it. False if none is due.
    bool moveOn (const Outlook&, Pass&, Solver&) noexcept;
    SampleRange findRun (const Outlook&, Pass&) const noexcept;
    SampleRange withNeighbours (const Outlook&, SampleRange span) const noexcept;
    std::int64_t patienceFor (const Pass&, SampleRange span) const noexcept;
    bool book (const Outlook&, SampleRange span, bool isDraft, Solver&) noexcept;
    void bookAsMuchAsFits (const Outlook&, SampleRange span, Solver&) noexcept;

    const RepairPlan& plan;
    int fadeSamples;
    Pass draft { .isDraft = true }, last;
    std::int64_t latestLeadIn = -1, tooLongUntil = -1;
    std::optional<Booking> booking;
};
} // namespace sincere
