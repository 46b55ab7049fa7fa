#pragma once

#include "Files/Containers/Survey.h"

namespace sincere
{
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

std::uint64_t rescaledPosition (std::uint64_t frames, double ratio) noexcept;

/// Moves the timecode, cues and loops in a chunk to a sample rate `ratio` times the old one.
/// False for a chunk that is known to hold positions which this cannot move.
bool rescalePositions (Chunk&, double ratio);
} // namespace sincere
