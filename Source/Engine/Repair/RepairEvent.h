#pragma once

#include "Engine/SampleRange.h"

#include <array>
#include <string_view>

namespace sincere
{
/// One run of damaged samples on one channel.
struct RepairEvent
{
    // clang-format off
    enum class Kind { clip, dropout, click, missing, thinned, wrap };
    // clang-format on
    static constexpr std::array kindNames { "clip", "dropout", "click", "missing", "thinned", "wrap" };

    /// Scattered missing samples that are closer together than this make one event.
    static constexpr double thinnedJoinMs = 50.0;

    int channel = 0;
    Kind kind = Kind::missing;

    /// On the timeline, or in the file.
    SampleRange range;

    /// The root of the mean posterior variance of its samples, before the band filter and the gain.
    float standardDeviation = 0.0f;

    /// Too long to repair, and faded instead.
    bool tooLong = false;

    /// Its repair, or part of it, was less plausible than the input, which was left as it came.
    bool withdrawn = false;

    /// The band that was repaired, or both zero for all frequencies.
    double lowHz = 0.0, highHz = 0.0;

    std::string_view kindName() const noexcept { return kindNames[static_cast<std::size_t> (kind)]; }
};

class RepairListener
{
public:
    virtual ~RepairListener() = default;

    /// Audio thread. Events arrive in order on each channel, somewhat before their audio leaves the engine.
    virtual void repaired (const RepairEvent&) = 0;
};
} // namespace sincere
