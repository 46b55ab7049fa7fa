#pragma once

#include "Files/Audio/AudioReader.h"
#include "Recording/Edits/Edits.h"

#include <set>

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
std::string toJson (const RecordingState&, const std::filesystem::path& recording,
                    const std::set<std::string>& earlierPaths = {});
RecordingState recordingStateFromJson (std::string_view);

/// One recording's file in a folder of such files. It is named by the recording's audio and its path, so it follows a
/// recording that is moved or renamed, and is applied to neither a copy nor another take saved over it.
class EditStore
{
public:
    /// It moves the reader's position.
    EditStore (const std::filesystem::path& folder, const std::filesystem::path& recording, AudioReader&);

    const std::filesystem::path& file() const noexcept { return ownFile; }

    /// Empty if nothing has been kept. Failures throw.
    std::optional<RecordingState> load();

    /// Whole or not at all. Failures throw. What it has not read, being damaged, newer or another window's, is first
    /// set aside under a name of its own, which it returns.
    std::optional<std::filesystem::path> save (const RecordingState&);

    /// Whether something else has written the file since the last load or save.
    bool hasChanged() const;

    /// Whether edits are kept for other audio that was once at this path.
    bool knowsOtherTake() const;

private:
    std::filesystem::path latestFile() const;
    std::string contents() const;

    std::filesystem::path recordingPath, ownFile;
    std::string audioKey, pathKey;

    /// Where the recording was before it was moved, so that its edits can follow it back.
    std::set<std::string> earlierPaths;

    /// The file's text at the last load or save, and whether it has been understood.
    std::string lastSeen;
    bool isUnread = false;
};
} // namespace sincere
