#pragma once

#include "Files/Containers/Survey.h"

namespace sincere
{
/// A bext chunk up to its coding history.
inline constexpr std::size_t bextFixedBytes = 602;

/// Holds the timecode in containers that have no bext.
inline constexpr std::string_view timeReferenceTagName = "TIME_REFERENCE";

struct Cue
{
    std::uint64_t id = 0, frame = 0;
    std::string name;
};

/// WAV's cues with their labels, or AIFF's markers.
std::vector<Cue> cuesIn (const Survey&);

/// For WAV, W64 or AIFF.
std::vector<Chunk> chunksForCues (const std::vector<Cue>&, Container);

/// A broadcast WAV's first sample, counted from midnight.
std::uint64_t timeReferenceIn (const Chunk& bext);
Chunk bextWithTimeReference (std::uint64_t frames);

std::uint64_t rescaledPosition (std::uint64_t frames, double ratio) noexcept;

/// Moves the timecode, cues, timers and loops in a binary chunk to a sample rate `ratio` times the old one.
/// False for a chunk that is known to hold positions which this cannot move.
bool rescalePositions (Chunk&, double ratio);
} // namespace sincere
