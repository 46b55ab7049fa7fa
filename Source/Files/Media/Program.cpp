#include "Files/Media/Program.h"

#include "Files/InputFile.h"
#include "Files/PendingFile.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace sincere
{
namespace
{
namespace fs = std::filesystem;

FileError startFailure (const fs::path& program, int code)
{
    return { program, "cannot be started: " + std::system_category().message (code) };
}

#ifdef _WIN32
using Process = HANDLE;
constexpr auto programExtension = ".exe";
constexpr auto folderSeparator = L';';

std::wstring searchPath()
{
    const auto* folders = _wgetenv (L"PATH");
    return folders != nullptr ? folders : L"";
}

/// The C runtime takes backslashes literally, unless they come before a quotation mark.
std::wstring quotedArgument (const std::wstring& argument)
{
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const auto letter : argument)
    {
        text.append (letter == L'"' ? backslashes + 1 : 0, L'\\').push_back (letter);
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
    }
    return text.append (backslashes, L'\\') + L'"';
}

Process start (const fs::path& program, const std::vector<std::string>& arguments, const fs::path& output,
               const fs::path& errors)
{
    auto line = quotedArgument (program.native());
    for (const auto& argument : arguments)
        line += L' ' + quotedArgument (pathFromText (argument).native());

    SECURITY_ATTRIBUTES inherited { sizeof (SECURITY_ATTRIBUTES), nullptr, TRUE };
    const auto open = [&] (const wchar_t* path, DWORD access)
    {
        return CreateFileW (path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                            OPEN_EXISTING, 0, nullptr);
    };
    STARTUPINFOW startup {};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = open (L"NUL", GENERIC_READ);
    startup.hStdOutput = open (output.c_str(), GENERIC_WRITE);
    startup.hStdError = open (errors.c_str(), GENERIC_WRITE);

    PROCESS_INFORMATION started {};
    const auto code = CreateProcessW (program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr,
                                      nullptr, &startup, &started)
                              != 0
                          ? 0
                          : GetLastError();
    for (auto* handle : { startup.hStdInput, startup.hStdOutput, startup.hStdError })
        CloseHandle (handle);
    if (code != 0)
        throw startFailure (program, static_cast<int> (code));
    CloseHandle (started.hThread);
    return started.hProcess;
}

bool isRunning (Process process)
{
    return WaitForSingleObject (process, 0) == WAIT_TIMEOUT;
}

bool waitForSuccess (Process process)
{
    DWORD status = 1;
    WaitForSingleObject (process, INFINITE);
    GetExitCodeProcess (process, &status);
    CloseHandle (process);
    return status == 0;
}

void stop (Process process)
{
    constexpr DWORD patienceMs = 1000;
    TerminateProcess (process, 1);
    WaitForSingleObject (process, patienceMs);
}
#else
using Process = pid_t;
constexpr auto programExtension = "";
constexpr auto folderSeparator = ':';

std::string searchPath()
{
    // An app started from the Finder has no package manager's folder on its path.
    const auto* folders = std::getenv ("PATH");
    std::string path = folders != nullptr ? folders : "";
#ifdef __APPLE__
    path += ":/opt/homebrew/bin:/usr/local/bin:/opt/local/bin";
#endif
    return path;
}

Process start (const fs::path& program, std::vector<std::string> arguments, const fs::path& output,
               const fs::path& errors)
{
    arguments.insert (arguments.begin(), program.native());
    std::vector<char*> pointers (arguments.size() + 1);
    std::ranges::transform (arguments, pointers.begin(), [] (std::string& argument) { return argument.data(); });

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init (&files);
    posix_spawn_file_actions_addopen (&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen (&files, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen (&files, STDERR_FILENO, errors.c_str(), O_WRONLY, 0);

    // Our threads block the signals that should end it.
    sigset_t none;
    sigemptyset (&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init (&attributes);
    posix_spawnattr_setsigmask (&attributes, &none);
    posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETSIGMASK);

    Process process = 0;
    const auto code = posix_spawn (&process, program.c_str(), &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy (&attributes);
    posix_spawn_file_actions_destroy (&files);
    if (code != 0)
        throw startFailure (program, code);
    return process;
}

bool isRunning (Process process)
{
    siginfo_t ended {};
    return waitid (P_PID, static_cast<id_t> (process), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
}

bool waitForSuccess (Process process)
{
    int status = 1;
    while (waitpid (process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

void stop (Process process)
{
    kill (process, SIGKILL);
}
#endif

struct Running
{
    std::mutex mutex;
    std::set<Process> processes;
};

/// Never destroyed, because a signal may come while the program exits.
Running& running()
{
    static auto* const shared = new Running;
    return *shared;
}

std::string textIn (const PendingFile& file)
{
    std::ostringstream text;
    text << openInputFile (file.temporaryPath()).rdbuf();
    return text.str();
}
} // namespace

std::optional<fs::path> findProgram (const std::string& name)
{
    std::basic_istringstream<fs::path::value_type> folders (searchPath());
    std::error_code absent;
    for (fs::path::string_type folder; std::getline (folders, folder, folderSeparator);)
        if (auto path = fs::path (folder) / (name + programExtension);
            path.is_absolute() && fs::is_regular_file (path, absent))
            return path;
    return std::nullopt;
}

ProgramResult runProgram (const fs::path& program, const std::vector<std::string>& arguments,
                          const WhileWaiting& whileWaiting)
{
    // Unlike pipes, files never fill up while the other is being read.
    const PendingFile output, errors;
    std::unique_lock lock (running().mutex);
    const auto process = start (program, arguments, output.temporaryPath(), errors.temporaryPath());
    running().processes.insert (process);
    lock.unlock();

    std::exception_ptr givenUp;
    try
    {
        for (; whileWaiting && isRunning (process); std::this_thread::sleep_for (std::chrono::milliseconds (10)))
            whileWaiting();
    }
    catch (...)
    {
        givenUp = std::current_exception();
        stop (process);
    }

    const auto succeeded = waitForSuccess (process);
    lock.lock();
    running().processes.erase (process);
    lock.unlock();
    if (givenUp)
        std::rethrow_exception (givenUp);
    return { succeeded, textIn (output), textIn (errors) };
}

void endPrograms()
{
    running().mutex.lock();
    for (const auto process : running().processes)
        stop (process);
}
} // namespace sincere
