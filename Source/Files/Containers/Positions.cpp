#include "Files/Containers/Positions.h"

#include "Files/Containers/Bytes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace sincere
{
namespace
{
constexpr std::size_t timeReferenceOffset = 338, cuePointBytes = 24, cueFrameOffset = 20;

std::vector<Cue> cuesInWave (const Chunk& points, const std::vector<Chunk>& chunks)
{
    std::map<std::uint64_t, std::string> names;
    for (const auto& list : chunks)
        if (list.id == "LIST" && list.body.starts_with ("adtl"))
            for (const auto& label : ChunkSyntax (Container::wav).split (sliceOf (list.body, 4)))
                if (label.id == "labl")
                    names[littleEndianAt (label.body, 0, 4)] = upToNul (sliceOf (label.body, 4, 255));

    std::vector<Cue> cues;
    const auto count = littleEndianAt (points.body, 0, 4);
    for (std::size_t at = 4; at + cuePointBytes <= points.body.size() && cues.size() < count; at += cuePointBytes)
    {
        const auto id = littleEndianAt (points.body, at, 4);
        cues.push_back ({ id, littleEndianAt (points.body, at + cueFrameOffset, 4), names[id] });
    }
    return cues;
}

std::vector<Cue> cuesInMarkers (std::string_view body)
{
    std::vector<Cue> cues;
    const auto count = bigEndianAt (body, 0, 2);
    for (body = sliceOf (body, 2); body.size() > 6 && cues.size() < count;)
    {
        const auto name = sliceOf (body, 7, bigEndianAt (body, 6, 1));
        cues.push_back ({ bigEndianAt (body, 0, 2), bigEndianAt (body, 2, 4), std::string (name) });
        body = sliceOf (body, (name.size() + 8) / 2 * 2);
    }
    return cues;
}

std::string markersOf (const std::vector<Cue>& cues)
{
    auto body = bigEndian (cues.size(), 2);
    for (const auto& cue : cues)
    {
        body += bigEndian (cue.id, 2) + bigEndian (cue.frame, 4) + bigEndian (cue.name.size(), 1) + cue.name;
        body.append (body.size() % 2, '\0');
    }
    return body;
}

void rescaleField (std::string& body, std::size_t offset, int width, double ratio)
{
    if (offset + width <= body.size())
        body.replace (offset, width,
                      littleEndian (rescaledPosition (littleEndianAt (body, offset, width), ratio), width));
}

void rescaleRegionLengths (std::string& list, double ratio)
{
    const ChunkSyntax syntax (Container::wav);
    auto entries = syntax.split (sliceOf (list, 4));
    list.resize (4);
    for (auto& entry : entries)
    {
        if (entry.id == "ltxt")
            rescaleField (entry.body, 4, 4, ratio);
        list += syntax.framed (entry.id, entry.body);
    }
}

void rescaleLoops (std::string& body, double ratio)
{
    constexpr std::size_t periodOffset = 8, countOffset = 28, firstLoopOffset = 36, loopBytes = 24;
    rescaleField (body, periodOffset, 4, 1.0 / ratio);
    auto count = littleEndianAt (body, countOffset, 4);
    for (auto at = firstLoopOffset; at < body.size() && count > 0; at += loopBytes, --count)
        for (const auto startOrEnd : { 8, 12 })
            rescaleField (body, at + startOrEnd, 4, ratio);
}

/// AES46: eight pairs of a use and a position. One with no use is spare, and may hold any value.
void rescaleCartTimers (std::string& body, double ratio)
{
    constexpr std::size_t firstTimerOffset = 684, timerBytes = 8, timerCount = 8;
    for (auto at = firstTimerOffset; at < firstTimerOffset + timerCount * timerBytes; at += timerBytes)
        if (littleEndianAt (body, at, 4) != 0 && littleEndianAt (body, at + 4, 4) != UINT32_MAX)
            rescaleField (body, at + 4, 4, ratio);
}
} // namespace

std::vector<Cue> cuesIn (const Survey& survey)
{
    if (const auto* points = survey.find ("cue "); points != nullptr && isWaveFamily (survey.container))
        return cuesInWave (*points, survey.chunks);
    if (const auto* markers = survey.find ("MARK"); markers != nullptr && survey.container == Container::aiff)
        return cuesInMarkers (markers->body);
    return {};
}

std::vector<Chunk> chunksForCues (const std::vector<Cue>& cues, Container container)
{
    if (cues.empty())
        return {};
    if (container == Container::aiff)
    {
        // AIFF's identifiers are short and start at 1.
        auto numbered = cues;
        for (std::size_t index = 0; index < cues.size(); ++index)
            numbered[index].id = index + 1;
        return { { "MARK", markersOf (numbered) } };
    }

    auto points = littleEndian (cues.size(), 4);
    std::string labels = "adtl";
    for (const auto& cue : cues)
    {
        const auto id = littleEndian (cue.id, 4), frame = littleEndian (cue.frame, 4);
        points.append (id).append (frame).append ("data").append (8, '\0').append (frame);
        labels += ChunkSyntax (Container::wav).framed ("labl", id + cue.name + '\0');
    }
    return { { "cue ", points, true }, { "LIST", labels, true } };
}

std::uint64_t timeReferenceIn (const Chunk& bext)
{
    return littleEndianAt (bext.body, timeReferenceOffset, 8);
}

Chunk bextWithTimeReference (std::uint64_t frames)
{
    auto body = std::string (timeReferenceOffset, '\0') + littleEndian (frames, 8);
    body.resize (bextFixedBytes, '\0');
    return { "bext", body };
}

std::uint64_t rescaledPosition (std::uint64_t frames, double ratio) noexcept
{
    return static_cast<std::uint64_t> (std::min (std::round (static_cast<double> (frames) * ratio), 0x1p63));
}

bool rescalePositions (Chunk& chunk, double ratio)
{
    if (chunk.id == "bext")
        rescaleField (chunk.body, timeReferenceOffset, 8, ratio);
    else if (chunk.id == "cart")
        rescaleCartTimers (chunk.body, ratio);
    else if (chunk.id == "smpl")
        rescaleLoops (chunk.body, ratio);
    else if (chunk.id == "LIST" && chunk.body.starts_with ("adtl"))
        rescaleRegionLengths (chunk.body, ratio);
    else if (chunk.id == "cue ")
    {
        for (std::size_t at = 4; at < chunk.body.size(); at += cuePointBytes)
            for (const auto field : { std::size_t { 4 }, cueFrameOffset })
                rescaleField (chunk.body, at + field, 4, ratio);
    }
    else if (chunk.id == "MARK")
    {
        auto cues = cuesInMarkers (chunk.body);
        for (auto& cue : cues)
            cue.frame = rescaledPosition (cue.frame, ratio);
        chunk.body = markersOf (cues);
    }
    return chunk.id != flacCueSheetId && chunk.id != "mark" && chunk.id != "regn" && chunk.id != "r64m"
           && chunk.id != "plst";
}
} // namespace sincere
