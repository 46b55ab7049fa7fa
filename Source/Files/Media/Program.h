#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sincere
{
/// Called many times a second during a long wait. It may throw, to give up.
using WhileWaiting = std::function<void()>;

struct ProgramResult
{
    bool succeeded = false;
    std::string output, errors;
};

/// Looks along PATH, but never in the current folder, where a download could lie under that name.
std::optional<std::filesystem::path> findProgram (const std::string& name);

/// Runs it with no shell and no input, and waits. Each argument, in UTF-8, reaches it as it is.
ProgramResult runProgram (const std::filesystem::path&, const std::vector<std::string>& arguments,
                          const WhileWaiting& = {});

/// For a process that is about to end. It stops those that are running, and no call to runProgram returns afterwards.
void endPrograms();
} // namespace sincere
