#include "Files/PendingFile.h"

#include "Files/FileError.h"
#include "Files/Media/Program.h"

#include <csignal>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace sincere
{
namespace
{
struct PendingPaths
{
    std::mutex mutex;
    std::set<std::filesystem::path> paths;
};

/// Never destroyed, because a signal may come while the program exits.
PendingPaths& pendingPaths()
{
    static auto* const shared = new PendingPaths;
    return *shared;
}

/// Runs on a thread of its own. It never unlocks, so that no other thread can start a file before the process ends.
void removePendingAndEnd (int signalNumber)
{
    endPrograms();
    pendingPaths().mutex.lock();
    std::error_code alreadyGone;
    for (const auto& path : pendingPaths().paths)
        std::filesystem::remove (path, alreadyGone);
    std::signal (signalNumber, SIG_DFL);
    std::raise (signalNumber);
}
} // namespace

PendingFile::PendingFile (std::filesystem::path destination, bool mayReplace)
    : finalPath (std::move (destination)), replaces (mayReplace)
{
    if (isStandardStream (finalPath))
    {
        workingPath = finalPath;
        return;
    }
    checkDestination();
    createIn (finalPath.parent_path());
}

PendingFile::PendingFile()
{
    std::error_code error;
    finalPath = std::filesystem::temp_directory_path (error);
    if (error)
        throw std::runtime_error ("the folder for temporary files cannot be used: " + error.message());
    createIn (finalPath);
    std::filesystem::permissions (workingPath, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write,
                                  error);
}

void PendingFile::createIn (const std::filesystem::path& folder)
{
    std::random_device random;
    workingPath = folder / (".sincere-" + std::to_string (random()) + std::to_string (random()));
    const std::scoped_lock lock (pendingPaths().mutex);
    if (! std::ofstream (workingPath))
        throw FileError (finalPath, "cannot be written: " + systemCause());
    pendingPaths().paths.insert (workingPath);
}

PendingFile::~PendingFile()
{
    if (isStandardStream (workingPath))
        return;

    std::error_code alreadyGone;
    std::filesystem::remove (workingPath, alreadyGone);
    const std::scoped_lock lock (pendingPaths().mutex);
    pendingPaths().paths.erase (workingPath);
}

void PendingFile::checkDestination() const
{
    std::error_code absent;
    const auto status = std::filesystem::symlink_status (finalPath, absent);
    if (! std::filesystem::exists (status))
        return;

    // Renaming would replace the link itself, and following it could reach a file that nobody meant.
    if (std::filesystem::is_symlink (status))
        throw FileError (finalPath, "is a link; name the file that it leads to, or remove it");
    requireOrdinaryFile (finalPath, status);
    if (! replaces)
        throw FileError (finalPath, "already exists (--force replaces it)");
}

void PendingFile::commit()
{
    if (isStandardStream (workingPath))
        return;

    checkDestination();
    std::error_code error;
    if (const auto replaced = std::filesystem::status (finalPath, error); std::filesystem::exists (replaced))
        std::filesystem::permissions (workingPath, replaced.permissions(), error);
    std::filesystem::rename (workingPath, finalPath, error);
    if (error)
        throw FileError (finalPath, "cannot be written: " + error.message());
}

void removePendingFilesOnSignals()
{
#ifdef _WIN32
    std::signal (SIGINT, removePendingAndEnd);
    std::signal (SIGBREAK, removePendingAndEnd);
#else
    std::signal (SIGPIPE, SIG_IGN);
    std::signal (SIGXFSZ, SIG_IGN);

    // A job started with nohup must go on ignoring a hang-up.
    sigset_t signals;
    sigemptyset (&signals);
    for (const auto signalNumber : { SIGINT, SIGTERM, SIGHUP })
        if (struct sigaction action {}; sigaction (signalNumber, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset (&signals, signalNumber);
    pthread_sigmask (SIG_BLOCK, &signals, nullptr);

    const auto waitForOne = [signals]
    {
        int signalNumber = SIGTERM;
        sigwait (&signals, &signalNumber);
        removePendingAndEnd (signalNumber);
        pthread_sigmask (SIG_UNBLOCK, &signals, nullptr);
    };
    std::thread (waitForOne).detach();
#endif
}
} // namespace sincere
