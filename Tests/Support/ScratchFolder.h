#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace sincere::test
{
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

    std::filesystem::path operator/ (const std::filesystem::path& name) const { return folder / name; }

private:
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("sincere-test-" + std::to_string (std::random_device {}()));
};
} // namespace sincere::test
