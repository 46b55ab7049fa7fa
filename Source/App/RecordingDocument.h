#pragma once

#include "Bounce/Bounce.h"
#include "Plugin/Processor.h"
#include "Recording/Edits/EditStore.h"

namespace sincere
{
/// A recording that has been opened, which can take a while.
struct OpenedFile
{
    explicit OpenedFile (std::filesystem::path recording, const BounceProgress& progress = {})
        : path (std::move (recording)), written (lastWritten()),
          reader (std::make_shared<AudioReader> (path, InputOptions {}, progressHeldAt (progress, 0.0)))
    {
    }

    /// The earliest time if it has gone.
    std::filesystem::file_time_type lastWritten() const
    {
        std::error_code ignored;
        return std::filesystem::last_write_time (path, ignored);
    }

    std::filesystem::path path;
    std::filesystem::file_time_type written;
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

    /// Whether the recording has been saved over, moved or deleted since it was opened.
    bool hasFileChanged() const { return file.lastWritten() != file.written; }

    /// It holds the controls, presets and undo, and processes no audio.
    Processor& controls() noexcept { return processor; }

    const Edits& edits() const noexcept { return drawn; }

    /// One step of undo, if it changes anything.
    void edit (const std::function<void (Edits&)>&);

    RecordingState state();
    BounceJob job();

    /// Replaces everything, and forgets the history.
    void restore (RecordingState);

    /// These throw, and return what the user must be told, or else nothing.
    std::string load();

    /// Saves what has changed here, or else takes over what another window has saved.
    std::string synchronise();

private:
    OpenedFile file;
    EditStore store;
    Edits drawn;
    Processor processor;
    RecordingState saved;
};
} // namespace sincere
