#pragma once

#include "Recording/Preview/TapReader.h"

#include <array>
#include <compare>
#include <functional>

namespace sincere
{
/// Which part of which picture of a recording.
struct TileKey
{
    static constexpr int columns = 64, allChannels = -1;

    Tap tap = Tap::input;
    int channel = allChannels;

    /// A column is two to this power frames long.
    int zoom = 0;
    std::int64_t index = 0;

    std::int64_t columnFrames() const noexcept { return std::int64_t { 1 } << zoom; }
    SampleRange frames() const noexcept { return { index * columns << zoom, (index + 1) * columns << zoom }; }

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied comparison with 0 for a pointer.
    auto operator<=> (const TileKey&) const = default;
};

/// A waveform's outline and body over some frames.
struct Envelope
{
    float low = 0.0f, high = 0.0f, meanSquare = 0.0f;
};

/// Some columns of a spectrogram and its waveform.
struct Tile
{
    static constexpr int rows = 640;

    /// A level is that of white noise of the same height, so a noise floor keeps its colour at every zoom.
    static constexpr float lowestDb = -140.0f, stepDb = 0.625f;

    /// In those steps, row after row from the bottom of a FrequencyAxis.
    std::array<std::uint8_t, std::size_t { rows } * TileKey::columns> levels {};
    std::array<Envelope, TileKey::columns> envelopes {};

    /// False if it has seen only one window of each column.
    bool isExact = true;
};

// clang-format off
enum class TileEffort { sketch, exact };
// clang-format on

/// An exact tile reads all of its audio, which for a long recording takes a while. It returns null if, between columns,
/// `isWanted` has become false.
std::unique_ptr<Tile> analyseTile (TapReader&, double sampleRateHz, const TileKey&, TileEffort,
                                   const std::function<bool()>& isWanted);

/// How far beyond its own frames a tile listens, at most.
int tileReachFrames (double sampleRateHz) noexcept;
} // namespace sincere
