#pragma once

#include "Files/PendingFile.h"

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace sincere
{
inline constexpr auto standardInputName = "standard input";

/// A buffered file for codecs to call back into. They cannot pass on an exception, and some drop errors,
/// so it remembers its first failure until asked.
class BinaryFile
{
public:
    // clang-format off
    enum class Access { read, write, append };
    // clang-format on

    /// The file must exist. Messages speak of `name`, which differs from `path` for a temporary file.
    /// `-` is standard input or output, which cannot seek.
    BinaryFile (const std::filesystem::path& path, Access, std::filesystem::path name);
    explicit BinaryFile (const PendingFile& target, Access wanted = Access::write)
        : BinaryFile (target.temporaryPath(), wanted, target.destination())
    {
    }
    ~BinaryFile();

    BinaryFile (const BinaryFile&) = delete;
    BinaryFile& operator= (const BinaryFile&) = delete;

    const std::filesystem::path& name() const noexcept { return shownName; }
    std::int64_t position() const noexcept { return cursor; }
    std::int64_t size() const noexcept { return length; }
    bool isStream() const noexcept { return file == stdin || file == stdout; }

    void seek (std::int64_t offset) noexcept;
    std::size_t read (void* bytes, std::size_t count) noexcept;
    void write (const void* bytes, std::size_t count) noexcept;
    void write (std::string_view bytes) noexcept { write (bytes.data(), bytes.size()); }
    void writeAt (std::int64_t offset, std::string_view bytes) noexcept;
    void flush() noexcept;

    void throwIfFailed() const;

    /// Throws if anything has failed.
    void close();

private:
    void noteFailure() noexcept;

    std::filesystem::path shownName;
    Access access;
    std::vector<char> buffer;
    std::FILE* file = nullptr;
    std::int64_t cursor = 0, length = 0;
    int firstError = 0;
};

/// Replaces all that the file holds.
void writeText (const PendingFile&, std::string_view);
} // namespace sincere
