#pragma once

#include "Plugin/Processor.h"
#include "Recording/Edits/EditStore.h"

namespace sincere
{
/// A recording that has been opened, which can take a while.
struct OpenedFile
{
    explicit OpenedFile (std::filesystem::path recording)
        : path (std::move (recording)), reader (std::make_shared<AudioReader> (path))
    {
    }

    std::filesystem::path path;
    std::shared_ptr<AudioReader> reader;
};

/// One recording's controls and edits, with one history of undo for both. Message thread only.
class RecordingDocument
{
public:
    /// It starts with every default and no edits. Throws FileError.
    RecordingDocument (OpenedFile, const std::filesystem::path& storeFolder);

    const std::filesystem::path& path() const noexcept { return file.path; }
    const AudioInfo& info() const noexcept { return file.reader->info(); }

    /// It holds the controls, presets and undo, and processes no audio.
    Processor& controls() noexcept { return processor; }

    const Edits& edits() const noexcept { return drawn; }

    /// One step of undo, if it changes anything.
    void edit (const std::function<void (Edits&)>&);

    RecordingState state();
    BounceJob job();

    /// Replaces everything, and forgets the history.
    void restore (RecordingState);

    /// These throw.
    void load();
    void saveIfChanged();

private:
    OpenedFile file;
    EditStore store;
    Edits drawn;
    Processor processor;
    RecordingState saved;
};
} // namespace sincere
