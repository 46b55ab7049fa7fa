#include "Files/Media/MediaTrack.h"

#include "Files/Audio/AudioReader.h"
#include "Files/Text.h"

#include <cmath>
#include <mutex>

namespace sincere
{
namespace
{
/// Matroska and MP4's edit lists state times only to a millisecond or a 600th of a second.
constexpr double clockStepSeconds = 0.002;

/// A recorder's timestamps jitter by less. A longer jump is packets that were lost or never sent.
constexpr double shortestJumpSeconds = 0.05;

/// Two of the longest packets of AAC.
constexpr std::int64_t mostPaddingFrames = 4096;

/// A track that falls this far short of its stated length has lost audio.
constexpr double mostShortfallSeconds = 1.0;

MediaStream chosenStream (const MediaFile& file, int track, std::vector<std::string>& notes)
{
    auto audio = file.streams;
    std::erase_if (audio, [] (const MediaStream& stream) { return stream.type != "audio"; });
    if (audio.empty())
        throw FileError (file.input.name, "holds no audio");

    const auto count = counted (std::ssize (audio), "audio track");
    if (track < 1 || track > std::ssize (audio))
        throw FileError (file.input.name, textOf ("has ", count, ", so there is no track ", track));
    if (audio.size() > 1 && track == 1)
        notes.push_back ("this is the first of its " + count + "; --track takes another");
    return audio[track - 1];
}

/// The one that holds the decoder's samples exactly.
std::string pcmCodecFor (const MediaStream& stream)
{
    const auto is = [&] (const char* name) { return stream.sampleFormat.starts_with (name); };
    if (is ("s32"))
        return stream.bits > 0 && stream.bits <= 24 ? "pcm_s24le" : "pcm_s32le";
    return is ("u8") || is ("s16") ? "pcm_s16le" : is ("dbl") ? "pcm_f64le" : "pcm_f32le";
}

/// Returns false if FFmpeg met damage, in which case the WAV holds what could be read.
bool decodeTrack (const MediaTrack& track, std::int64_t leadingFrames, const WhileWaiting& whileWaiting)
{
    const auto attempt = [&] (Arguments arguments)
    {
        const auto filters = textOf ("asetpts=PTS-STARTPTS,aresample=async=1:min_hard_comp=", shortestJumpSeconds,
                                     leadingFrames > 0 ? textOf (",adelay=all=1:delays=", leadingFrames, 'S') : "");
        arguments += track.file.asInput();
        arguments += { "-map",
                       textOf ("0:", track.stream.index),
                       "-map_metadata",
                       "-1",
                       "-map_chapters",
                       "-1",
                       "-af",
                       filters,
                       "-c:a",
                       pcmCodecFor (track.stream),
                       "-rf64",
                       "auto",
                       "-f",
                       "wav",
                       asFileUrl (track.decoded.temporaryPath()) };
        return track.file.runFfmpeg (arguments, whileWaiting);
    };

    // The demuxers go on past damage, and only say so.
    auto result = attempt ({ "-xerror" });
    const auto says = [&] (const char* words) { return result.errors.find (words) != std::string::npos; };
    if (result.succeeded)
        return ! says ("[matroska") && ! says ("partial file");

    result = attempt ({ "-max_error_rate", "1" });
    if (! result.succeeded)
        throw FileError (track.file.input.name,
                         textOf ("its ", track.stream.codec, " sound cannot be decoded into ",
                                 pathText (track.decoded.destination()), ": ", causeOfFailure (result)));
    return false;
}

/// The length of an MP4's track without the encoder's priming and padding, which FFmpeg does not take off the end.
std::optional<double> statedSeconds (const MediaTrack& track, const MediaFile::Opening& opening)
{
    if (const auto tag = track.file.tags.find ("iTunSMPB"); tag != track.file.tags.end())
    {
        std::int64_t unused = 0, priming = 0, padding = 0, frames = 0;
        if (std::istringstream (tag->second) >> std::hex >> unused >> priming >> padding >> frames && frames > 0)
            return static_cast<double> (frames) / track.stream.sampleRateHz;
    }

    // Where the edit list runs to the end of the samples, the sample table states that end more exactly.
    const auto edited = track.stream.seconds;
    const auto whole =
        track.file.uneditedSecondsOf (track.stream).value_or (0.0) - (opening.sampleSeconds - opening.packetSeconds);
    return edited && std::abs (whole - *edited) < clockStepSeconds ? whole : edited;
}

std::vector<Tag> tagsOf (const MediaFile& file)
{
    static const MediaTags vorbisNames { { "TRACK", "TRACKNUMBER" },
                                         { "DISC", "DISCNUMBER" },
                                         { "ALBUM_ARTIST", "ALBUMARTIST" } };
    auto found = file.tags;
    for (const auto& stream : file.streams)
        if (const auto timecode = stream.tags.find ("timecode"); timecode != stream.tags.end())
            found.insert (*timecode);

    std::vector<Tag> tags;
    for (const auto& [key, value] : found)
        if (const auto name = upperCased (key); ! describesEncoding (name))
            tags.push_back ({ vorbisNames.contains (name) ? vorbisNames.at (name) : name, value });
    return tags;
}
} // namespace

MediaTrack::MediaTrack (const InputPath& input, Container container, const InputOptions& options,
                        const WhileWaiting& whileWaiting)
    : file (input, container)
{
    stream = chosenStream (file, options.track, notes);
    const auto inFrames = [this] (double seconds) { return std::llround (seconds * stream.sampleRateHz); };
    const auto opening = file.openingOf (stream);
    startSeconds = opening.sampleSeconds;

    // An editor lays the result beside the picture, and reads the times of labels from it.
    std::int64_t leadingFrames = 0;
    const auto* picture = file.picture();
    if (picture != nullptr && startSeconds - picture->startSeconds > clockStepSeconds)
    {
        leadingFrames = inFrames (startSeconds - picture->startSeconds);
        notes.push_back (textOf ("its sound starts ", startSeconds - picture->startSeconds,
                                 " s after its picture, so that much silence comes first"));
        startSeconds = picture->startSeconds;
    }

    auto isIntact = decodeTrack (*this, leadingFrames, whileWaiting);
    std::ifstream wav = openInputFile (decoded.temporaryPath());
    if (surveyOf (wav).audioBytes == 0)
        throw FileError (input.name, "holds no audio that can be decoded");
    frames = AudioReader (decoded.temporaryPath()).info().frames;

    if (const auto seconds = container == Container::mp4 ? statedSeconds (*this, opening) : std::nullopt)
    {
        const auto excess = frames - leadingFrames - inFrames (*seconds);
        frames -= excess > 0 && excess <= mostPaddingFrames ? excess : 0;
        isIntact = isIntact && -excess < inFrames (mostShortfallSeconds);
    }

    survey = { .container = mediaContainerFor (input.name).value_or (container),
               .chunks = chunksForTags (tagsOf (file), Container::flac),
               .ending = isIntact ? Survey::Ending::intact : Survey::Ending::truncated };
}

std::shared_ptr<const MediaTrack> decodedTrack (const InputPath& input, Container container,
                                                const InputOptions& options, const WhileWaiting& whileWaiting)
{
    namespace fs = std::filesystem;
    struct Entry
    {
        std::mutex decoding;
        std::unique_ptr<MediaTrack> track;
    };
    static std::mutex listing;
    static std::map<std::tuple<fs::path, std::uintmax_t, fs::file_time_type, int>, std::weak_ptr<Entry>> entries;

    std::unique_lock lock (listing);
    std::erase_if (entries, [] (const auto& listed) { return listed.second.expired(); });
    auto& listed = entries[{ fs::absolute (input.path), fs::file_size (input.path), fs::last_write_time (input.path),
                             options.track }];
    auto entry = listed.lock();
    if (! entry)
        listed = entry = std::make_shared<Entry>();
    lock.unlock();

    const std::scoped_lock decoding (entry->decoding);
    if (! entry->track)
        entry->track = std::make_unique<MediaTrack> (input, container, options, whileWaiting);
    return { entry, entry->track.get() };
}
} // namespace sincere
