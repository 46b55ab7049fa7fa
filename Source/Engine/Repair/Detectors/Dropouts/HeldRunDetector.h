#pragma once

#include "Engine/Repair/Detectors/Dropouts/Activity.h"
#include "Engine/Repair/Detectors/Dropouts/Rhythm.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Finds dropouts that arrive as zeros or as the last good value, held.
///
/// A run is marked as soon as what precedes it makes it suspect, so that later steps do not trip over its edges.
/// The marks are taken back if what follows clears it, unless its start has already been released.
/// A run that is left alone is a rest. Short bursts between rests are a rhythm: dialling, a pulse wave, chopped notes.
class HeldRunDetector
{
public:
    explicit HeldRunDetector (ScanFormat);

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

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

    void findRuns (Scan&) noexcept;
    void open (Scan&, SampleRange run) noexcept;
    void follow (Scan&) noexcept;
    void settle (Scan&, std::int64_t contextEnd) noexcept;
    void takeBack (Scan&) noexcept;
    void noteRest (const Scan&) noexcept;
    bool isRest (bool isLastChance) const noexcept;
    bool isDropout (const Side& after) const noexcept;
    std::int64_t firstLostSample() const noexcept;

    int stepSamples, longestSamples, longestBurstSamples, beforeSamples, afterSamples;
    float requiredNats = 0.0f;
    std::int64_t runStart = 0;
    SampleRange latestRun;

    /// From the end of the latest rest, for as long as what follows is a burst. A stream begins after a long rest.
    SampleRange burst;
    Rhythm rhythm;
    std::optional<Suspect> suspect;
};
} // namespace sincere
