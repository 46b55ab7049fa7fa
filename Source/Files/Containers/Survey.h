#pragma once

#include "Files/Containers/Chunk.h"

#include <iosfwd>
#include <limits>
#include <optional>

namespace sincere
{
inline constexpr std::uint64_t maximumMetadataBytes = 64 << 20;
/// Some programs pad a file with zeros to a multiple of this.
inline constexpr std::size_t diskBlockBytes = 4096;
inline constexpr std::string_view joinedRecordingsCause = "holds several recordings in a row; split them first";

/// A file's structure, checked against its real size. Decoders take a header at its word and lose audio silently.
struct Survey
{
    // clang-format off
    enum class Ending
    {
        intact,
        unstated,  ///< The audio is all there, but the file does not say where it ends.
        overrun,   ///< The audio is all there, and goes on past where the header says that it ends.
        truncated  ///< Audio is missing, or is in a corrupt Ogg page.
    };
    // clang-format on

    Container container = Container::other;

    /// All but the audio, in order. An ID3 tag, and the comments of an Ogg stream, are given as chunks too.
    std::vector<Chunk> chunks;
    bool hasDamagedChunks = false;

    Ending ending = Ending::intact;

    /// Where the samples really lie, in WAV, W64, AIFF and CAF.
    std::uint64_t audioOffset = 0, audioBytes = 0;

    /// The first packet of an Ogg stream, which names its codec.
    std::string oggHeader;

    /// The fewest frames that a lost page can have held: 0 if one is known to be missing.
    std::uint64_t shortestOggPageFrames = std::numeric_limits<std::uint64_t>::max();

    bool isVorbis() const noexcept { return oggHeader.starts_with ("\1vorbis"); }
    bool isOggFlac() const noexcept { return oggHeader.starts_with ("\177FLAC"); }
    const Chunk* find (std::string_view id) const;
};

/// Programs that cannot go back to the header state a size of about 2 or 4 GB, or the largest that fits.
bool isPlaceholderSize (std::uint64_t size);

/// Throws std::runtime_error, with the cause, for too much metadata and for recordings joined end to end.
Survey surveyOf (std::istream&);
} // namespace sincere
