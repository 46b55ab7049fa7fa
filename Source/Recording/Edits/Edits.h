#pragma once

#include "Bounce/BounceJob.h"

#include <cmath>

namespace sincere
{
inline SampleRange framesOf (const TimeRange& time, double rateHz) noexcept
{
    return { std::llround (time.startSeconds * rateHz), std::llround (time.endSeconds * rateHz) };
}

inline TimeRange timeOf (SampleRange frames, double rateHz) noexcept
{
    return { static_cast<double> (frames.start) / rateHz, static_cast<double> (frames.end) / rateHz };
}

inline bool overlap (const TimeRange& first, const TimeRange& second) noexcept
{
    return first.startSeconds < second.endSeconds && second.startSeconds < first.endSeconds;
}

/// A repair that the user has turned down. Its range is protected, so no render reports it again, and what the list
/// said of it is kept here.
struct Refusal
{
    ProtectedRange where;
    std::string kind;
    float standardDeviation = 0.0f;

    bool operator== (const Refusal&) const = default;
};

/// What has been drawn on one recording. Of a mark and a protection in one place, the later wins.
struct Edits
{
    /// To be repaired. Those with a band may overlap.
    std::vector<TimeRange> marked;

    /// Merged. If any range is `processed`, only those are.
    std::vector<TimeRange> protectedRanges, processed;
    std::vector<Refusal> refusals;

    void mark (const TimeRange&);
    void protect (const TimeRange&);
    void process (const TimeRange&);

    /// Takes off the marks that touch the range, the refusals in its time, and that time from the other ranges.
    void clear (const TimeRange&);

    /// The gap that the engine would get if this range were marked, since marks without a band join where they touch.
    TimeRange joinedGap (const TimeRange&) const;

    bool operator== (const Edits&) const = default;
};

/// The bounce of a recording as it has been edited: in the `whole` window and never bypassed. It has no output yet.
BounceJob jobFor (const std::filesystem::path& recording, const Preset& sound, const Edits&);
} // namespace sincere
