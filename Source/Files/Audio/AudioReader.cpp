#include "Files/Audio/AudioReader.h"

#include "Files/Audio/Capture.h"
#include "Files/Audio/Id3.h"
#include "Files/Audio/Planes.h"
#include "Files/Audio/StandardInput.h"
#include "Files/Containers/Bytes.h"
#include "Files/InputFile.h"
#include "Files/Media/MediaTrack.h"
#include "Files/Text.h"

#include <array>
#include <utility>

namespace sincere
{
namespace
{
constexpr auto salvageHint = " (--salvage takes what is there)";

Survey surveyOfFile (const InputPath& input)
{
    auto stream = openInputFile (input.path);
    if (stream.peek() == std::ifstream::traits_type::eof())
        throw FileError (input.name, "is empty");
    try
    {
        auto survey = surveyOf (stream);

        // An MP3 may start with padding, or in the middle of a frame.
        if (survey.container == Container::other && upperCasedExtension (input.name) == ".MP3")
            survey.container = Container::mp3;
        return survey;
    }
    catch (const std::runtime_error& error)
    {
        throw FileError (input.name, error.what());
    }
}

/// Radio archives keep MPEG frames in broadcast WAVs.
bool holdsMpegAudio (const Survey& survey)
{
    constexpr std::uint64_t layers1And2Code = 0x50, layer3Code = 0x55;
    const auto* format = isWaveFamily (survey.container) ? survey.find ("fmt ") : nullptr;
    const auto code = format != nullptr ? littleEndianAt (format->body, 0, 2) : 0;
    return survey.container == Container::mp3 || code == layers1And2Code || code == layer3Code;
}

template <typename Sample>
void reorderChannels (Sample* samples, int frames, const std::vector<int>& storedOrder)
{
    std::array<Sample, 8> stored {};
    for (int frame = 0; frame < frames; ++frame)
    {
        std::copy_n (samples, storedOrder.size(), stored.begin());
        for (const auto channel : storedOrder)
            *samples++ = stored[channel];
    }
}

std::unique_ptr<Decoder> openAudioFile (const InputPath& input, AudioInfo& info, DamagedFile policy)
{
    const auto& survey = info.metadata.survey;
    if (const auto* tag = survey.find (id3ChunkId))
        info.metadata.id3Tags = tagsInId3 (tag->body);
    auto decoder = survey.container == Container::flac || survey.isOggFlac() ? openFlacDecoder (input, info, policy)
                   : holdsMpegAudio (survey)                                 ? openMp3Decoder (input, info)
                                                                             : openSndfileDecoder (input, info, policy);
    info.metadata.speakers = speakersIn (survey, info.channels);
    return decoder;
}

std::unique_ptr<Decoder> openMediaFile (const InputPath& input, AudioInfo& info, const InputOptions& options,
                                        const WhileWaiting& whileWaiting)
{
    const auto track = decodedTrack (input, info.metadata.survey.container, options, whileWaiting);
    const InputPath decoded { track->decoded.temporaryPath(), input.name };
    info.metadata.survey = surveyOfFile (decoded);
    auto decoder = openAudioFile (decoded, info, DamagedFile::refuse);
    info.frames = track->frames;
    info.metadata.survey = track->survey;

    // FFmpeg names speakers even for mono and stereo, which would make a plain WAV an extensible one.
    if (info.channels <= 2)
        info.metadata.speakers = {};
    info.track = track;
    return decoder;
}

std::unique_ptr<Decoder> openInput (const InputPath& input, AudioInfo& info, const InputOptions& options,
                                    const WhileWaiting& whileWaiting)
{
    if (options.raw && containerForExtension (input.name) != Container::other
        && surveyOfFile (input).container == containerForExtension (input.name))
        throw FileError (input.name, "has a header, which states its format; leave out --raw and --raw-rate");
    if (options.raw)
        return openRawCapture (input, info, *options.raw);
    if (isSigmf (input.path))
        return openSigmf (input.path, info);

    info.metadata.survey = surveyOfFile (input);
    if (needsFfmpeg (info.metadata.survey.container))
        return openMediaFile (input, info, options, whileWaiting);
    if (info.metadata.survey.container == Container::other)
        refuseIfNamedLikeCapture (input.name);
    return openAudioFile (input, info, options.damagedFile);
}
} // namespace

AudioReader::AudioReader (const std::filesystem::path& path, const InputOptions& options,
                          const WhileWaiting& whileWaiting)
    : name (isStandardStream (path) ? standardInputName : path)
{
    decoder = ! isStandardStream (path) ? openInput ({ path, name }, details, options, whileWaiting)
              : options.isLive          ? openLiveInput (details, options)
                                        : openInput ({ keptStandardInput(), name }, details, options, whileWaiting);

    const auto& survey = details.metadata.survey;
    const auto policy = options.damagedFile;
    if (options.track != 1 && ! details.track)
        throw FileError (name, textOf ("has 1 audio track, so there is no track ", options.track));
    if (details.frames <= 0 || details.sampleRateHz <= 0)
        throw FileError (name, "holds no audio");
    if (survey.container == Container::other && policy == DamagedFile::refuse)
        throw FileError (name,
                         textOf ("is not ", readableContainerNames,
                                 ", so it cannot be checked for lost audio and its tags cannot be kept", salvageHint));
    if (survey.ending == Survey::Ending::truncated && policy == DamagedFile::refuse)
        throw FileError (name,
                         textOf ("is truncated or damaged: at most ", details.seconds(), " s remain", salvageHint));
}

AudioReader::~AudioReader() = default;

template <typename Sample>
int AudioReader::decode (Sample* samples, int frames)
{
    const auto wanted = static_cast<int> (std::min<std::int64_t> (frames, details.frames - cursor));
    auto count = wanted > 0 ? decoder->read (samples, wanted) : 0;

    // FFmpeg can state a length that is part of a packet too long. That must not be mistaken for a lost page.
    constexpr std::uint64_t vorbisPacketFrames = 1024;
    const auto& survey = details.metadata.survey;
    if (survey.isVorbis()
        && std::cmp_less (details.frames - cursor - count, std::min (vorbisPacketFrames, survey.shortestOggPageFrames)))
    {
        std::fill (samples + count * details.channels, samples + wanted * details.channels, Sample { 0 });
        count = wanted;
    }
    cursor += count;
    if (count < wanted && details.frames == unknownFrames)
        details.frames = cursor;
    else if (count < wanted)
        throw FileError (name,
                         textOf ("is truncated or damaged at ", static_cast<double> (cursor) / details.sampleRateHz,
                                 " s of ", details.seconds(), salvageHint));
    if (const auto& order = details.metadata.speakers.storedOrder; ! order.empty())
        reorderChannels (samples, count, order);
    return count;
}

int AudioReader::read (float* const* channels, int frames)
{
    if (details.channels == 1)
        return decode (channels[0], frames);

    interleaved.resize (std::max (interleaved.size(), static_cast<std::size_t> (frames) * details.channels));
    const auto count = decode (interleaved.data(), frames);
    deinterleave (interleaved.data(), details.channels, count, channels);
    return count;
}

int AudioReader::readExactly (double* samples, int frames)
{
    return decode (samples, frames);
}

void AudioReader::seek (std::int64_t frame)
{
    frame = std::clamp<std::int64_t> (frame, 0, details.frames);
    if (frame != cursor && frame < details.frames)
        decoder->seek (frame);
    cursor = frame;
}
} // namespace sincere
