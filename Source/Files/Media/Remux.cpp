#include "Files/Media/Remux.h"

#include "Files/Audio/AudioReader.h"
#include "Files/Audio/AudioWriter.h"
#include "Files/Audio/Planes.h"
#include "Files/Text.h"

#include <array>
#include <cmath>
#include <iomanip>
#include <numbers>
#include <numeric>

namespace sincere
{
namespace
{
/// For each channel: above what phones and cameras record at, so that encoding again adds little.
constexpr int aacKbps = 192, opusKbps = 128;

constexpr double trialSeconds = 0.5;

/// The trial is a swell that is low enough for an LFE channel, at a level that tells each channel from the others.
float trialAmplitudeOf (int channel)
{
    constexpr int levels = 13;
    return 0.5f * std::pow (0.8f, static_cast<float> (channel % levels));
}

/// Returns the energy of a swell of amplitude 1, in seconds.
double writeTrial (const PendingFile& file, OutputFormat format)
{
    const auto frames = static_cast<int> (0.8 * trialSeconds * format.sampleRateHz);
    Planes swell (format.channels, frames);
    for (int channel = 0; channel < format.channels; ++channel)
        for (int n = 0; n < frames; ++n)
            swell[channel][n] =
                trialAmplitudeOf (channel)
                * static_cast<float> (std::sin (std::numbers::pi * n / frames)
                                      * std::sin (2.0 * std::numbers::pi * (60.0 + channel) * n / format.sampleRateHz));

    format.expectedFrames = frames;
    AudioWriter writer (file, format);
    writer.write (swell.from(), frames);
    writer.close();
    return 0.25 * frames / format.sampleRateHz;
}

struct SoundEncoder
{
    std::string name;

    /// Empty if it is lossless.
    std::string lossyName;
    int kbpsPerChannel = 0;
};

SoundEncoder encoderFor (Container container, const MediaStream& old, SampleFormat samples)
{
    constexpr std::array pcm { "pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le", "pcm_f64le" };
    if (container == Container::mov || container == Container::matroska)
        return { pcm[static_cast<std::size_t> (samples)] };
    if (container == Container::webm)
        return { "libopus", "Opus", opusKbps };
    if (old.codec.starts_with ("pcm_") || old.codec == "alac" || old.codec == "flac")
        return { "alac" };
    return { "aac", "AAC", aacKbps };
}

std::string muxerFor (Container container)
{
    constexpr std::array names { "mp4", "ipod", "mov", "matroska", "webm" };
    return names[static_cast<std::size_t> (container) - static_cast<std::size_t> (Container::mp4)];
}

/// FFmpeg makes these tracks anew from the timecode and the chapters.
bool isRegenerated (const MediaStream& stream)
{
    return stream.type == "data" && (stream.codecTag == "tmcd" || stream.codecTag == "text");
}

/// Of the tracks of data, FFmpeg writes only GoPro's telemetry intact.
bool canCopy (const MediaStream& stream, Container container)
{
    if (stream.type == "data")
        return stream.codecTag == "gpmd" && (container == Container::mp4 || container == Container::mov);
    if (stream.isMovingPicture())
        return container != Container::m4a;
    return stream.type != "attachment" || container == Container::matroska;
}

/// The track's index among those that are written.
int placeOf (const MediaTrack& track, Container container)
{
    return static_cast<int> (
        std::ranges::count_if (track.file.streams, [&] (const MediaStream& stream)
                               { return stream.index < track.stream.index && canCopy (stream, container); }));
}

std::string secondsText (double seconds)
{
    return textOf (std::fixed, std::setprecision (6), seconds);
}

Arguments metadataArguments (const MediaFile& file, Container container)
{
    // Unless it is asked to copy them, it leaves out the time of recording.
    Arguments arguments { "-map_metadata", "0" };
    auto hasKeyedTags = false;
    for (const auto& tag : file.tags)
    {
        hasKeyedTags = hasKeyedTags || tag.first.starts_with ("com.");
        if (describesEncoding (upperCased (tag.first)))
            arguments += { "-metadata", tag.first + '=' };
    }

    // Phones keep the place and the model under keys, for which the usual list of tags has no room.
    if (hasKeyedTags && (container == Container::mp4 || container == Container::mov))
        arguments += { "-movflags", "use_metadata_tags" };
    return arguments;
}
} // namespace

Remux::Remux (const MediaTrack& source, const PendingFile& output, const OutputFormat& format)
    : track (source), target (output), newSound (output.destination(), true),
      container (mediaContainerFor (output.destination()).value_or (Container::matroska)),
      startSeconds (track.startSeconds)
{
    const auto swellEnergy = writeTrial (newSound, format);
    run (format, { "-t", secondsText (std::max (track.startSeconds, 0.0) + trialSeconds) }, {});
    if (format.channels > 2 || format.sampleRateHz != track.stream.sampleRateHz)
        checkTrial (format, swellEnergy);

    // FFmpeg before version 6 takes Opus's delay off twice in WebM, which the trial shows as a slip from the picture.
    const auto& before = track.file;
    if (container == Container::webm && before.picture() != nullptr)
    {
        const MediaFile after ({ target.temporaryPath(), target.destination() }, Container::matroska);
        const auto sound = std::ranges::find (after.streams, placeOf (track, container), &MediaStream::index);
        if (const auto* picture = after.picture();
            picture != nullptr && sound != after.streams.end()
            && before.picture()->startSeconds < track.startSeconds + trialSeconds / 2.0)
            startSeconds += track.startSeconds - before.picture()->startSeconds
                            - (after.openingOf (*sound).sampleSeconds - picture->startSeconds);
    }
}

/// FFmpeg silently resamples, mixes or reorders whatever a codec has no room for.
void Remux::checkTrial (const OutputFormat& format, double swellEnergy) const
{
    const auto number =
        std::ranges::count_if (track.file.streams, [this] (const MediaStream& stream)
                               { return stream.type == "audio" && stream.index <= track.stream.index; });
    AudioReader reader (target.temporaryPath(), { DamagedFile::salvage, static_cast<int> (number) });
    const auto& info = reader.info();
    const auto refusal = [&] (const std::string& what)
    {
        return FileError (target.destination(), textOf ("FFmpeg cannot put ", what, " into ", nameOf (container),
                                                        container == Container::mov || container == Container::matroska
                                                            ? "; write .wav instead"
                                                            : "; write .mov, .mkv or .wav instead"));
    };
    if (info.sampleRateHz != format.sampleRateHz && format.sampleRateHz != track.stream.sampleRateHz)
        throw refusal (textOf ("sound at ", format.sampleRateHz, " Hz"));

    // Silence comes first if the sound starts after the picture.
    const auto frames = static_cast<int> (std::min<std::int64_t> (info.frames, info.sampleRateHz));
    Planes heard (info.channels, frames);
    reader.seek (info.frames - frames);
    reader.read (heard.from(), frames);
    for (int channel = 0; channel < format.channels; ++channel)
    {
        constexpr auto tolerance = 0.15;
        const auto wanted = swellEnergy * info.sampleRateHz * std::pow (trialAmplitudeOf (channel), 2.0);
        if (info.channels != format.channels
            || std::abs (std::inner_product (heard[channel], heard[channel] + frames, heard[channel], 0.0) / wanted
                         - 1.0)
                   > tolerance)
            throw refusal (textOf ("these ", format.channels, " channels, each in its place,"));
    }
}

std::vector<std::string> Remux::finish (const OutputFormat& format, const WhileWaiting& whileWaiting) const
{
    return run (format, {}, whileWaiting);
}

std::vector<std::string> Remux::run (const OutputFormat& format, const Arguments& limits,
                                     const WhileWaiting& whileWaiting) const
{
    Arguments arguments { "-copyts" };
    arguments += track.file.asInput();
    arguments += { "-itsoffset", secondsText (startSeconds),           "-f", "wav",
                   "-i",         asFileUrl (newSound.temporaryPath()), "-c", "copy" };

    const auto encoder = encoderFor (container, track.stream, format.samples);
    std::string lost;
    int count = 0;
    for (const auto& stream : track.file.streams)
    {
        if (! canCopy (stream, container))
        {
            if (! isRegenerated (stream))
                appendToList (lost, stream.type == "data"    ? "a track of data (" + stream.codecTag + ")"
                                    : stream.type == "video" ? "the picture"
                                                             : "an attachment");
            continue;
        }

        const auto place = std::to_string (count++), source = std::to_string (stream.index);
        const auto isReplaced = stream.index == track.stream.index;
        arguments += { "-map",
                       isReplaced ? "1:0" : "0:" + source,
                       "-map_metadata:s:" + place,
                       "0:s:" + source,
                       "-disposition:" + place,
                       stream.disposition.empty() ? "0" : stream.disposition };
        if (isReplaced)
            arguments += { "-c:" + place, encoder.name };
        if (isReplaced && encoder.kbpsPerChannel > 0)
            arguments += { "-b:" + place, textOf (encoder.kbpsPerChannel * format.channels, 'k') };
    }

    // Dolby Vision, and FLAC and Opus in MP4, count as experiments in older versions.
    arguments += metadataArguments (track.file, container);
    arguments += limits;
    arguments += { "-strict", "experimental", "-f", muxerFor (container), asFileUrl (target.temporaryPath()) };
    if (const auto result = track.file.runFfmpeg (arguments, whileWaiting); ! result.succeeded)
        throw FileError (target.destination(),
                         textOf ("cannot be written as ", nameOf (container),
                                 ", with the other tracks as they are: ", causeOfFailure (result)));

    std::vector<std::string> notes;
    if (! encoder.lossyName.empty())
        notes.push_back ("the sound was encoded as " + encoder.lossyName
                         + ", which is lossy; .mov, .mkv and .wav lose nothing");
    if (! lost.empty())
        notes.push_back (textOf ("not carried into ", nameOf (container), ": ", lost));
    return notes;
}

std::string lostWithoutRemux (const MediaTrack& track)
{
    const auto isCover = [] (const MediaStream& stream)
    { return stream.type == "video" && ! stream.isMovingPicture(); };
    std::string lost = track.file.hasChapters ? "chapters" : "";
    if (std::ranges::any_of (track.file.streams, isCover))
        appendToList (lost, "the cover");
    return lost;
}
} // namespace sincere
