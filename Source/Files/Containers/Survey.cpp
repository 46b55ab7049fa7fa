#include "Files/Containers/Survey.h"

#include "Files/Containers/Bytes.h"
#include "Files/Text.h"

#include <algorithm>
#include <ogg/ogg.h>
#include <stdexcept>

namespace sincere
{
namespace
{
constexpr std::uint64_t fourGigabytes = 1ull << 32;

/// Zero unless these bytes open an ID3v2 tag.
std::uint64_t id3TagBytes (std::string_view header)
{
    if (header.size() < 10 || ! header.starts_with ("ID3") || header[3] < 2 || header[3] > 4)
        return 0;
    const auto hasFooter = (header[5] & 0x10) != 0;
    return synchsafeAt (header, 6) + (hasFooter ? 20 : 10);
}

Container containerOpenedBy (std::string_view magic)
{
    const auto form = sliceOf (magic, 8, 4);
    if (form == "WAVE" && (magic.starts_with ("RIFF") || magic.starts_with ("RF64") || magic.starts_with ("BW64")))
        return Container::wav;
    if (form == "WAVE" && magic.starts_with ("RIFX"))
        return Container::bigEndianWav;
    if (magic.starts_with ("FORM") && (form == "AIFF" || form == "AIFC"))
        return Container::aiff;
    if (magic.starts_with (w64FormId))
        return Container::w64;
    if (magic.starts_with ("caff"))
        return Container::caf;
    if (magic.starts_with ("fLaC"))
        return Container::flac;
    if (magic.starts_with ("OggS"))
        return Container::ogg;
    if (magic.starts_with ("\x1a\x45\xdf\xa3"))
        return Container::matroska;
    if (isAnyOf (sliceOf (magic, 4, 4), { "ftyp", "moov", "mdat", "wide", "free", "skip" }))
        return Container::mp4;
    const auto hasFrameSync = (bigEndianAt (magic, 0, 2) & 0xffe0) == 0xffe0,
               hasLayer = (bigEndianAt (magic, 1, 1) & 6) != 0;
    return hasFrameSync && hasLayer ? Container::mp3 : Container::other;
}

bool hasValidOggChecksum (std::string page, std::size_t headerBytes)
{
    constexpr std::size_t checksumOffset = 22;
    if (page.size() < headerBytes)
        return false;
    const auto stated = littleEndianAt (page, checksumOffset, 4);
    auto* bytes = reinterpret_cast<unsigned char*> (page.data());
    ogg_page parts { bytes, static_cast<long> (headerBytes), bytes + headerBytes,
                     static_cast<long> (page.size() - headerBytes) };
    ogg_page_checksum_set (&parts);
    return littleEndianAt (page, checksumOffset, 4) == stated;
}

class Surveyor
{
public:
    explicit Surveyor (std::istream& source) : stream (source)
    {
        stream.seekg (0, std::ios::end);
        fileBytes = static_cast<std::uint64_t> (std::max<std::streamoff> (stream.tellg(), 0));
    }

    Survey run()
    {
        const auto start = keepId3Tag (0);
        survey.container = containerOpenedBy (bytesAt (stream, start, 16));
        if (survey.container == Container::flac)
            walkFlacBlocks (start + 4);
        else if (survey.container == Container::ogg)
            walkOggPages (start);
        else if (survey.container != Container::mp3 && survey.container != Container::other
                 && ! needsFfmpeg (survey.container))
            walkForm (start);
        return std::move (survey);
    }

private:
    struct Located
    {
        std::string id;
        std::uint64_t bodyOffset = 0, bodyBytes = 0;
    };

    void charge (std::uint64_t bytes)
    {
        keptBytes += bytes + sizeof (Chunk);
        if (keptBytes > maximumMetadataBytes)
            throw std::runtime_error ("holds more than 64 MB of metadata, which is the limit");
    }

    void keep (const Located& chunk)
    {
        charge (chunk.bodyBytes);
        survey.chunks.push_back ({ chunk.id == "ID3 " ? std::string (id3ChunkId) : chunk.id,
                                   bytesAt (stream, chunk.bodyOffset, chunk.bodyBytes), survey.audioOffset > 0 });
    }

    /// Returns the position after the tag, if there is one.
    std::uint64_t keepId3Tag (std::uint64_t position)
    {
        const auto size = id3TagBytes (bytesAt (stream, position, 10));
        if (size == 0 || position + size > fileBytes)
            return position;
        keep ({ std::string (id3ChunkId), position, size });
        survey.chunks.back().afterAudio = true;
        return position + size;
    }

    bool isAudio (const Located& chunk) const
    {
        return chunk.id == (survey.container == Container::aiff ? "SSND" : "data");
    }
    bool isWhole (const Located& chunk) const { return chunk.bodyBytes <= fileBytes - chunk.bodyOffset; }

    std::optional<Located> chunkAt (std::uint64_t position)
    {
        const auto header = bytesAt (stream, position, syntax.headerBytes());
        if (header.size() < static_cast<std::size_t> (syntax.headerBytes()))
            return std::nullopt;

        const auto size = syntax.bodyBytesIn (header);
        const auto id = syntax.idIn (header);
        const auto isNamed = id.size() == 4 ? isFourCc (id) : size > 0;
        return isNamed ? std::optional<Located> ({ id, position + header.size(), size }) : std::nullopt;
    }

    /// Some programs leave out the padding after a chunk of odd size.
    std::uint64_t positionAfter (const Located& chunk)
    {
        const auto end = chunk.bodyOffset + chunk.bodyBytes, padded = end + syntax.paddingAfter (chunk.bodyBytes);
        const auto opensChunk = [this] (std::uint64_t position)
        {
            const auto next = chunkAt (position);
            return next && isWhole (*next);
        };
        return padded != end && ! opensChunk (padded) && opensChunk (end) ? end : padded;
    }

    void walkForm (std::uint64_t start)
    {
        syntax = ChunkSyntax (survey.container);
        const auto opening = bytesAt (stream, start, syntax.headerBytes());
        const auto isCaf = survey.container == Container::caf;
        formEnd = isCaf ? fileBytes : start + opening.size() + syntax.bodyBytesIn (opening);

        auto position = start + (isCaf ? 8 : syntax.headerBytes() + syntax.idBytes);
        while (const auto chunk = chunkAt (position))
        {
            if (isAudio (*chunk))
                return walkFromAudio (*chunk);
            if (! isWhole (*chunk))
                break;
            keep (*chunk);
            position = positionAfter (*chunk);
        }
        survey.hasDamagedChunks = true;
    }

    void walkFromAudio (Located audio)
    {
        const auto available = fileBytes - audio.bodyOffset;
        const auto prefixBytes = survey.container == Container::aiff
                                     ? 8 + bigEndianAt (bytesAt (stream, audio.bodyOffset, 4), 0, 4)
                                     : (survey.container == Container::caf ? 4 : 0);
        survey.audioOffset = audio.bodyOffset + prefixBytes;

        if (const auto* sizes = survey.find ("ds64"))
        {
            formEnd = littleEndianAt (sizes->body, 0, 8) + 8;
            audio.bodyBytes = littleEndianAt (sizes->body, 8, 8);
        }
        else if (syntax.sizeBytes == 4 && available >= audio.bodyBytes + fourGigabytes)
        {
            // The size has wrapped around.
            audio.bodyBytes += (available - audio.bodyBytes) / fourGigabytes * fourGigabytes;
            survey.ending = Survey::Ending::overrun;
        }

        // A size that counts the header too is a common slip, and no audio is missing.
        if (audio.bodyBytes > fileBytes && ! isPlaceholderSize (audio.bodyBytes))
            survey.ending = Survey::Ending::truncated;
        else if (! isWhole (audio))
            survey.ending = Survey::Ending::unstated;
        else if (! walkTrailingChunks (positionAfter (audio), audio.bodyBytes <= prefixBytes))
            survey.ending = Survey::Ending::overrun;
        else
            return setAudioEnd (audio.bodyOffset + audio.bodyBytes);
        setAudioEnd (fileBytes);
    }

    void setAudioEnd (std::uint64_t end) { survey.audioBytes = end - std::min (end, survey.audioOffset); }

    bool opensAnotherRecording (std::uint64_t position)
    {
        return containerOpenedBy (bytesAt (stream, position, 16)) == survey.container;
    }

    /// False, with nothing kept, if what follows the stated end of the audio is more audio.
    bool walkTrailingChunks (std::uint64_t position, bool statedEmpty)
    {
        const auto chunksBefore = survey.chunks.size();
        const auto first = chunkAt (position);
        const auto chunksPromised = position < formEnd && ! statedEmpty && first
                                    && (isWhole (*first) || first->bodyBytes <= maximumMetadataBytes);
        for (auto chunk = first; chunk; chunk = chunkAt (position))
        {
            if (opensAnotherRecording (position) || (isAudio (*chunk) && isWhole (*chunk)))
                throw std::runtime_error (std::string (joinedRecordingsCause));
            if (! isWhole (*chunk))
                break;

            // In a long file, samples can spell a name and a size that fits.
            if (! chunksPromised && chunk->bodyBytes > maximumMetadataBytes / 2)
                break;
            keep (*chunk);
            position = positionAfter (*chunk);
        }
        position = keepId3Tag (position);

        // Programs add padding or a tag. A stale header hides more than that.
        constexpr std::size_t strayBytes = 256;
        const auto rest = bytesAt (stream, position, diskBlockBytes);
        const auto isPadding = rest.size() < diskBlockBytes && rest.find_first_not_of ('\0') == std::string::npos;
        if (rest.empty() || (isPadding && ! statedEmpty))
            return true;

        const auto isLitter =
            chunksPromised || (! statedEmpty && (rest.size() < strayBytes || rest.starts_with ("APETAGEX")));
        if (isLitter)
            survey.hasDamagedChunks = true;
        else
            survey.chunks.resize (chunksBefore);
        return isLitter;
    }

    void walkFlacBlocks (std::uint64_t position)
    {
        for (auto isLast = false; ! isLast && position + 4 <= fileBytes;)
        {
            const auto header = bigEndianAt (bytesAt (stream, position, 4), 0, 4);
            const Located block { bigEndian (header >> 24 & 0x7f, 1), position + 4, header & 0xffffff };
            if (! isWhole (block))
                return;
            keep (block);
            isLast = header >> 31 != 0;
            position = block.bodyOffset + block.bodyBytes;
        }
    }

    /// The comments are the stream's second packet, which starts on its second page.
    void walkOggPages (std::uint64_t position)
    {
        constexpr int opensStream = 2, closesStream = 4, headerBytes = 27;
        std::string comments;
        bool commentsWhole = false, closed = false, corrupt = false;
        std::int64_t lastGranule = 0;
        for (int page = 0; position < fileBytes; ++page)
        {
            const auto header = bytesAt (stream, position, headerBytes + 255);
            if (! header.starts_with ("OggS"))
                break;
            const auto flags = bigEndianAt (header, 5, 1);
            if (closed && (flags & opensStream) != 0)
                throw std::runtime_error (std::string (joinedRecordingsCause));
            closed = (flags & closesStream) != 0;

            // A page on which no packet ends has a position of -1.
            auto& shortest = survey.shortestOggPageFrames;
            const auto granule = static_cast<std::int64_t> (littleEndianAt (header, 6, 8));
            if (littleEndianAt (header, 18, 4) != static_cast<std::uint64_t> (page))
                shortest = 0;
            if (granule > lastGranule && ! closed)
                shortest = std::min (shortest, static_cast<std::uint64_t> (granule - lastGranule));
            lastGranule = std::max (lastGranule, granule);

            const auto segments = sliceOf (header, headerBytes, bigEndianAt (header, headerBytes - 1, 1));
            const auto pageStart = position;
            position += headerBytes + segments.size();
            if (page == 0)
                survey.oggHeader = bytesAt (stream, position, bigEndianAt (segments, 0, 1));
            for (const unsigned char size : segments)
            {
                if (page > 0 && ! commentsWhole)
                {
                    charge (size);
                    comments += bytesAt (stream, position, size);
                    commentsWhole = size < 255;
                }
                position += size;
            }

            // Decoders skip a corrupt page, and if it is the first they take the stream to start later.
            corrupt |= ! hasValidOggChecksum (bytesAt (stream, pageStart, position - pageStart),
                                              headerBytes + segments.size());
        }

        for (const std::string_view prefix : { "\3vorbis", "OpusTags" })
            if (comments.starts_with (prefix))
                survey.chunks.push_back ({ std::string (flacCommentId), comments.substr (prefix.size()) });
        if (survey.isOggFlac())
            survey.chunks.push_back ({ std::string (flacCommentId), std::string (sliceOf (comments, 4)) });
        if (corrupt || position > fileBytes || (! closed && position < fileBytes))
            survey.ending = Survey::Ending::truncated;
        else if (! closed)
            survey.ending = Survey::Ending::unstated;
    }

    std::istream& stream;
    std::uint64_t fileBytes = 0, formEnd = 0, keptBytes = 0;
    ChunkSyntax syntax { Container::wav };
    Survey survey;
};
} // namespace

bool isPlaceholderSize (std::uint64_t size)
{
    const auto isNear = [size] (std::uint64_t value) { return size + 0x2000 > value && size < value + 0x2000; };
    return isNear (0x7f000000) || isNear (fourGigabytes / 2) || isNear (fourGigabytes) || size >= 1ull << 62;
}

const Chunk* Survey::find (std::string_view id) const
{
    const auto found =
        std::find_if (chunks.begin(), chunks.end(), [id] (const Chunk& chunk) { return chunk.id == id; });
    return found == chunks.end() ? nullptr : &*found;
}

Survey surveyOf (std::istream& stream)
{
    return Surveyor (stream).run();
}
} // namespace sincere
