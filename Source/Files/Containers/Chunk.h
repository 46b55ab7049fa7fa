#pragma once

#include "Files/AudioFormat.h"

#include <cstdint>
#include <string>
#include <vector>

namespace sincere
{
/// A chunk of WAV, W64, AIFF or CAF, or a metadata block of FLAC.
struct Chunk
{
    /// Four letters; a whole GUID where W64 has no letters for it; FLAC's one-byte block type.
    std::string id;
    std::string body;
    bool afterAudio = false;

    bool operator== (const Chunk&) const = default;
};

inline constexpr std::string_view id3ChunkId = "id3 ", flacApplicationId = "\2", flacCommentId = "\4",
                                  flacCueSheetId = "\5", flacPictureId = "\6";

/// What follows the four letters in the GUID of an ordinary W64 chunk, and the GUID that opens the file.
inline constexpr std::string_view w64IdEnding { "\xf3\xac\xd3\x11\x8c\xd1\x00\xc0\x4f\x8e\xdb\x8a", 12 };
inline constexpr std::string_view w64FormId { "riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb\x04\xc1\x00\x00", 16 };

/// How a container frames its chunks.
struct ChunkSyntax
{
    explicit ChunkSyntax (Container);

    int idBytes = 4, sizeBytes = 4, alignment = 2;
    bool isBigEndian = false;

    int headerBytes() const noexcept { return idBytes + sizeBytes; }
    std::uint64_t paddingAfter (std::uint64_t bodyBytes) const noexcept { return (0 - bodyBytes) % alignment; }

    /// Of the chunk that these bytes open.
    std::string idIn (std::string_view bytes) const;
    std::uint64_t bodyBytesIn (std::string_view bytes) const;

    std::string header (std::string_view id, std::uint64_t bodyBytes) const;

    /// Header, body and padding.
    std::string framed (std::string_view id, std::string_view body) const;

    /// The chunks inside another's body, as far as they are whole.
    std::vector<Chunk> split (std::string_view bytes) const;

private:
    bool isW64() const noexcept { return idBytes == 16; }
};

/// Four printable characters, as a chunk's name is.
bool isFourCc (std::string_view) noexcept;

/// For messages: "sampler loops", "'Xyzw'".
std::string describe (const Chunk&);
} // namespace sincere
