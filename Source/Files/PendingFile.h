#pragma once

#include <filesystem>
#include <memory>

namespace sincere
{
/// An output that appears under its name whole or not at all. Write to `temporaryPath()`, close it, then commit.
/// Otherwise the temporary file is removed.
class PendingFile
{
public:
    /// Creates an empty temporary file beside the destination. Throws if that fails, or if the destination exists
    /// and may not be replaced. Standard output is written directly.
    PendingFile (std::filesystem::path destination, bool mayReplace);

    /// A private working file in the system's temporary folder, which is never committed.
    PendingFile();
    ~PendingFile();

    PendingFile (const PendingFile&) = delete;
    PendingFile& operator= (const PendingFile&) = delete;

    const std::filesystem::path& destination() const noexcept { return finalPath; }
    const std::filesystem::path& temporaryPath() const noexcept { return workingPath; }

    void commit();

private:
    void checkDestination() const;
    void createIn (const std::filesystem::path& folder);

    std::filesystem::path finalPath, workingPath;
    bool replaces = false;
};

/// Null for an empty name.
inline std::unique_ptr<PendingFile> pendingIfNamed (const std::filesystem::path& path, bool mayReplace)
{
    return path.empty() ? nullptr : std::make_unique<PendingFile> (path, mayReplace);
}

/// For a program's main(), before it starts a thread: an interrupt, hang-up or termination removes every pending file
/// and ends every program that was started before the process ends, and a file size limit or a closed pipe becomes a
/// failed write.
void removePendingFilesOnSignals();
} // namespace sincere
