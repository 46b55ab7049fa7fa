#include "Files/Audio/BinaryFile.h"
#include "Files/Audio/Decoder.h"
#include "Files/Containers/Bytes.h"
#include "Files/InputFile.h"

#include <FLAC/stream_decoder.h>
#include <algorithm>
#include <cmath>

namespace sincere
{
namespace
{
/// libsndfile reads only three of FLAC's bit depths, and cannot go on past damage.
class FlacDecoder final : public Decoder
{
public:
    FlacDecoder (const InputPath& input, AudioInfo& info, DamagedFile policy)
        : path (input.path), source (input.path, BinaryFile::Access::read, input.name)
    {
        const auto onFrame = [] (const FLAC__StreamDecoder*, const FLAC__Frame* frame, const FLAC__int32* const* planes,
                                 void* self) { return static_cast<FlacDecoder*> (self)->take (frame->header, planes); };
        const auto onMetadata = [] (const FLAC__StreamDecoder*, const FLAC__StreamMetadata* block, void* self)
        { static_cast<FlacDecoder*> (self)->stream = block->data.stream_info; };
        const auto onError = [] (const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* self)
        { static_cast<FlacDecoder*> (self)->metDamage = true; };

        const auto open =
            info.metadata.survey.isOggFlac() ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream;
        if (open (decoder.get(), onRead, onSeek, onTell, onLength, isAtEnd, onFrame, onMetadata, onError, this)
                != FLAC__STREAM_DECODER_INIT_STATUS_OK
            || ! FLAC__stream_decoder_process_until_end_of_metadata (decoder.get()) || stream.channels == 0)
            throw FileError (input.name, "cannot be read as audio: its FLAC header is damaged");

        info.sampleRateHz = static_cast<int> (stream.sample_rate);
        info.channels = static_cast<int> (stream.channels);
        for (const auto format : { SampleFormat::pcm32, SampleFormat::pcm24, SampleFormat::pcm16, SampleFormat::pcm8 })
            if (static_cast<int> (stream.bits_per_sample) <= bitsOf (format))
                info.samples = format;
        info.frames = static_cast<std::int64_t> (stream.total_samples);
        if (info.frames == 0 || policy == DamagedFile::salvage)
            countFrames (info);
    }

    int read (float* samples, int frames) override { return readInto (samples, frames); }
    int read (double* samples, int frames) override { return readInto (samples, frames); }

    void seek (std::int64_t frame) override
    {
        pending.clear();
        used = 0;
        if (! FLAC__stream_decoder_seek_absolute (decoder.get(), static_cast<FLAC__uint64> (frame)))
            throw FileError (source.name(), "is damaged, and can only be read from the start");
        metDamage = false;
    }

private:
    static BinaryFile& sourceOf (void* self) { return static_cast<FlacDecoder*> (self)->source; }

    static FLAC__StreamDecoderReadStatus onRead (const FLAC__StreamDecoder*, FLAC__byte* bytes, std::size_t* count,
                                                 void* self)
    {
        *count = sourceOf (self).read (bytes, *count);
        return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderSeekStatus onSeek (const FLAC__StreamDecoder*, FLAC__uint64 offset, void* self)
    {
        sourceOf (self).seek (static_cast<std::int64_t> (offset));
        return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamDecoderTellStatus onTell (const FLAC__StreamDecoder*, FLAC__uint64* offset, void* self)
    {
        *offset = sourceOf (self).position();
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    static FLAC__StreamDecoderLengthStatus onLength (const FLAC__StreamDecoder*, FLAC__uint64* length, void* self)
    {
        *length = sourceOf (self).size();
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    }

    /// The end shows in a read that gives nothing.
    static FLAC__bool isAtEnd (const FLAC__StreamDecoder*, void*) { return false; }

    FLAC__StreamDecoderWriteStatus take (const FLAC__FrameHeader& header, const FLAC__int32* const* planes)
    {
        if (header.channels != stream.channels || header.bits_per_sample != stream.bits_per_sample)
        {
            metDamage = true;
            return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
        }

        framesDecoded = header.number.sample_number + header.blocksize;
        const auto start = pending.size();
        pending.resize (start + header.blocksize * header.channels);
        for (std::size_t channel = 0; channel < header.channels; ++channel)
            for (std::size_t frame = 0; frame < header.blocksize; ++frame)
                pending[start + frame * header.channels + channel] = planes[channel][frame];
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }

    bool decodeMore()
    {
        pending.clear();
        used = 0;
        while (pending.empty() && FLAC__stream_decoder_get_state (decoder.get()) != FLAC__STREAM_DECODER_END_OF_STREAM)
            if (! FLAC__stream_decoder_process_single (decoder.get()))
                break;
        source.throwIfFailed();
        if (metDamage && ! passesDamage)
            pending.clear();
        if (! pending.empty() && framesDecoded == stream.total_samples)
            refuseAudioPastTheEnd();
        return ! pending.empty();
    }

    /// libFLAC stops at the length that the header states, whatever follows.
    void refuseAudioPastTheEnd() const
    {
        FLAC__uint64 position = 0;
        if (! FLAC__stream_decoder_get_decode_position (decoder.get(), &position))
            return;
        auto file = openInputFile (path);
        const auto next = bytesAt (file, position, 4);
        if (next == "fLaC")
            throw FileError (source.name(), std::string (joinedRecordingsCause));
        if (constexpr auto frameSync = 0x7ffc; bigEndianAt (next, 0, 2) >> 1 == frameSync)
            throw FileError (source.name(), "holds more audio than its FLAC header states");
    }

    template <typename Sample>
    int readInto (Sample* samples, int frames)
    {
        const auto scale = std::ldexp (Sample { 1 }, 1 - static_cast<int> (stream.bits_per_sample));
        const std::size_t wanted = frames * stream.channels;
        std::size_t done = 0;
        while (done < wanted && (used < pending.size() || decodeMore()))
        {
            const auto count = std::min (wanted - done, pending.size() - used);
            std::transform (pending.data() + used, pending.data() + used + count, samples + done,
                            [scale] (FLAC__int32 value) { return static_cast<Sample> (value) * scale; });
            used += count;
            done += count;
        }
        return static_cast<int> (done / stream.channels);
    }

    void countFrames (AudioInfo& info)
    {
        passesDamage = true;
        const auto stated = info.frames;
        for (info.frames = 0; (stated == 0 || info.frames < stated) && decodeMore();)
            info.frames += static_cast<std::int64_t> (pending.size() / stream.channels);
        if (metDamage || info.frames < stated)
            info.metadata.survey.ending = Survey::Ending::truncated;
        pending.clear();
        FLAC__stream_decoder_reset (decoder.get());
    }

    std::filesystem::path path;
    BinaryFile source;
    std::unique_ptr<FLAC__StreamDecoder, void (*) (FLAC__StreamDecoder*)> decoder { FLAC__stream_decoder_new(),
                                                                                    FLAC__stream_decoder_delete };
    FLAC__StreamMetadata_StreamInfo stream {};
    std::vector<FLAC__int32> pending;
    std::size_t used = 0;
    FLAC__uint64 framesDecoded = 0;
    bool metDamage = false, passesDamage = false;
};
} // namespace

std::unique_ptr<Decoder> openFlacDecoder (const InputPath& input, AudioInfo& info, DamagedFile policy)
{
    return std::make_unique<FlacDecoder> (input, info, policy);
}
} // namespace sincere
