#include "Files/PendingFile.h"

#include "Files/FileError.h"

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <random>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace sincere
{
namespace
{
using NativeName = const std::filesystem::path::value_type*;

/// A signal handler may not lock, so the names of pending files live in a table of atomics.
std::array<std::atomic<NativeName>, 65536> pendingNames {};

void exchangePendingName (NativeName from, NativeName to) noexcept
{
    for (auto& slot : pendingNames)
        if (auto expected = from; slot.compare_exchange_strong (expected, to))
            return;
}

void removePendingAndEnd (int signalNumber)
{
    for (const auto& slot : pendingNames)
        if (const auto* name = slot.load())
#ifdef _WIN32
            _wremove (name);
#else
            unlink (name);
#endif
    std::signal (signalNumber, SIG_DFL);
    std::raise (signalNumber);
}

void handleUnlessIgnored (int signalNumber)
{
    // A job started with nohup must go on ignoring a hang-up.
    if (std::signal (signalNumber, removePendingAndEnd) == SIG_IGN)
        std::signal (signalNumber, SIG_IGN);
}
} // namespace

PendingFile::PendingFile (std::filesystem::path destination, bool mayReplace)
    : finalPath (std::move (destination)), replaces (mayReplace)
{
    checkDestination();

    std::random_device random;
    workingPath = finalPath.parent_path() / (".sincere-" + std::to_string (random()) + std::to_string (random()));
    exchangePendingName (nullptr, workingPath.c_str());
    if (! std::ofstream (workingPath))
    {
        exchangePendingName (workingPath.c_str(), nullptr);
        throw FileError (finalPath, "cannot be written: " + systemCause());
    }
}

PendingFile::~PendingFile()
{
    std::error_code alreadyGone;
    std::filesystem::remove (workingPath, alreadyGone);
    exchangePendingName (workingPath.c_str(), nullptr);
}

void PendingFile::checkDestination() const
{
    std::error_code absent;
    const auto status = std::filesystem::status (finalPath, absent);
    if (! std::filesystem::exists (status))
        return;
    requireOrdinaryFile (finalPath, status);
    if (! replaces)
        throw FileError (finalPath, "already exists (--force replaces it)");
}

void PendingFile::commit()
{
    checkDestination();
    std::error_code error;
    std::filesystem::rename (workingPath, finalPath, error);
    if (error)
        throw FileError (finalPath, "cannot be written: " + error.message());
}

void removePendingFilesOnSignals()
{
    handleUnlessIgnored (SIGINT);
    handleUnlessIgnored (SIGTERM);
#ifndef _WIN32
    handleUnlessIgnored (SIGHUP);
    handleUnlessIgnored (SIGPIPE);
    std::signal (SIGXFSZ, SIG_IGN);
#endif
}
} // namespace sincere
