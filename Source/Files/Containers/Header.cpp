#include "Files/Containers/Header.h"

#include "Files/Containers/Bytes.h"

#include <bit>
#include <stdexcept>

namespace sincere
{
namespace
{
constexpr std::uint64_t largest32BitSize = 0xffffffff;

std::string waveFormatBody (const OutputFormat& format)
{
    const auto& speakers = format.speakers;
    const auto code = isFloat (format.samples) ? 3 : 1, bits = bitsOf (format.samples);
    auto body = littleEndian (speakers.mask ? 0xfffe : code, 2) + littleEndian (format.channels, 2)
                + littleEndian (format.sampleRateHz, 4) + littleEndian (format.sampleRateHz * format.frameBytes(), 4)
                + littleEndian (format.frameBytes(), 2) + littleEndian (bits, 2);
    if (! speakers.mask)
        return isFloat (format.samples) ? body + littleEndian (0, 2) : body;

    const std::string guidEnding (speakers.isAmbisonic ? "\x21\x07\xd3\x11\x86\x44\xc8\xc1\xca\x00\x00\x00"
                                                       : "\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71",
                                  12);
    return body + littleEndian (22, 2) + littleEndian (bits, 2) + littleEndian (*speakers.mask, 4)
           + littleEndian (code, 4) + guidEnding;
}

/// AIFF states its sample rate as an 80-bit float.
std::string extendedFloat (std::uint64_t whole)
{
    const auto shift = std::countl_zero (whole);
    return bigEndian (16383 + 63 - shift, 2) + bigEndian (whole << shift, 8);
}

class HeaderMaker
{
public:
    HeaderMaker (const OutputFormat& wanted, std::uint64_t frameCount)
        : format (wanted), syntax (wanted.container), frames (frameCount), audioBytes (frames * format.frameBytes()),
          trailing (syntax.paddingAfter (audioBytes), '\0')
    {
        if (format.container == Container::w64)
            placeW64Chunks();
        else
            placeChunks();
    }

    HeaderAndTrailer run() const
    {
        const auto container = format.container;
        return { container == Container::wav    ? wav()
                 : container == Container::w64  ? w64()
                 : container == Container::aiff ? aiff()
                                                : caf(),
                 trailing };
    }

    std::string endlessWav() const { return syntax.header ("RIFF", largest32BitSize) + "WAVE" + waveChunks (true); }

private:
    void placeChunks()
    {
        for (const auto& chunk : format.chunks)
        {
            const auto isAiffId3 = chunk.id == id3ChunkId && format.container == Container::aiff;
            (chunk.afterAudio ? trailing : leading) += syntax.framed (isAiffId3 ? "ID3 " : chunk.id, chunk.body);
        }
    }

    /// libsndfile takes all that follows a W64's samples for more samples, and in a long header it misses padding
    /// that a chunk's size leaves out.
    void placeW64Chunks()
    {
        constexpr std::size_t longHeaderBytes = 32768;
        trailing.clear();
        for (const auto& chunk : format.chunks)
        {
            const auto padding =
                leading.size() + chunk.body.size() > longHeaderBytes ? syntax.paddingAfter (chunk.body.size()) : 0;
            leading += syntax.framed (chunk.id, chunk.body + std::string (padding, '\0'));
        }
    }

    std::uint64_t formBytesAfter (const std::string& header) const
    {
        return header.size() + audioBytes + trailing.size();
    }

    std::string waveChunks (bool isRf64) const
    {
        auto bytes = syntax.framed ("fmt ", waveFormatBody (format));
        if (isFloat (format.samples))
            bytes += syntax.framed ("fact", littleEndian (isRf64 ? largest32BitSize : frames, syntax.sizeBytes));
        return bytes + leading + syntax.header ("data", isRf64 ? largest32BitSize : audioBytes);
    }

    std::string wav() const
    {
        constexpr std::uint64_t sizesBytes = 28, marginBytes = 1 << 20;
        const auto mayBeLarge =
            ! format.expectedFrames
            || *format.expectedFrames * format.frameBytes() + maximumMetadataBytes + marginBytes > largest32BitSize;
        const auto header =
            "WAVE" + (mayBeLarge ? syntax.framed ("JUNK", std::string (sizesBytes, '\0')) : "") + waveChunks (false);
        const auto formBytes = formBytesAfter (header);
        if (formBytes < largest32BitSize)
            return syntax.header ("RIFF", formBytes) + header;
        if (! mayBeLarge)
            throw std::length_error ("grew past 4 GB, far beyond its expected length");

        const auto sizes =
            littleEndian (formBytes, 8) + littleEndian (audioBytes, 8) + littleEndian (frames, 8) + littleEndian (0, 4);
        return syntax.header ("RF64", largest32BitSize) + "WAVE" + syntax.framed ("ds64", sizes) + waveChunks (true);
    }

    std::string w64() const
    {
        const auto header = "wave" + std::string (w64IdEnding) + waveChunks (false);
        return syntax.header (w64FormId, formBytesAfter (header)) + header;
    }

    std::string aiff() const
    {
        constexpr std::uint64_t aifcVersion = 0xa2805140;
        auto common = bigEndian (format.channels, 2) + bigEndian (frames, 4) + bigEndian (bitsOf (format.samples), 2)
                      + extendedFloat (format.sampleRateHz);
        std::string header = "AIFF";
        if (isFloat (format.samples))
        {
            header = "AIFC" + syntax.framed ("FVER", bigEndian (aifcVersion, 4));
            common += "fl" + std::to_string (bitsOf (format.samples)) + bigEndian (0, 2);
        }
        header += syntax.framed ("COMM", common) + leading + syntax.header ("SSND", audioBytes + 8) + bigEndian (0, 8);
        if (formBytesAfter (header) >= largest32BitSize)
            throw std::length_error ("AIFF cannot pass 4 GB; write WAV, W64 or CAF");
        return syntax.header ("FORM", formBytesAfter (header)) + header;
    }

    std::string caf() const
    {
        const auto description = bigEndian (std::bit_cast<std::uint64_t> (static_cast<double> (format.sampleRateHz)), 8)
                                 + "lpcm" + bigEndian (isFloat (format.samples) ? 1 : 0, 4)
                                 + bigEndian (format.frameBytes(), 4) + bigEndian (1, 4)
                                 + bigEndian (format.channels, 4) + bigEndian (bitsOf (format.samples), 4);
        return "caff" + bigEndian (1, 2) + bigEndian (0, 2) + syntax.framed ("desc", description) + leading
               + syntax.header ("data", audioBytes + 4) + bigEndian (0, 4);
    }

    const OutputFormat& format;
    ChunkSyntax syntax;
    std::uint64_t frames, audioBytes;
    std::string leading, trailing;
};
} // namespace

HeaderAndTrailer headerFor (const OutputFormat& format, std::int64_t frames)
{
    return HeaderMaker (format, static_cast<std::uint64_t> (frames)).run();
}

std::string endlessWavHeaderFor (OutputFormat format)
{
    for (auto& chunk : format.chunks)
        chunk.afterAudio = false;
    return HeaderMaker (format, 0).endlessWav();
}
} // namespace sincere
