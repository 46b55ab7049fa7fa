#include "Files/Containers/Tags.h"

#include "Files/Containers/Bytes.h"
#include "Files/Text.h"

#include <array>
#include <set>

namespace sincere
{
namespace
{
struct TagNames
{
    std::string_view vorbis, wave, aiff, caf, id3;
};

/// Where a name has several rows, the first is written and all are read.
constexpr std::array<TagNames, 16> tagNames { {
    { "TITLE", "INAM", "NAME", "title", "TIT2" },
    { "ARTIST", "IART", "AUTH", "artist", "TPE1" },
    { "ALBUM", "IPRD", "", "album", "TALB" },
    { "DATE", "ICRD", "", "year", "TDRC" },
    { "GENRE", "IGNR", "", "genre", "TCON" },
    { "TRACKNUMBER", "ITRK", "", "track number", "TRCK" },
    { "COMMENT", "ICMT", "ANNO", "comments", "" },
    { "COPYRIGHT", "ICOP", "(c) ", "copyright", "TCOP" },
    { "ENCODER", "ISFT", "", "encoding application", "TSSE" },
    { "ENCODED-BY", "ITCH", "", "", "TENC" },
    { "ALBUMARTIST", "", "", "", "TPE2" },
    { "COMPOSER", "", "", "composer", "TCOM" },
    { "DISCNUMBER", "", "", "", "TPOS" },
    { "ISRC", "", "", "", "TSRC" },
    { "DATE", "", "", "date", "TYER" },
    { "TRACKNUMBER", "IPRT", "", "track", "" },
} };

using Naming = std::string_view TagNames::*;

/// Empty if either naming lacks it.
std::string translated (std::string_view name, Naming from, Naming to)
{
    for (const auto& names : tagNames)
        if (! name.empty() && upperCased (names.*from) == upperCased (name))
            return std::string (names.*to);
    return {};
}

Tag tagFrom (std::string_view name, Naming naming, std::string_view value)
{
    const auto common = translated (name, naming, &TagNames::vorbis);
    return { common.empty() ? upperCased (name) : common, std::string (upToNul (value)) };
}

std::vector<Tag> tagsInVorbisComment (std::string_view body)
{
    std::vector<Tag> tags;
    body = sliceOf (body, 4 + littleEndianAt (body, 0, 4));
    auto count = littleEndianAt (body, 0, 4);
    for (body = sliceOf (body, 4); count > 0 && body.size() > 4; --count)
    {
        const auto entry = sliceOf (body, 4, littleEndianAt (body, 0, 4));
        if (const auto equals = entry.find ('='); equals != std::string_view::npos)
            tags.push_back (tagFrom (entry.substr (0, equals), &TagNames::vorbis, entry.substr (equals + 1)));
        body = sliceOf (body, 4 + entry.size());
    }
    return tags;
}

std::vector<Tag> tagsInCafInfo (std::string_view body)
{
    std::vector<Tag> tags;
    for (body = sliceOf (body, 4); ! upToNul (body).empty();)
    {
        const auto name = upToNul (body), value = upToNul (sliceOf (body, name.size() + 1));
        tags.push_back (tagFrom (name, &TagNames::caf, value));
        body = sliceOf (body, name.size() + value.size() + 2);
    }
    return tags;
}

Chunk vorbisCommentOf (const std::vector<Tag>& tags)
{
    const auto sized = [] (const std::string& text) { return littleEndian (text.size(), 4) + text; };
    auto body = sized ("Sincere") + littleEndian (tags.size(), 4);
    for (const auto& tag : tags)
        body += sized (tag.name + '=' + tag.value);
    return { std::string (flacCommentId), body };
}

Chunk cafInfoOf (const std::vector<Tag>& tags)
{
    auto body = bigEndian (tags.size(), 4);
    for (const auto& tag : tags)
    {
        const auto name = translated (tag.name, &TagNames::vorbis, &TagNames::caf);
        body += (name.empty() ? tag.name : name) + '\0' + tag.value + '\0';
    }
    return { "info", body };
}

/// Version 2.4, whose text may be UTF-8.
Chunk id3TagOf (const std::vector<Tag>& tags)
{
    const auto sevenBitsEach = [] (std::uint64_t n)
    { return bigEndian ((n & 0x7f) | (n << 1 & 0x7f00) | (n << 2 & 0x7f0000) | (n << 3 & 0x7f000000), 4); };

    std::string frames;
    for (const auto& tag : tags)
    {
        const auto id = translated (tag.name, &TagNames::vorbis, &TagNames::id3);
        const auto text = '\3' + (id.empty() ? tag.name + '\0' : "") + tag.value;
        frames.append (id.empty() ? "TXXX" : id).append (sevenBitsEach (text.size())).append (2, '\0').append (text);
    }
    return { std::string (id3ChunkId), "ID3\4" + bigEndian (0, 2) + sevenBitsEach (frames.size()) + frames, true };
}
} // namespace

Tag tagFromId3 (std::string_view name, std::string_view value)
{
    return tagFrom (name, &TagNames::id3, value);
}

std::vector<Tag> overriddenBy (std::vector<Tag> tags, const std::vector<Tag>& preferred)
{
    std::set<std::string> names;
    for (const auto& tag : preferred)
        names.insert (tag.name);
    std::erase_if (tags, [&] (const Tag& tag) { return names.contains (tag.name); });
    tags.insert (tags.end(), preferred.begin(), preferred.end());
    return tags;
}

std::optional<std::vector<Tag>> tagsIn (const Chunk& chunk, Container container)
{
    if (chunk.id == flacCommentId)
        return tagsInVorbisComment (chunk.body);
    if (container == Container::caf && chunk.id == "info")
        return tagsInCafInfo (chunk.body);
    if (container == Container::aiff && ! translated (chunk.id, &TagNames::aiff, &TagNames::vorbis).empty())
        return std::vector { tagFrom (chunk.id, &TagNames::aiff, chunk.body) };
    if (chunk.id != "LIST" || ! chunk.body.starts_with ("INFO"))
        return std::nullopt;

    std::vector<Tag> tags;
    const ChunkSyntax syntax (container == Container::bigEndianWav ? container : Container::wav);
    for (const auto& field : syntax.split (sliceOf (chunk.body, 4)))
        tags.push_back (tagFrom (field.id, &TagNames::wave, field.body));
    return tags;
}

std::vector<Chunk> chunksForTags (const std::vector<Tag>& tags, Container container)
{
    if (container == Container::flac)
        return { vorbisCommentOf (tags) };
    if (tags.empty())
        return {};
    if (container == Container::caf)
        return { cafInfoOf (tags) };

    std::vector<Chunk> chunks;
    std::string fields;
    bool needsId3 = false;
    for (const auto& tag : tags)
    {
        const auto isAiff = container == Container::aiff;
        const auto id = translated (tag.name, &TagNames::vorbis, isAiff ? &TagNames::aiff : &TagNames::wave);
        if (id.empty())
            needsId3 = true;
        else if (isAiff)
            chunks.push_back ({ id, tag.value });
        else
            fields += ChunkSyntax (Container::wav).framed (id, tag.value + '\0');
    }
    if (! fields.empty())
        chunks.push_back ({ "LIST", "INFO" + fields });
    if (needsId3)
        chunks.push_back (id3TagOf (tags));
    return chunks;
}
} // namespace sincere
