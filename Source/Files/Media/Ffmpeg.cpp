#include "Files/Media/Ffmpeg.h"

#include "Files/Text.h"

#include <nlohmann/json.hpp>

namespace sincere
{
namespace
{
using ProbeJson = nlohmann::json;

ProgramResult runQuietly (const std::string& name, const Arguments& arguments, const std::filesystem::path& about,
                          const WhileWaiting& whileWaiting = {})
{
    const auto program = findProgram (name);
    if (! program)
        throw FileError (about,
                         "needs FFmpeg, but " + name + " is not on the PATH; install FFmpeg, or convert it to WAV");
    Arguments all { "-loglevel", "error" };
    return runProgram (*program, all += arguments, whileWaiting);
}

ProbeJson probe (const MediaFile& file, Arguments arguments)
{
    arguments += { "-print_format", "json" };
    const auto result = runQuietly ("ffprobe", arguments += file.asInput(), file.input.name);
    auto answer = ProbeJson::parse (result.output, nullptr, false);
    if (! result.succeeded || ! answer.is_object())
        throw FileError (file.input.name, "is truncated or damaged: " + causeOfFailure (result));
    return answer;
}

/// ffprobe gives most numbers as text, and leaves out those that it does not know.
std::optional<double> numberIn (const ProbeJson& object, const char* name)
{
    const auto number = ProbeJson::parse (object.value (name, ""), nullptr, false);
    return number.is_number() ? std::optional (number.get<double>()) : std::nullopt;
}

MediaStream streamFrom (const ProbeJson& entry)
{
    MediaStream stream { .index = entry.value ("index", 0),
                         .type = entry.value ("codec_type", ""),
                         .codec = entry.value ("codec_name", "unknown"),
                         .codecTag = entry.value ("codec_tag_string", ""),
                         .sampleFormat = entry.value ("sample_fmt", ""),
                         .sampleRateHz = static_cast<int> (numberIn (entry, "sample_rate").value_or (0.0)),
                         .bits = static_cast<int> (numberIn (entry, "bits_per_raw_sample").value_or (0.0)),
                         .startSeconds = numberIn (entry, "start_time").value_or (0.0),
                         .seconds = numberIn (entry, "duration"),
                         .tags = entry.value ("tags", MediaTags {}) };
    for (const auto& [name, isSet] : entry.value ("disposition", std::map<std::string, int> {}))
        if (isSet != 0)
            stream.disposition += (stream.disposition.empty() ? "" : "+") + name;
    return stream;
}
} // namespace

MediaFile::MediaFile (InputPath path, Container kind) : input (std::move (path)), container (kind)
{
    const auto answer = probe (*this, { "-show_streams", "-show_format", "-show_chapters" });
    for (const auto& entry : answer.value ("streams", ProbeJson::array()))
        streams.push_back (streamFrom (entry));
    tags = answer.value ("/format/tags"_json_pointer, MediaTags {});
    hasChapters = ! answer.value ("chapters", ProbeJson::array()).empty();
}

const MediaStream* MediaFile::picture() const
{
    const auto found = std::ranges::find_if (streams, &MediaStream::isMovingPicture);
    return found == streams.end() ? nullptr : &*found;
}

MediaFile::Opening MediaFile::openingOf (const MediaStream& stream) const
{
    // A video that was cut without encoding starts with the packets back to the key frame, which are not played.
    const auto answer = probe (*this, { "-select_streams", std::to_string (stream.index), "-read_intervals", "%+#1000",
                                        "-show_entries", "packet=pts_time:frame=best_effort_timestamp_time" });
    std::optional<double> packetSeconds, sampleSeconds;
    for (const auto& entry : answer.value ("packets_and_frames", ProbeJson::array()))
    {
        packetSeconds = packetSeconds ? packetSeconds : numberIn (entry, "pts_time");
        sampleSeconds = sampleSeconds ? sampleSeconds : numberIn (entry, "best_effort_timestamp_time");
    }
    return { packetSeconds.value_or (stream.startSeconds), sampleSeconds.value_or (stream.startSeconds) };
}

std::optional<double> MediaFile::uneditedSecondsOf (const MediaStream& stream) const
{
    const auto answer = probe (*this, { "-ignore_editlist", "1", "-select_streams", std::to_string (stream.index),
                                        "-show_entries", "stream=duration" });
    return numberIn (answer.value ("/streams/0"_json_pointer, ProbeJson::object()), "duration");
}

Arguments MediaFile::asInput() const
{
    // Left to guess, it would follow a playlist to other files.
    const auto* demuxer = container == Container::matroska ? "matroska" : "mov";
    return { "-protocol_whitelist", "file", "-format_whitelist", demuxer, "-f", demuxer, "-i", asFileUrl (input.path) };
}

ProgramResult MediaFile::runFfmpeg (const Arguments& arguments, const WhileWaiting& whileWaiting) const
{
    Arguments all { "-nostdin", "-y" };
    auto result = runQuietly ("ffmpeg", all += arguments, input.name, whileWaiting);

    // Version 5 reports success even though the disk filled up at the very end.
    for (const auto* failure : { "Error writing trailer", "Error closing file" })
        result.succeeded = result.succeeded && result.errors.find (failure) == std::string::npos;
    return result;
}

bool describesEncoding (std::string_view tagName)
{
    return isAnyOf (tagName,
                    { "MAJOR_BRAND", "MINOR_VERSION", "COMPATIBLE_BRANDS", "ENCODER", "ITUNSMPB", "ITUNNORM" });
}

std::string asFileUrl (const std::filesystem::path& path)
{
    return "file:" + pathText (path);
}

std::string causeOfFailure (const ProgramResult& result)
{
    // A line may open with the part of FFmpeg that speaks, in brackets.
    auto line = std::string_view (result.errors).substr (0, result.errors.find_first_of ("\r\n"));
    while (line.starts_with ('[') && line.find ("] ") != std::string_view::npos)
        line.remove_prefix (line.find ("] ") + 2);
    return line.empty() ? "FFmpeg stopped without saying why" : textOf ("FFmpeg says \"", trimmed (line, " ."), '"');
}
} // namespace sincere
