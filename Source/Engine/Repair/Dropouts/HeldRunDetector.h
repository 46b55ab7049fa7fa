#pragma once

#include "Engine/Repair/Dropouts/Activity.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Finds dropouts that arrive as zeros or as the last good value, held.
///
/// A run is marked as soon as what precedes it makes it suspect, so that later steps do not trip over its edges.
/// The marks are taken back if what follows clears it, unless its start has already been released.
class HeldRunDetector final : public RepairStep
{
public:
    explicit HeldRunDetector (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    /// What lies on one side of a run: the few samples at its edge, and a longer stretch.
    struct Side
    {
        Activity near, far;
        float jump = 0.0f;
    };

    struct Suspect
    {
        SampleRange run;
        float value = 0.0f;
        Side before;
        bool isOpen = true;
        std::int64_t markedEnd = 0;
    };

    void scan (Track&) noexcept;
    void open (Track&, SampleRange run) noexcept;
    void follow (Track&) noexcept;
    void settle (Track&, std::int64_t contextEnd) noexcept;
    void takeBack (Track&) noexcept;
    bool isDropout (const Side& after) const noexcept;
    std::int64_t firstLostSample() const noexcept;

    int tickSamples, longestSamples, beforeSamples, afterSamples;
    float requiredNats = 0.0f;
    std::int64_t runStart = 0;
    std::optional<Suspect> suspect;
};
} // namespace sincere
