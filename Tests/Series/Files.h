#pragma once

#include "Support/ScratchFolder.h"

#include <fstream>
#include <sstream>

namespace sincere::test
{
inline std::filesystem::path saved (const std::filesystem::path& path, const std::string& text)
{
    std::ofstream (path, std::ios::binary) << text;
    return path;
}

inline std::string contentsOf (const std::filesystem::path& path)
{
    std::ostringstream text;
    text << std::ifstream (path, std::ios::binary).rdbuf();
    return text.str();
}

/// The message of the exception that the action throws.
template <typename Action>
std::string complaintOf (Action action)
{
    try
    {
        action();
        return "none";
    }
    catch (const std::exception& error)
    {
        return error.what();
    }
}
} // namespace sincere::test
