#pragma once

#include "Files/Audio/AudioInfo.h"
#include "Files/Media/Ffmpeg.h"
#include "Files/PendingFile.h"

namespace sincere
{
/// One audio track of a phone's or a camera's file, decoded into a temporary WAV. A codec's packets give neither an
/// exact length nor exact seeks, and every reader needs both.
struct MediaTrack
{
    /// Throws FileError.
    MediaTrack (const InputPath&, Container, const InputOptions&, const WhileWaiting&);

    MediaFile file;
    MediaStream stream;
    PendingFile decoded;

    /// What follows these in the WAV is the encoder's padding.
    std::int64_t frames = 0;

    /// When the first of them is due, on the file's clock.
    double startSeconds = 0.0;

    /// With the file's tags as a Vorbis comment.
    Survey survey;

    /// What the user should be told of how it was read.
    std::vector<std::string> notes;
};

/// The same one for all who ask while any of them holds it, unless the file has changed. From any thread.
std::shared_ptr<const MediaTrack> decodedTrack (const InputPath&, Container, const InputOptions&, const WhileWaiting&);
} // namespace sincere
