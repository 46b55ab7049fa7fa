#pragma once

#include "Engine/Repair/Gaps/GapRepair.h"
#include "Engine/Repair/Gaps/GapTiming.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Takes the gaps in order, after GapFiller, and gives each the best repair that fits before it is released.
///
/// Time is counted in nominal nanoseconds, worked out from sizes, so the result never depends on the machine's load.
class GapSolver final : public RepairStep
{
public:
    explicit GapSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    /// One walk along the track.
    struct Pass
    {
        /// The most that it waits for the audio after a span.
        int patienceSamples = 0;

        /// A draft is made only of gaps that an earlier one will have as context.
        bool isDraft = false;
        std::int64_t cursor = 0, wakeAt = 0;
    };

    bool startNext (const Track&) noexcept;
    bool startNext (const Track&, Pass&) noexcept;
    std::optional<GapRepair::Plan> findSpan (const Track&, Pass&) const noexcept;
    void joinNeighbours (const Track&, GapRepair::Plan&) const noexcept;
    std::span<const GapRepair::Effort> effortsFor (const Pass&, SampleRange span) const noexcept;
    bool chooseEffort (const Track&, const Pass&, GapRepair::Plan&) const noexcept;

    Timing timing;
    GapTiming lags;
    double nanosecondsPerTick;
    int mostIslandSamples;
    GapRepair repair;
    Pass draft, last;
    double credit = 0.0;
};
} // namespace sincere
