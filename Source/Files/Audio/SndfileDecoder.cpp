#include "Files/Audio/Decoder.h"
#include "Files/Audio/PackedPcm.h"
#include "Files/Audio/SoundFile.h"
#include "Files/Containers/Bytes.h"
#include "Files/FileError.h"

#include <array>
#include <bit>
#include <span>
#include <utility>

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
        case SF_FORMAT_VORBIS: case SF_FORMAT_OPUS: return { SampleFormat::float32 };
        default: return { SampleFormat::pcm16 };
    }
    // clang-format on
}

std::optional<SF_INFO> rawFormat (double rateHz, std::uint64_t channels, std::uint64_t bits, std::uint64_t frameBytes,
                                  bool isFloating, int order)
{
    constexpr std::array<int, 3> integers { SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32 };
    const auto isUsual = isFloating ? bits == 32 || bits == 64 : bits % 8 == 0 && bits >= 16 && bits <= 32;
    if (! isUsual || frameBytes != channels * bits / 8 || ! (rateHz >= 1.0 && rateHz < 1e9))
        return std::nullopt;

    const int subtype = isFloating ? int { bits == 64 ? SF_FORMAT_DOUBLE : SF_FORMAT_FLOAT } : integers[bits / 8 - 2];
    return SF_INFO { .samplerate = static_cast<int> (rateHz),
                     .channels = static_cast<int> (channels),
                     .format = SF_FORMAT_RAW | subtype | order };
}

/// libsndfile gives up on long headers and on a CAF whose stated length is wrong, so it reads plain samples as raw.
std::optional<SF_INFO> rawFormatOf (const Survey& survey)
{
    if (survey.audioOffset == 0)
        return std::nullopt;
    if (const auto* chunk = survey.find ("fmt "); chunk != nullptr && isWaveFamily (survey.container))
    {
        constexpr std::uint64_t integerCode = 1, floatCode = 3, aLawCode = 6, muLawCode = 7, extensibleCode = 0xfffe;
        const auto at = [&] (int offset, int width) { return littleEndianAt (chunk->body, offset, width); };
        const auto code = at (0, 2) == extensibleCode ? at (24, 2) : at (0, 2);
        if (at (14, 2) == 8 && at (12, 2) == at (2, 2)
            && (code == integerCode || code == aLawCode || code == muLawCode))
            return SF_INFO { .samplerate = static_cast<int> (at (4, 4)),
                             .channels = static_cast<int> (at (2, 2)),
                             .format = SF_FORMAT_RAW
                                       | int { code == aLawCode    ? SF_FORMAT_ALAW
                                               : code == muLawCode ? SF_FORMAT_ULAW
                                                                   : SF_FORMAT_PCM_U8 } };
        if (code == integerCode || code == floatCode)
            return rawFormat (static_cast<double> (at (4, 4)), at (2, 2), at (14, 2), at (12, 2), code == floatCode,
                              SF_ENDIAN_LITTLE);
    }
    if (const auto* chunk = survey.find ("desc");
        chunk != nullptr && survey.container == Container::caf && sliceOf (chunk->body, 8, 4) == "lpcm")
    {
        constexpr std::uint64_t floatFlag = 1, littleEndianFlag = 2;
        const auto at = [&] (int offset, int width) { return bigEndianAt (chunk->body, offset, width); };
        return rawFormat (std::bit_cast<double> (at (0, 8)), at (24, 4), at (28, 4), at (16, 4),
                          (at (12, 4) & floatFlag) != 0,
                          (at (12, 4) & littleEndianFlag) != 0 ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG);
    }
    return std::nullopt;
}

class SndfileDecoder final : public Decoder
{
public:
    SndfileDecoder (const InputPath& input, AudioInfo& info, DamagedFile policy)
        : file (std::make_unique<BinaryFile> (input.path, BinaryFile::Access::read, input.name))
    {
        auto& survey = info.metadata.survey;
        const auto raw = rawFormatOf (survey);
        const auto stated = raw ? open (*raw, survey.audioOffset) : open();
        isVorbis = survey.isVorbis();
        const auto encoding = encodingOf (stated.format & SF_FORMAT_SUBMASK);
        info.sampleRateHz = stated.samplerate;
        info.channels = stated.channels;
        info.samples = encoding.samples;
        info.frames = stated.frames;

        if (survey.audioOffset > 0 && encoding.storedBytes > 0)
            readAsRawSamples (stated, encoding.storedBytes, info);
        else if (info.frames == SF_COUNT_MAX || policy == DamagedFile::salvage)
            countFrames (info);

        if (isWaveFamily (survey.container) && (encoding.storedBytes == 2 || encoding.storedBytes == 3))
            packedBytes = encoding.storedBytes;

        // Blocks of a codec that lie past the stated end cannot be reached.
        if (survey.audioOffset > 0 && encoding.storedBytes == 0 && survey.ending == Survey::Ending::overrun)
            survey.ending = Survey::Ending::truncated;
    }

    SndfileDecoder (std::unique_ptr<BinaryFile> source, AudioInfo& info, const SF_INFO& format,
                    bool isCentredOnHalfStep)
        : file (std::move (source)), isRecentred (isCentredOnHalfStep)
    {
        info.frames = open (format, static_cast<std::uint64_t> (file->position())).frames;
        info.sampleRateHz = format.samplerate;
        info.channels = format.channels;
        info.samples =
            isCentredOnHalfStep ? SampleFormat::pcm16 : encodingOf (format.format & SF_FORMAT_SUBMASK).samples;
    }

    int read (float* samples, int frames) override
    {
        if (packedBytes == 0)
            return recentred (samples, checked (sf_readf_float (sound->get(), samples, frames)));

        packed.resize (static_cast<std::size_t> (packedBytes * frames) * channels);
        const auto count = sf_read_raw (sound->get(), packed.data(), std::ssize (packed)) / packedBytes;
        unpackPcm (packed.data(), packedBytes, { samples, static_cast<std::size_t> (count) });
        return checked (count / channels);
    }

    int read (double* samples, int frames) override
    {
        return recentred (samples, checked (sf_readf_double (sound->get(), samples, frames)));
    }

    void seek (std::int64_t frame) override
    {
        // In Vorbis, the first samples after a seek are slightly wrong.
        const auto runUp = static_cast<int> (std::min<std::int64_t> (frame, isVorbis ? 8192 : 0));
        std::vector<float> discarded (static_cast<std::size_t> (runUp) * channels);
        if (sf_seek (sound->get(), frame - runUp, SEEK_SET) < 0)
            throw FileError (file->name(), "its encoding can only be read from the start; convert it first");
        sf_readf_float (sound->get(), discarded.data(), runUp);
    }

private:
    SF_INFO open (SF_INFO format = {}, std::uint64_t offset = 0)
    {
        sound = std::make_unique<SoundFile> (*file, static_cast<std::int64_t> (offset), SFM_READ, format);
        channels = format.channels;
        return format;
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
        open (format, survey.audioOffset);
        info.frames = frames;
    }

    void countFrames (AudioInfo& info)
    {
        const auto stated = std::exchange (info.frames, framesUntilEnd (*this, info.channels));
        if (info.frames < stated && stated != SF_COUNT_MAX)
            info.metadata.survey.ending = Survey::Ending::truncated;
        open();
    }

    /// A receiver's unsigned bytes have their zero at 127.5, where libsndfile has it at 128.
    template <typename Sample>
    int recentred (Sample* samples, int frames) const
    {
        for (auto& sample : std::span (samples, isRecentred ? static_cast<std::size_t> (frames) * channels : 0))
            sample += Sample { 0.5 } / 128;
        return frames;
    }

    int checked (sf_count_t frames) const
    {
        file->throwIfFailed();
        return static_cast<int> (frames);
    }

    std::unique_ptr<BinaryFile> file;
    std::unique_ptr<SoundFile> sound;

    int channels = 0;
    bool isVorbis = false, isRecentred = false;
    /// Of each sample, if unpackPcm reads them; otherwise zero.
    int packedBytes = 0;
    std::vector<unsigned char> packed;
};
} // namespace

std::unique_ptr<Decoder> openSndfileDecoder (const InputPath& input, AudioInfo& info, DamagedFile policy)
{
    return std::make_unique<SndfileDecoder> (input, info, policy);
}

std::unique_ptr<Decoder> openPlainDecoder (std::unique_ptr<BinaryFile> file, AudioInfo& info,
                                           const std::optional<RawFormat>& raw)
{
    const auto format = ! raw
                            ? rawFormatOf (info.metadata.survey)
                            : SF_INFO { .samplerate = raw->sampleRateHz,
                                        .channels = raw->channels,
                                        .format = rawSndfileFormat (raw->samples, raw->isUnsigned, raw->isBigEndian) };
    if (! format)
        throw FileError (file->name(), "is a compressed WAV, which cannot be streamed; send PCM or float");
    if (raw)
        info.metadata.survey.container = Container::raw;
    return std::make_unique<SndfileDecoder> (std::move (file), info, *format, raw && raw->isUnsigned);
}
} // namespace sincere
