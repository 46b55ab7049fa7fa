#include "Files/Audio/AudioWriter.h"

#include "Files/Audio/PackedPcm.h"
#include "Files/Audio/Planes.h"
#include "Files/Audio/Quantise.h"
#include "Files/Audio/SoundFile.h"
#include "Files/Containers/Bytes.h"
#include "Files/FileError.h"
#include "Files/Text.h"

namespace sincere
{
namespace
{
constexpr int maximumFlacChannels = 8;

int sndfileFormatFor (const OutputFormat& format)
{
    const auto isWave = isWaveFamily (format.container);
    return format.container == Container::flac ? SF_FORMAT_FLAC | sndfileSubtypeOf (format.samples)
                                               : rawSndfileFormat (format.samples, isWave, ! isWave);
}
} // namespace

// libsndfile encodes the samples, but it drops or damages metadata, so it starts after room for ours.
AudioWriter::AudioWriter (const PendingFile& target, OutputFormat wanted) : format (std::move (wanted)), file (target)
{
    const auto isFlac = format.container == Container::flac;
    if (isFlac && format.channels > maximumFlacChannels)
        throw FileError (file.name(), textOf ("FLAC holds at most 8 channels, not ", format.channels));

    SF_INFO info { .samplerate = format.sampleRateHz,
                   .channels = format.channels,
                   .format = sndfileFormatFor (format) };
    file.write (isFlac                                       ? flacBlocks()
                : file.isStream() && ! format.expectedFrames ? endlessWavHeaderFor (format)
                                                             : header (format.expectedFrames.value_or (0)).before);
    sound = std::make_unique<SoundFile> (file, file.position(), SFM_WRITE, info);

    // Level 4 of 8 seldom tries both ways to code a stereo pair, which saves a fifth of level 5's time.
    if (auto level = 4.0 / 8.0; isFlac)
        sf_command (sound->get(), SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
}

AudioWriter::~AudioWriter() = default;

std::int64_t AudioWriter::writeIntegers (std::span<const std::int32_t> samples)
{
    const auto sampleBytes = bitsOf (format.samples) / 8;
    if ((sampleBytes != 2 && sampleBytes != 3) || ! isWaveFamily (format.container))
        return sf_write_int (sound->get(), samples.data(), std::ssize (samples));

    packed.resize (sampleBytes * samples.size());
    packPcm (samples, sampleBytes, packed.data());
    return sf_write_raw (sound->get(), packed.data(), std::ssize (packed)) / sampleBytes;
}

template <typename Sample>
void AudioWriter::encode (std::span<const Sample> samples)
{
    const auto count = static_cast<sf_count_t> (samples.size());
    sf_count_t done = 0;
    if (! isFloat (format.samples))
    {
        integers.resize (std::max (integers.size(), samples.size()));
        quantise (samples, format.channels, bitsOf (format.samples), framesWritten, integers.data());
        done = writeIntegers ({ integers.data(), samples.size() });
    }
    else if constexpr (std::is_same_v<Sample, float>)
        done = sf_write_float (sound->get(), samples.data(), count);
    else
        done = sf_write_double (sound->get(), samples.data(), count);

    if (file.isStream())
        file.flush();
    file.throwIfFailed();
    if (done != count)
        throw FileError (file.name(), textOf ("cannot be written: ", sf_strerror (sound->get())));
    framesWritten += count / format.channels;
}

void AudioWriter::write (const float* const* channels, int frames)
{
    const auto count = static_cast<std::size_t> (frames) * format.channels;
    if (format.channels == 1)
        return encode<float> ({ channels[0], count });

    interleaved.resize (std::max (interleaved.size(), count));
    interleave (channels, format.channels, frames, interleaved.data());
    encode<float> ({ interleaved.data(), count });
}

void AudioWriter::writeExactly (std::span<const double> samples)
{
    encode (samples);
}

HeaderAndTrailer AudioWriter::header (std::int64_t frames) const
{
    try
    {
        return headerFor (format, frames);
    }
    catch (const std::length_error& error)
    {
        throw FileError (file.name(), error.what());
    }
}

std::string AudioWriter::flacBlocks() const
{
    std::string bytes;
    for (const auto& block : format.chunks)
    {
        if (block.body.size() >= 1 << 24)
            throw FileError (file.name(), "FLAC holds at most 16 MB of tags");
        bytes += ChunkSyntax (Container::flac).framed (block.id, block.body);
    }
    return bytes;
}

/// The stream's own header moves to the front, our blocks follow it, and libsndfile's comment becomes padding.
void AudioWriter::insertFlacBlocks()
{
    constexpr std::size_t streamHeaderBytes = 42, lastBlockFlag = 0x80, paddingType = 1;
    const auto blocks = flacBlocks();
    std::string opening (streamHeaderBytes + 4, '\0');
    file.seek (static_cast<std::int64_t> (blocks.size()));
    file.read (opening.data(), opening.size());

    const auto flag = bigEndianAt (opening, streamHeaderBytes, 1) & lastBlockFlag;
    const std::string zeros (bigEndianAt (opening, streamHeaderBytes + 1, 3), '\0');
    file.writeAt (0, opening.substr (0, streamHeaderBytes) + blocks
                         + ChunkSyntax (Container::flac).framed (bigEndian (flag | paddingType, 1), zeros));
}

void AudioWriter::close()
{
    sound.reset();
    if (format.container == Container::flac)
    {
        insertFlacBlocks();
    }
    else if (file.isStream())
    {
        if (format.expectedFrames)
            file.write (header (framesWritten).after);
    }
    else
    {
        const auto bytes = header (framesWritten);
        file.writeAt (static_cast<std::int64_t> (bytes.before.size() + framesWritten * format.frameBytes()),
                      bytes.after);
        file.writeAt (0, bytes.before);
    }
    file.close();
}
} // namespace sincere
