#include "Files/Containers/Chunk.h"

#include "Files/Containers/Bytes.h"

#include <algorithm>
#include <map>

namespace sincere
{
ChunkSyntax::ChunkSyntax (Container container) : isBigEndian (! isWaveFamily (container))
{
    if (container == Container::w64)
    {
        idBytes = 16;
        sizeBytes = alignment = 8;
    }
    else if (container == Container::caf)
    {
        sizeBytes = 8;
        alignment = 1;
    }
    else if (container == Container::flac)
    {
        idBytes = alignment = 1;
        sizeBytes = 3;
    }
}

std::string ChunkSyntax::idIn (std::string_view bytes) const
{
    return std::string (bytes.substr (0, isW64() && sliceOf (bytes, 4, 12) == w64IdEnding ? 4 : idBytes));
}

std::uint64_t ChunkSyntax::bodyBytesIn (std::string_view bytes) const
{
    const auto size =
        isBigEndian ? bigEndianAt (bytes, idBytes, sizeBytes) : littleEndianAt (bytes, idBytes, sizeBytes);
    return isW64() ? size - std::min<std::uint64_t> (size, headerBytes()) : size;
}

std::string ChunkSyntax::header (std::string_view id, std::uint64_t bodyBytes) const
{
    std::string bytes (id);
    if (isW64() && id.size() == 4)
        bytes += w64IdEnding;
    const auto size = bodyBytes + (isW64() ? headerBytes() : 0);
    return bytes + (isBigEndian ? bigEndian (size, sizeBytes) : littleEndian (size, sizeBytes));
}

std::string ChunkSyntax::framed (std::string_view id, std::string_view body) const
{
    return header (id, body.size()).append (body).append (paddingAfter (body.size()), '\0');
}

std::vector<Chunk> ChunkSyntax::split (std::string_view bytes) const
{
    std::vector<Chunk> chunks;
    while (bytes.size() >= static_cast<std::size_t> (headerBytes()))
    {
        const auto size = bodyBytesIn (bytes);
        if (size > bytes.size() - headerBytes())
            break;
        chunks.push_back ({ idIn (bytes), std::string (sliceOf (bytes, headerBytes(), size)) });
        bytes = sliceOf (bytes, headerBytes() + size + paddingAfter (size));
    }
    return chunks;
}

bool isFourCc (std::string_view id) noexcept
{
    return id.size() == 4 && std::ranges::all_of (id, [] (char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string describe (const Chunk& chunk)
{
    static const std::map<std::string_view, std::string> names {
        { "bext", "broadcast details (bext) other than the timecode" },
        { "auxi", "the radio capture's details (auxi)" },
        { "PEAK", "peak levels (PEAK)" },
        { "levl", "the peak envelope (levl)" },
        { "MD5 ", "the checksum (MD5)" },
        { "cue ", "cues" },
        { "MARK", "markers" },
        { "mark", "markers" },
        { "smpl", "sampler loops" },
        { "chan", "the speaker layout" },
        { "CHAN", "the speaker layout" },
        { id3ChunkId, "any pictures or data in the ID3 tag" },
        { flacPictureId, "pictures" },
        { flacCueSheetId, "the cue sheet" },
    };
    if (const auto known = names.find (chunk.id); known != names.end())
        return known->second;
    if (chunk.id == "LIST" && chunk.body.starts_with ("adtl"))
        return "cue names";

    return isFourCc (chunk.id) ? "'" + chunk.id + "'" : "other programs' data";
}
} // namespace sincere
