#pragma once

#include "Files/Containers/Header.h"
#include "Files/Media/MediaTrack.h"

namespace sincere
{
/// Copies the file that a track came from, with a new sound in that track's place and at its time. The picture, the
/// other tracks and the metadata are not decoded. Failures throw FileError.
class Remux
{
public:
    /// The container is that of the output's name. A short trial shows now whether it can hold the other tracks,
    /// and the new sound as it is.
    Remux (const MediaTrack&, const PendingFile& output, const OutputFormat&);

    /// The WAV to write the new sound to.
    const PendingFile& sound() const noexcept { return newSound; }

    /// Fills the output. Returns what the user should be told.
    std::vector<std::string> finish (const OutputFormat&, const WhileWaiting&) const;

private:
    std::vector<std::string> run (const OutputFormat&, const Arguments& limits, const WhileWaiting&) const;
    void checkTrial (const OutputFormat&, double swellEnergy) const;

    const MediaTrack& track;
    const PendingFile& target;
    PendingFile newSound;
    Container container;
    double startSeconds;
};

/// What a file of audio alone has no place for, in words. Empty if there is nothing.
std::string lostWithoutRemux (const MediaTrack&);
} // namespace sincere
