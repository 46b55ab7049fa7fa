#pragma once

#include "Files/TestFiles.h"

#include <sys/wait.h>
#include <unistd.h>

namespace sincere::test
{
/// Runs `sincere` through the shell, in a folder of its own.
class Program
{
public:
    ScratchFolder folder;

    /// Standard output and standard error of the last run.
    std::string said;

    /// `setUp` is a shell command to run first.
    pid_t start (const std::string& arguments, const std::string& setUp = "true") const
    {
        const auto command = "cd '" + folder.path().string() + "' && " + setUp + " && exec '" SINCERE_PROGRAM "' "
                             + arguments + " > '" + (logs / "said").string() + "' 2>&1";
        const auto process = fork();
        if (process == 0)
        {
            // A test that runs in the background inherits an ignored interrupt.
            signal (SIGINT, SIG_DFL);
            execl ("/bin/sh", "sh", "-c", command.c_str(), nullptr);
            _exit (127);
        }
        REQUIRE (process > 0);
        return process;
    }

    /// The exit status, or 128 plus the signal that ended it.
    int wait (pid_t process)
    {
        int status = 0;
        waitpid (process, &status, 0);
        said = contentsOf (logs / "said");
        UNSCOPED_INFO (said);
        return WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
    }

    int run (const std::string& arguments, const std::string& setUp = "true")
    {
        return wait (start (arguments, setUp));
    }

private:
    ScratchFolder logs;
};
} // namespace sincere::test
