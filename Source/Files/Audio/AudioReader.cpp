#include "Files/Audio/AudioReader.h"

#include "Files/Audio/Decoder.h"
#include "Files/Audio/Planes.h"
#include "Files/InputFile.h"
#include "Files/Text.h"

namespace sincere
{
namespace
{
constexpr auto salvageHint = " (--salvage takes what is there)";

Survey surveyOfFile (const std::filesystem::path& path)
{
    auto stream = openInputFile (path);
    if (stream.peek() == std::ifstream::traits_type::eof())
        throw FileError (path, "is empty");
    try
    {
        auto survey = surveyOf (stream);

        // An MP3 may start with padding, or in the middle of a frame.
        if (survey.container == Container::other && upperCased (pathText (path.extension())) == ".MP3")
            survey.container = Container::mp3;
        return survey;
    }
    catch (const std::runtime_error& error)
    {
        throw FileError (path, error.what());
    }
}
} // namespace

AudioReader::AudioReader (const std::filesystem::path& path, DamagedFile policy) : name (path)
{
    auto& survey = details.metadata.survey;
    survey = surveyOfFile (path);
    decoder = survey.container == Container::flac  ? openFlacDecoder (path, details, policy)
              : survey.container == Container::mp3 ? openMp3Decoder (path, details)
                                                   : openSndfileDecoder (path, details, policy);
    details.metadata.speakers = speakersIn (survey, details.channels);

    if (details.frames <= 0 || details.sampleRateHz <= 0)
        throw FileError (path, "holds no audio");
    if (survey.ending == Survey::Ending::truncated && policy == DamagedFile::refuse)
        throw FileError (path, textOf ("is truncated or damaged: only ", details.seconds(), " s remain", salvageHint));
}

AudioReader::~AudioReader() = default;

template <typename Sample>
int AudioReader::decode (Sample* samples, int frames)
{
    const auto wanted = static_cast<int> (std::min<std::int64_t> (frames, details.frames - cursor));
    const auto count = wanted > 0 ? decoder->read (samples, wanted) : 0;
    cursor += count;
    if (count < wanted)
        throw FileError (name,
                         textOf ("is truncated or damaged at ", static_cast<double> (cursor) / details.sampleRateHz,
                                 " s of ", details.seconds(), salvageHint));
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
