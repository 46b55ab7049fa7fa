#pragma once

#include "Files/AudioFormat.h"
#include "Files/InputFile.h"
#include "Files/Media/Program.h"

#include <map>

// FFmpeg is run as a program. Its libraries would take longer to load than a short WAV takes to bounce.
namespace sincere
{
using Arguments = std::vector<std::string>;
using MediaTags = std::map<std::string, std::string>;

inline Arguments& operator+= (Arguments& arguments, const Arguments& more)
{
    arguments.insert (arguments.end(), more.begin(), more.end());
    return arguments;
}

struct MediaStream
{
    int index = 0;

    /// As FFmpeg names them: "audio", "aac", "mp4a", "fltp" and "default+original".
    std::string type, codec, codecTag, sampleFormat, disposition;
    int sampleRateHz = 0, bits = 0;
    double startSeconds = 0.0;
    std::optional<double> seconds;
    MediaTags tags;

    /// Not a cover.
    bool isMovingPicture() const { return type == "video" && disposition.find ("attached_pic") == std::string::npos; }
};

/// A local MP4 or Matroska file, or one of their relatives, and what ffprobe says of it. Failures throw FileError.
struct MediaFile
{
    MediaFile (InputPath, Container);

    /// The first that moves, if any.
    const MediaStream* picture() const;

    /// When a stream's first packet and its first decoded sample are due. The encoder's priming lies between.
    struct Opening
    {
        double packetSeconds = 0.0, sampleSeconds = 0.0;
    };
    Opening openingOf (const MediaStream&) const;

    /// The length in an MP4's sample table, before its edit list is applied.
    std::optional<double> uneditedSecondsOf (const MediaStream&) const;

    /// What makes FFmpeg open this file and nothing else.
    Arguments asInput() const;

    /// Runs `ffmpeg`, which reports only errors.
    ProgramResult runFfmpeg (const Arguments&, const WhileWaiting&) const;

    InputPath input;
    Container container;
    std::vector<MediaStream> streams;
    MediaTags tags;
    bool hasChapters = false;
};

/// True for the tags, named in capitals, that would be wrong beside other samples.
bool describesEncoding (std::string_view tagName);

/// FFmpeg would otherwise take a colon for a protocol and a leading dash for an option.
std::string asFileUrl (const std::filesystem::path&);

/// Its first line of errors, for a message.
std::string causeOfFailure (const ProgramResult&);
} // namespace sincere
