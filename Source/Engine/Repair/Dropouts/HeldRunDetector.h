#pragma once

#include "Engine/Repair/Dropouts/Activity.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Finds dropouts that arrive as zeros or as the last good value, held.
///
/// A run is marked as soon as what precedes it makes it suspect, so that later steps do not trip over its edges.
/// The marks are taken back if what follows clears it, unless its start has already been released.
/// A run that is left alone is a rest. Short bursts between rests are a rhythm: dialling, a pulse wave, chopped notes.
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

        /// The largest of the steps next to the run, which include the jump and any half-level samples.
        float cut = 0.0f;
    };

    struct Suspect
    {
        SampleRange run;
        float value = 0.0f;
        Side before;

        /// How long the programme had sounded, if it began so lately that this may be its next rest.
        std::optional<std::int64_t> burstSamples;
        bool isOpen = true;
        std::int64_t markedEnd = 0;
    };

    void scan (Track&) noexcept;
    void open (Track&, SampleRange run) noexcept;
    void follow (Track&) noexcept;
    void settle (Track&, std::int64_t contextEnd) noexcept;
    void takeBack (Track&) noexcept;
    void noteRest (const Track&) noexcept;
    bool isRest (bool isLastChance) const noexcept;
    bool isDropout (const Side& after) const noexcept;
    std::int64_t firstLostSample() const noexcept;

    int tickSamples, longestSamples, longestBurstSamples, beforeSamples, afterSamples;
    float requiredNats = 0.0f;
    std::int64_t runStart = 0;
    SampleRange latestRun;

    /// From the end of the latest rest, for as long as what follows is a burst. A stream begins after a long rest.
    SampleRange burst;
    std::optional<Suspect> suspect;
};
} // namespace sincere
