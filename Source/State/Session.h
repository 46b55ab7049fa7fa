#pragma once

#include "Engine/SampleRange.h"
#include "State/Preset.h"

#include <optional>
#include <vector>

namespace sincere
{
struct FrequencyBand
{
    double lowHz = 0.0, highHz = 0.0;

    bool operator== (const FrequencyBand&) const = default;
};

/// A stretch of the timeline, in seconds so that it survives a change of sample rate.
struct TimeRange
{
    double startSeconds = 0.0, endSeconds = 0.0;

    /// Limits a file's repair to these frequencies. The functions below take ranges without one.
    std::optional<FrequencyBand> band = std::nullopt;

    bool operator== (const TimeRange&) const = default;
};

/// Sorted, with empty ranges dropped and overlapping ones joined.
std::vector<TimeRange> merged (std::vector<TimeRange>);

/// What is left of the ranges outside `removed`.
std::vector<TimeRange> without (const std::vector<TimeRange>&, TimeRange removed);

/// Merged ranges, rounded to the nearest samples.
std::vector<SampleRange> inSamples (const std::vector<TimeRange>&, double sampleRateHz);

/// Whether the position that a host reports is that of the plug-in's input or of its delayed output.
// clang-format off
enum class HostClock { automatic, input, output };
// clang-format on

struct EditorSize
{
    /// Zero until an editor has been opened.
    int width = 0, height = 0;

    bool operator== (const EditorSize&) const = default;
};

/// Everything that a host saves for one instance.
struct Session
{
    Preset sound;

    /// The side of the A/B comparison that is not being heard. Empty until the sides are first switched.
    std::optional<Preset> otherSound;
    bool onSideB = false;

    /// Merged.
    std::vector<TimeRange> markedRanges;

    HostClock hostClock = HostClock::automatic;
    EditorSize editorSize;

    /// The controls keep their numbers, which the host and its automation hold too, and are heard withLowCutOpened().
    bool hasFormat1LowCut = false;

    /// The host's switch for `voice` is on while noise is not auto. It matters once automation makes it so.
    bool hasIdleVoiceSwitch = false;

    /// `sound`, in a form that means the same away from this session.
    Preset heardSound() const;

    bool operator== (const Session&) const = default;
};
} // namespace sincere
