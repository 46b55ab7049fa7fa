#pragma once

#include "Files/Containers/Chunk.h"

#include <optional>

namespace sincere
{
/// Named as in a Vorbis comment: TITLE, ARTIST and so on.
struct Tag
{
    std::string name, value;

    bool operator== (const Tag&) const = default;
};

/// The name is a text frame's identifier, or the description of a user's frame.
Tag tagFromId3 (std::string_view name, std::string_view value);

/// Both lists, without those of the first whose names are in the second.
std::vector<Tag> overriddenBy (std::vector<Tag>, const std::vector<Tag>& preferred);

/// Empty unless this is one of the container's chunks of tags.
std::optional<std::vector<Tag>> tagsIn (const Chunk&, Container);

/// The chunks that hold these tags. Where WAV or AIFF has no field for one, an ID3 tag among them holds them all.
std::vector<Chunk> chunksForTags (const std::vector<Tag>&, Container);
} // namespace sincere
