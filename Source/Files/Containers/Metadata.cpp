#include "Files/Containers/Metadata.h"

#include "Files/Containers/Bytes.h"
#include "Files/Containers/Outdated.h"
#include "Files/Containers/Positions.h"
#include "Files/Text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace sincere
{
namespace
{
using namespace std::string_view_literals;

constexpr auto maskTagName = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK"sv;
constexpr std::uint64_t layoutIsBitmap = 0x10000;

/// These describe the old encoding, or only fill space.
bool isObsolete (const Chunk& chunk)
{
    static const std::set ids { "fmt "sv, "ds64"sv, "fact"sv, "mext"sv, "JUNK"sv, "junk"sv,
                                "PAD "sv, "FLLR"sv, "COMM"sv, "FVER"sv, "desc"sv, "pakt"sv,
                                "kuki"sv, "free"sv, "\0"sv,   "\1"sv,   "\3"sv };
    return ids.contains (chunk.id);
}

bool isAppleLayout (const Chunk& chunk)
{
    return chunk.id == "chan" || chunk.id == "CHAN";
}

/// Zero for those of Core Audio's layouts whose channels are not in WAV's order: better no speakers than wrong ones.
std::uint32_t maskInAppleLayout (std::string_view body)
{
    constexpr std::array<std::pair<std::uint64_t, std::uint32_t>, 7> masks {
        { { 100, 0x4 }, { 101, 0x3 }, { 108, 0x33 }, { 113, 0x7 }, { 115, 0x107 }, { 117, 0x37 }, { 121, 0x3f } }
    };
    if (bigEndianAt (body, 0, 4) == layoutIsBitmap)
        return static_cast<std::uint32_t> (bigEndianAt (body, 4, 4));
    for (const auto& known : masks)
        if (known.first == bigEndianAt (body, 0, 2))
            return known.second;
    return 0;
}

/// Vorbis has the centre second and the LFE last. Opus does too, unless its channels are not for speakers.
SpeakerLayout speakersInOgg (std::string_view header, int channels)
{
    static const std::array<SpeakerLayout, 6> layouts { {
        { .mask = 0x7, .storedOrder = { 0, 2, 1 } },
        { .mask = 0x33 },
        { .mask = 0x37, .storedOrder = { 0, 2, 1, 3, 4 } },
        { .mask = 0x3f, .storedOrder = { 0, 2, 1, 5, 3, 4 } },
        { .mask = 0x70f, .storedOrder = { 0, 2, 1, 6, 5, 3, 4 } },
        { .mask = 0x63f, .storedOrder = { 0, 2, 1, 7, 5, 6, 3, 4 } },
    } };
    constexpr std::size_t mappingFamilyOffset = 18;
    if (channels <= 2)
        return {};
    const auto isForSpeakers = ! header.starts_with ("OpusHead") || bigEndianAt (header, mappingFamilyOffset, 1) == 1;
    return isForSpeakers && channels <= 8 ? layouts[channels - 3] : SpeakerLayout { .mask = 0 };
}

std::optional<std::uint32_t> maskInFlac (const Survey& survey, int channels)
{
    if (const auto* comments = survey.find (flacCommentId))
        for (const auto& tag : tagsIn (*comments, Container::flac).value_or (std::vector<Tag> {}))
            if (tag.name == maskTagName)
                return static_cast<std::uint32_t> (std::strtoul (tag.value.c_str(), nullptr, 16));

    constexpr std::array<std::uint32_t, 6> standardMasks { 0x7, 0x33, 0x607, 0x60f, 0x70f, 0x63f };
    return channels > 2 && channels <= 8 ? std::optional (standardMasks[channels - 3]) : std::nullopt;
}

class MetadataCarrier
{
public:
    MetadataCarrier (const Metadata& metadata, const MetadataChange& wanted)
        : source (metadata.survey), change (wanted), id3Tags (metadata.id3Tags),
          sameFamily (source.container == change.container
                      || (isWaveFamily (source.container) && isWaveFamily (change.container)))
    {
        if (change.keepsChannels)
            result.speakers = metadata.speakers;
    }

    CarriedMetadata run()
    {
        for (auto chunk : source.chunks)
            if (! isObsolete (chunk) && bringUpToDate (chunk, change, outdated) && ! carry (chunk))
                lost.insert (describe (chunk));
        if (source.hasDamagedChunks)
            lost.insert ("bytes that are no whole chunk");

        if (! sameFamily && holdsCues())
            addCues();
        mergeId3Tags();
        bringUpToDate (tags, change, outdated);
        addSpeakers();
        addTimecode();
        addTags();
        for (const auto& name : outdated)
            appendToList (result.outdated, name);
        for (const auto& name : lost)
            appendToList (result.lost, name);
        return std::move (result);
    }

private:
    bool holdsId3() const { return isWaveFamily (change.container) || change.container == Container::aiff; }
    bool holdsAppleLayout() const { return change.container == Container::caf || change.container == Container::aiff; }
    std::string appleLayoutId() const { return change.container == Container::caf ? "chan" : "CHAN"; }
    bool holdsCues() const
    {
        return holdsId3() && (isWaveFamily (source.container) || source.container == Container::aiff);
    }

    bool carry (Chunk chunk)
    {
        if (isAppleLayout (chunk))
            return carryAppleLayout (std::move (chunk));
        if (const auto found = tagsIn (chunk, source.container); found && (! sameFamily || chunk.id == flacCommentId))
        {
            tags.insert (tags.end(), found->begin(), found->end());
            return true;
        }
        if (chunk.id == id3ChunkId ? holdsId3()
                                   : sameFamily && (chunk.id.size() <= 4 || change.container == Container::w64))
        {
            // A W64 has everything in front, where much of it would stop some programs reading a WAV.
            chunk.afterAudio = chunk.afterAudio || (source.container == Container::w64 && chunk.id != "bext");
            result.chunks.push_back (std::move (chunk));
            return true;
        }
        if (chunk.id == "bext" && isWaveFamily (source.container))
            timeReference = timeReferenceIn (chunk);
        if (chunk.id != "LIST" || ! chunk.body.starts_with ("adtl"))
            return holdsCues() && (chunk.id == "cue " || chunk.id == "MARK");

        // AIFF's markers have only a position and a name.
        for (const auto& entry : ChunkSyntax (Container::wav).split (sliceOf (chunk.body, 4)))
            if (entry.id != "labl")
                lost.insert ("the lengths and notes of cues");
        return holdsCues();
    }

    bool carryAppleLayout (Chunk chunk)
    {
        if (! change.keepsChannels || ! holdsAppleLayout())
            return result.speakers.mask != 0;
        chunk.id = appleLayoutId();
        result.chunks.push_back (std::move (chunk));
        return true;
    }

    void addCues()
    {
        auto cues = cuesIn (source);
        for (auto& cue : cues)
            cue.frame = rescaledPosition (cue.frame, change.rateRatio());
        for (auto& chunk : chunksForCues (cues, change.container))
            result.chunks.push_back (std::move (chunk));
    }

    void addSpeakers()
    {
        std::erase_if (tags, [] (const Tag& tag) { return tag.name == maskTagName; });
        if (result.speakers.isAmbisonic && ! isWaveFamily (change.container))
            lost.insert ("the Ambisonic B-format flag");

        const auto mask = result.speakers.mask;
        if (mask && change.container == Container::flac)
            tags.push_back ({ std::string (maskTagName), textOf ("0x", std::hex, *mask) });
        else if (mask && *mask != 0 && holdsAppleLayout()
                 && std::none_of (result.chunks.begin(), result.chunks.end(), isAppleLayout))
            result.chunks.push_back (
                { appleLayoutId(), bigEndian (layoutIsBitmap, 4) + bigEndian (*mask, 4) + bigEndian (0, 4) });
    }

    /// ID3 says how its text is encoded, so it is believed before the fields of WAV and AIFF, which do not.
    void mergeId3Tags()
    {
        if (source.container == Container::flac)
            tags = overriddenBy (id3Tags, tags);
        else if (! sameFamily || ! holdsId3())
            tags = overriddenBy (tags, id3Tags);
    }

    /// It is a bext chunk in WAV and W64, where editors look for it, and a tag elsewhere.
    void addTimecode()
    {
        for (const auto& tag : overriddenBy (id3Tags, tags))
            if (std::uint64_t frames = 0;
                ! timeReference && tag.name == timeReferenceTagName
                && std::from_chars (tag.value.data(), tag.value.data() + tag.value.size(), frames).ec == std::errc {})
                timeReference = rescaledPosition (frames, change.rateRatio());
        if (! timeReference)
            return;

        std::erase_if (tags, [] (const Tag& tag) { return tag.name == timeReferenceTagName; });
        if (! isWaveFamily (change.container))
            tags.push_back ({ std::string (timeReferenceTagName), std::to_string (*timeReference) });
        else if (source.find ("bext") == nullptr || ! sameFamily)
            result.chunks.insert (result.chunks.begin(), bextWithTimeReference (*timeReference));
    }

    void addTags()
    {
        // The source's own ID3 tag is richer than one made here, and a file has room for only one.
        for (auto& chunk : chunksForTags (tags, change.container))
            if (chunk.id != id3ChunkId || source.find (id3ChunkId) == nullptr)
                result.chunks.push_back (std::move (chunk));
            else if (overriddenBy (tags, id3Tags).size() > id3Tags.size())
                lost.insert ("tags that the ID3 tag does not repeat");
    }

    const Survey& source;
    const MetadataChange& change;
    const std::vector<Tag>& id3Tags;
    std::vector<Tag> tags;
    bool sameFamily;
    std::optional<std::uint64_t> timeReference;
    std::set<std::string> lost, outdated;
    CarriedMetadata result;
};
} // namespace

SpeakerLayout speakersIn (const Survey& survey, int channels)
{
    if (survey.container == Container::flac || survey.isOggFlac())
        return { maskInFlac (survey, channels) };
    if (survey.container == Container::ogg)
        return speakersInOgg (survey.oggHeader, channels);
    for (const auto& chunk : survey.chunks)
    {
        if (isAppleLayout (chunk))
            return { maskInAppleLayout (chunk.body) };

        const auto field = isWaveFamily (survey.container) ? littleEndianAt : bigEndianAt;
        if (chunk.id == "fmt " && field (chunk.body, 0, 2) == 0xfffe)
            return { static_cast<std::uint32_t> (field (chunk.body, 20, 4)), field (chunk.body, 28, 2) == 0x0721 };
    }
    return {};
}

CarriedMetadata carried (const Metadata& metadata, const MetadataChange& change)
{
    return MetadataCarrier (metadata, change).run();
}
} // namespace sincere
