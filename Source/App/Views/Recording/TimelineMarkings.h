#pragma once

#include "App/Views/Recording/TimelineGeometry.h"
#include "Recording/Edits/RepairList.h"

namespace sincere
{
/// What is drawn over the timeline's picture.
struct TimelineMarkings
{
    Edits edits;
    std::optional<TimeRange> selection, chosenRepair;

    /// Where the result on show is not yet that of the controls.
    std::vector<TimeRange> outdated;
    bool showsInput = false, hasFailed = false;

    void paint (juce::Graphics&, const TimelineGeometry&) const;

    bool operator== (const TimelineMarkings&) const = default;
};

/// A flag for each repair, and of those that share a pixel only the least sure. The repairs are in order of time.
void paintFlags (juce::Graphics&, const TimelineGeometry&, std::span<const ListedRepair>, double sampleRateHz);
} // namespace sincere
