#pragma once

#include <filesystem>
#include <random>
#include <set>
#include <string>

namespace sincere::test
{
using Names = std::set<std::string>;

/// A new, empty folder that is deleted with all it holds.
class ScratchFolder
{
public:
    ScratchFolder() { std::filesystem::create_directories (folder); }

    ~ScratchFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all (folder, ignored);
    }

    ScratchFolder (const ScratchFolder&) = delete;
    ScratchFolder& operator= (const ScratchFolder&) = delete;

    const std::filesystem::path& path() const noexcept { return folder; }
    std::filesystem::path operator/ (const std::filesystem::path& name) const { return folder / name; }

    /// Every file in it, hidden ones too.
    Names names() const
    {
        Names found;
        for (const auto& entry : std::filesystem::recursive_directory_iterator (folder))
            if (! entry.is_directory())
                found.insert (entry.path().lexically_relative (folder).generic_string());
        return found;
    }

private:
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("sincere-test-" + std::to_string (std::random_device {}()));
};
} // namespace sincere::test
