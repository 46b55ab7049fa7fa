#include "Files/Containers/Outdated.h"

#include "Files/Containers/Bytes.h"
#include "Files/Containers/Positions.h"
#include "Files/Containers/XmlFields.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr auto loudnessTagsName = "loudness tags";

bool namesLoudness (std::string_view name)
{
    return name.starts_with ("REPLAYGAIN_") || name.starts_with ("R128_") || name.starts_with ("ITUNNORM");
}

/// EBU Tech 3285, version 2: loudness, its range, true peak, and momentary and short-term maxima, in 0.01 dB.
void updateBextLoudness (std::string& body, std::optional<double> gainDb, std::set<std::string>& dropped)
{
    constexpr std::size_t versionOffset = 346, firstOffset = 412, rangeOffset = 414, endOffset = 422;
    constexpr std::int16_t unmeasured = 0x7fff;
    constexpr double largestValue = 9999.0;

    // Some writers leave zeros for what they have not measured.
    if (body.size() < endOffset || littleEndianAt (body, versionOffset, 2) < 2
        || body.find_first_not_of ('\0', firstOffset) >= endOffset)
        return;
    for (auto offset = firstOffset; offset < endOffset; offset += 2)
    {
        const auto old = static_cast<std::int16_t> (littleEndianAt (body, offset, 2));
        if (old == unmeasured)
            continue;
        const auto moved = old + (offset == rangeOffset ? 0.0 : 100.0 * gainDb.value_or (0.0));
        const auto isKnown = gainDb && std::abs (moved) <= largestValue;
        body.replace (offset, 2, littleEndian (isKnown ? std::llround (moved) : unmeasured, 2));
        if (! isKnown)
            dropped.insert ("the loudness in bext");
    }
}

/// Its last row describes the file as it is (EBU R 98).
void extendCodingHistory (std::string& body, const MetadataChange& change)
{
    const auto history = upToNul (sliceOf (body, bextFixedBytes));
    if (history.empty())
        return;
    body = body.substr (0, bextFixedBytes + history.size()) + (history.ends_with ('\n') ? "" : "\r\n")
           + textOf ("A=PCM,F=", change.to.rateHz, ",W=", bitsOf (change.to.samples), ",T=Sincere\r\n");
}

/// AES46 gives it as a sample value.
void updateCartLevel (std::string& body, const MetadataChange& change, std::set<std::string>& dropped)
{
    constexpr std::size_t levelOffset = 680;
    const auto old = static_cast<double> (littleEndianAt (body, levelOffset, 4));
    if (old == 0.0 || body.size() < levelOffset + 4)
        return;
    const auto moved = std::ldexp (old, bitsOf (change.to.samples) - bitsOf (change.from.samples));
    const auto isKnown = ! isFloat (change.from.samples) && ! isFloat (change.to.samples) && moved <= INT32_MAX;
    body.replace (levelOffset, 4, littleEndian (isKnown ? std::llround (moved) : 0, 4));
    if (! isKnown)
        dropped.insert ("the level reference in cart");
}

/// The room of a frame that is taken out becomes padding, so the rest of the tag stays as it is. Versions 2.3 and 2.4.
void updateId3 (std::string& tag, const MetadataChange& change, std::set<std::string>& dropped)
{
    constexpr std::size_t headerBytes = 10;
    const auto version = bigEndianAt (tag, 3, 1), flags = bigEndianAt (tag, 5, 1),
               tagBytes = std::uint64_t { tag.size() };
    for (auto at = headerBytes; version >= 3 && flags == 0 && at + headerBytes <= tag.size() && tag[at] != '\0';)
    {
        const auto id = tag.substr (at, 4);
        const auto bytes = version == 3 ? bigEndianAt (tag, at + 4, 4) : synchsafeAt (tag, at + 4);

        // The description, in whatever encoding.
        auto name = upperCased (sliceOf (tag, at + headerBytes, id == "TXXX" || id == "COMM" ? 40 : 0));
        std::erase_if (name, [] (char letter) { return letter < '0' || letter > '_'; });
        name.erase (0, id == "COMM" ? name.find ("ITUNNORM") : 0);

        const auto isLoudness = change.changesLevel() && (namesLoudness (name) || id == "RVA2" || id == "RVAD");
        if (isLoudness || (change.changesRate() && name.starts_with (timeReferenceTagName)))
        {
            dropped.insert (isLoudness ? loudnessTagsName : "the timecode in the ID3 tag");
            tag.erase (at, headerBytes + bytes);
        }
        else
            at += headerBytes + bytes;
    }
    tag.resize (tagBytes, '\0');
}

bool isOutdatedWhole (const Chunk& chunk, const MetadataChange& change)
{
    // Samples that are missing are repaired whatever the settings, so no change is too small for these.
    if (isAnyOf (chunk.id, { "PEAK", "peak", "levl", "ovvw", "MD5 " }))
        return true;

    // A software radio's description of its capture, and the EBU's report on quality.
    if (isAnyOf (chunk.id, { "auxi", "qlty" }))
        return change.changesFormat() || change.changesLevel();
    if (chunk.id == "chna")
        return ! change.keepsChannels;

    // The header of the file that a FLAC was made from.
    const auto application = chunk.id == flacApplicationId ? sliceOf (chunk.body, 0, 4) : "";
    return isAnyOf (application, { "riff", "aiff", "w64 " }) && (change.changesFormat() || change.changesLevel());
}
} // namespace

bool bringUpToDate (Chunk& chunk, const MetadataChange& change, std::set<std::string>& dropped)
{
    if (isOutdatedWhole (chunk, change) || (change.changesRate() && ! rescalePositions (chunk, change.rateRatio())))
    {
        dropped.insert (describe (chunk));
        return false;
    }

    if (chunk.id == "bext" && change.changesLevel())
        updateBextLoudness (chunk.body, change.gainDb, dropped);
    if (chunk.id == "bext" && change.changesFormat())
        extendCodingHistory (chunk.body, change);
    if (chunk.id == "cart" && change.from.samples != change.to.samples)
        updateCartLevel (chunk.body, change, dropped);
    if (chunk.id == id3ChunkId)
        updateId3 (chunk.body, change, dropped);
    if (! isAnyOf (chunk.id, { "iXML", "axml", "_PMX" }))
        return true;

    if (change.changesRate())
        rescaleXmlPositions (chunk.body, change.rateRatio());
    if (change.from.samples != change.to.samples)
        setXmlBitDepth (chunk.body, bitsOf (change.to.samples));
    if (change.changesLevel() && removeXmlLoudness (chunk.body))
        dropped.insert ("the loudness in " + chunk.id);
    if (! change.keepsChannels && removeXmlTracks (chunk.body))
        dropped.insert ("the tracks in " + chunk.id);
    return true;
}

void bringUpToDate (std::vector<Tag>& tags, const MetadataChange& change, std::set<std::string>& dropped)
{
    if (change.changesLevel() && std::erase_if (tags, [] (const Tag& tag) { return namesLoudness (tag.name); }) > 0)
        dropped.insert (loudnessTagsName);
}
} // namespace sincere
