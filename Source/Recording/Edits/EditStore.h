#pragma once

#include "Files/Audio/AudioReader.h"
#include "Recording/Edits/Edits.h"

namespace sincere
{
/// All that is kept of the work on one recording.
struct RecordingState
{
    /// The controls, the noise profile and the other side of A/B. Its own marks are unused.
    Session session;
    Edits edits;

    bool operator== (const RecordingState&) const = default;
};

/// JSON with a format version. Reading is all or nothing, and throws StateError.
std::string toJson (const RecordingState&, const std::filesystem::path& recording);
RecordingState recordingStateFromJson (std::string_view);

/// One recording's file in a folder of such files. It is named by the recording's audio and its path, so it follows a
/// recording that is moved or renamed, and is applied to neither a copy nor another take saved over it.
class EditStore
{
public:
    /// It moves the reader's position.
    EditStore (const std::filesystem::path& folder, const std::filesystem::path& recording, AudioReader&);

    const std::filesystem::path& file() const noexcept { return ownFile; }

    /// Empty if nothing has been kept. If it throws, the next save sets the unread file aside instead of replacing it.
    std::optional<RecordingState> load();

    /// Whole or not at all. Failures throw.
    void save (const RecordingState&);

private:
    void takeOverFromEarlierPath() const;

    std::filesystem::path recordingPath, ownFile;
    std::string audioKey;
    bool isUnread = false;
};
} // namespace sincere
