#include "Files/Audio/Decoder.h"
#include "Files/Audio/Pcm24.h"
#include "Files/Audio/SoundFile.h"
#include "Files/FileError.h"

#include <bit>

namespace sincere
{
namespace
{
struct Encoding
{
    SampleFormat samples;

    /// Zero for codecs that work in blocks.
    int storedBytes = 0;
};

Encoding encodingOf (int subtype)
{
    // clang-format off
    switch (subtype)
    {
        case SF_FORMAT_PCM_S8: case SF_FORMAT_PCM_U8: return { SampleFormat::pcm8, 1 };
        case SF_FORMAT_ULAW: case SF_FORMAT_ALAW: return { SampleFormat::pcm16, 1 };
        case SF_FORMAT_PCM_16: return { SampleFormat::pcm16, 2 };
        case SF_FORMAT_PCM_24: return { SampleFormat::pcm24, 3 };
        case SF_FORMAT_PCM_32: return { SampleFormat::pcm32, 4 };
        case SF_FORMAT_FLOAT: return { SampleFormat::float32, 4 };
        case SF_FORMAT_DOUBLE: return { SampleFormat::float64, 8 };
        case SF_FORMAT_ALAC_20: case SF_FORMAT_ALAC_24: case SF_FORMAT_DWVW_24: return { SampleFormat::pcm24 };
        case SF_FORMAT_ALAC_32: return { SampleFormat::pcm32 };
        case SF_FORMAT_VORBIS: case SF_FORMAT_OPUS: case SF_FORMAT_MPEG_LAYER_III: return { SampleFormat::float32 };
        default: return { SampleFormat::pcm16 };
    }
    // clang-format on
}

class SndfileDecoder final : public Decoder
{
public:
    SndfileDecoder (const std::filesystem::path& path, AudioInfo& info, DamagedFile policy)
        : file (path, BinaryFile::Access::read, path)
    {
        const auto stated = open();
        const auto encoding = encodingOf (stated.format & SF_FORMAT_SUBMASK);
        info.sampleRateHz = stated.samplerate;
        info.channels = stated.channels;
        info.samples = encoding.samples;
        info.frames = stated.frames;

        auto& survey = info.metadata.survey;
        if (survey.audioOffset > 0 && encoding.storedBytes > 0)
            readAsRawSamples (stated, encoding.storedBytes, info);
        else if (info.frames == SF_COUNT_MAX || policy == DamagedFile::salvage)
            countFrames (info);

        if (isWaveFamily (survey.container) && encoding.storedBytes == 3)
            pcm24Channels = info.channels;

        // Blocks of a codec that lie past the stated end cannot be reached.
        if (survey.audioOffset > 0 && encoding.storedBytes == 0 && survey.ending == Survey::Ending::overrun)
            survey.ending = Survey::Ending::truncated;
    }

    int read (float* samples, int frames) override
    {
        if (pcm24Channels == 0)
            return checked (sf_readf_float (sound->get(), samples, frames));

        packed.resize (static_cast<std::size_t> (3 * frames) * pcm24Channels);
        const auto count = sf_read_raw (sound->get(), packed.data(), std::ssize (packed)) / 3;
        unpackPcm24 (packed.data(), { samples, static_cast<std::size_t> (count) });
        return checked (count / pcm24Channels);
    }

    int read (double* samples, int frames) override
    {
        return checked (sf_readf_double (sound->get(), samples, frames));
    }

    void seek (std::int64_t frame) override
    {
        if (sf_seek (sound->get(), frame, SEEK_SET) != frame)
            throw FileError (file.name(), "its encoding can only be read from the start; convert it first");
    }

private:
    SF_INFO open()
    {
        SF_INFO stated {};
        sound = std::make_unique<SoundFile> (file, 0, SFM_READ, stated);
        return stated;
    }

    /// The survey knows better than the header where the samples end.
    void readAsRawSamples (SF_INFO format, int storedBytes, AudioInfo& info)
    {
        const auto& survey = info.metadata.survey;
        const auto frames = static_cast<std::int64_t> (survey.audioBytes) / (storedBytes * info.channels);
        if (frames == info.frames)
            return;

        const auto swapped = sf_command (sound->get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
        const auto isBigEndian = swapped == (std::endian::native == std::endian::little);
        format.format =
            SF_FORMAT_RAW | (format.format & SF_FORMAT_SUBMASK) | (isBigEndian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
        sound = std::make_unique<SoundFile> (file, static_cast<std::int64_t> (survey.audioOffset), SFM_READ, format);
        info.frames = frames;
    }

    void countFrames (AudioInfo& info)
    {
        constexpr int blockFrames = 4096;
        std::vector<float> block (static_cast<std::size_t> (blockFrames * info.channels));
        const auto stated = info.frames;
        info.frames = 0;
        while (const auto count = read (block.data(), blockFrames))
            info.frames += count;
        if (info.frames < stated && stated != SF_COUNT_MAX)
            info.metadata.survey.ending = Survey::Ending::truncated;
        open();
    }

    int checked (sf_count_t frames) const
    {
        file.throwIfFailed();
        return static_cast<int> (frames);
    }

    BinaryFile file;
    std::unique_ptr<SoundFile> sound;

    /// Zero unless the samples are little-endian and of 24 bits.
    int pcm24Channels = 0;
    std::vector<unsigned char> packed;
};
} // namespace

std::unique_ptr<Decoder> openSndfileDecoder (const std::filesystem::path& path, AudioInfo& info, DamagedFile policy)
{
    return std::make_unique<SndfileDecoder> (path, info, policy);
}
} // namespace sincere
