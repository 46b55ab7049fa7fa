#pragma once

#include "Recording/Edits/Edits.h"

#include <span>

namespace sincere
{
/// One thing to review. The engine reports each run of samples on each channel, but a listener hears one fault in a
/// syllable's clipped peaks, or in a click on both channels.
struct ListedRepair
{
    // clang-format off
    enum class State { made, faded, withdrawn, refused };
    // clang-format on

    SampleRange range;

    /// Empty for more than one.
    std::optional<int> channel;

    /// RepairEvent::kindName(), or `markedKind` for what the user drew.
    std::string kind;
    static constexpr std::string_view markedKind = "marked";

    State state = State::made;

    /// Of the run for which it is largest, and where that lies. Zero before a mark has been rendered.
    float standardDeviation = 0.0f;
    SampleRange leastSure = range;
    int leastSureChannel = channel.value_or (0);

    bool changesAudio() const noexcept { return state == State::made || state == State::faded; }

    /// Half the width of the 95% band in dBFS, and as a share of a scale from inaudible to full.
    float marginDb() const noexcept;
    float doubt() const noexcept;

    /// Orders repairs by how much they need a listener. A gap that was only faded needs one most.
    bool isLessSureThan (const ListedRepair&) const noexcept;

    bool operator== (const ListedRepair&) const = default;
};

/// In order of time, as the events must be. Marks and refusals are listed at once, before a render has caught up.
std::vector<ListedRepair> listRepairs (std::span<const RepairEvent>, const Edits&, double sampleRateHz);

/// Refuses a repair, or takes its refusal back. To refuse one's own mark is to take it off.
void toggleRefusal (Edits&, const ListedRepair&, double sampleRateHz);
} // namespace sincere
