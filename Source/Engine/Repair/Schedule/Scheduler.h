#pragma once

#include "Engine/Repair/Schedule/Planner.h"
#include "Engine/StreamFormat.h"

#include <memory>

namespace sincere
{
/// Runs the solvers of all channels on one budget, earliest deadline first. A job is planned to fit its share, and one
/// that has not finished by its deadline is cut short, so the answer is coarser and never late.
class Scheduler
{
public:
    /// The plan must outlive it.
    Scheduler (const RepairPlan&, int channels, Pace);
    void reset() noexcept;

    /// Once a tick, after the detectors. At Pace::offline it makes each solver when its damage is first met.
    void advance (const Region&, const Assumptions&, PosteriorClient&);

    /// Damage has been found on the channel from this position on, later than is usual.
    void revisit (int channel, std::int64_t position) noexcept;

    /// Outside this range of the region, a first answer is enough.
    SampleRange wanted { std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max() };

private:
    /// One solver for one channel.
    struct Slot
    {
        const Route* route = nullptr;
        int channel = 0;
        std::unique_ptr<Planner> planner;
        std::unique_ptr<Solver> solver;
        Damage kinds = Damage::none;

        std::optional<Booking> booking;
        Cost spent = 0.0;
    };

    void equip (Slot&) const;
    void startJob (Slot&, const Region&, const Assumptions&) noexcept;
    std::optional<std::int64_t> urgencyOf (const Slot&) const noexcept;

    const RepairPlan& plan;
    std::vector<Slot> slots;
    std::vector<Slot*> chosen;
    SampleRange pending;
    double busyWeight = 0.0;

    /// A step that costs more than is left of a tick's budget is paid for by the next.
    Cost credit = 0.0;
};
} // namespace sincere
