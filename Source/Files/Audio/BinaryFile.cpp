#include "Files/Audio/BinaryFile.h"

#include "Files/Audio/ExistingFile.h"
#include "Files/FileError.h"

#include <algorithm>
#include <utility>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace sincere
{
BinaryFile::BinaryFile (const std::filesystem::path& path, Access wanted, std::filesystem::path name)
    : shownName (std::move (name)), access (wanted), buffer (1 << 16)
{
    if (isStandardStream (path))
    {
        constexpr std::int64_t endlessBytes = std::int64_t { 1 } << 60;
        file = access == Access::read ? stdin : stdout;
        length = access == Access::read ? endlessBytes : 0;
        shownName = access == Access::read ? standardInputName : "standard output";
#ifdef _WIN32
        _setmode (_fileno (file), _O_BINARY);
#endif
        return;
    }

    std::error_code unknown;
    length = std::max<std::int64_t> (static_cast<std::int64_t> (std::filesystem::file_size (path, unknown)), 0);

    // Truncating, even an empty file, makes ext4 write all of it out on closing, which is slow.
    if (access == Access::write && std::exchange (length, 0) > 0)
        std::filesystem::resize_file (path, 0);

    // The file is not created, since an interrupt may just have removed it.
    file = openExistingFile (path, access != Access::read);
    if (file == nullptr)
        noteFailure();
    throwIfFailed();

    std::setvbuf (file, buffer.data(), _IOFBF, buffer.size());
    if (access == Access::append)
        seek (length);
}

BinaryFile::~BinaryFile()
{
    if (file != nullptr && ! isStream())
        std::fclose (file);
}

void BinaryFile::seek (std::int64_t offset) noexcept
{
    // Left alone, the buffer is flushed in whole pages, which costs the system a quarter less.
    if (offset == cursor && (access == Access::write || isStream()))
        return;

#ifdef _WIN32
    const auto status = _fseeki64 (file, offset, SEEK_SET);
#else
    const auto status = fseeko (file, offset, SEEK_SET);
#endif
    // Seeking flushes, so it is where a full disk may show. A reader only follows a damaged header.
    if (status == 0)
        cursor = offset;
    else if (access != Access::read)
        noteFailure();
}

std::size_t BinaryFile::read (void* bytes, std::size_t count) noexcept
{
    const auto done = std::fread (bytes, 1, count, file);
    if (done < count && std::ferror (file) != 0)
        noteFailure();
    cursor += static_cast<std::int64_t> (done);
    return done;
}

void BinaryFile::write (const void* bytes, std::size_t count) noexcept
{
    if (count > 0 && std::fwrite (bytes, 1, count, file) < count)
        noteFailure();
    cursor += static_cast<std::int64_t> (count);
    length = std::max (length, cursor);
}

void BinaryFile::writeAt (std::int64_t offset, std::string_view bytes) noexcept
{
    seek (offset);
    write (bytes);
}

void BinaryFile::flush() noexcept
{
    if (std::fflush (file) != 0)
        noteFailure();
}

void BinaryFile::noteFailure() noexcept
{
    if (firstError == 0)
        firstError = errno != 0 ? errno : EIO;
}

void BinaryFile::throwIfFailed() const
{
    if (firstError != 0)
        throw FileError (shownName, (access == Access::read ? "cannot be read: " : "cannot be written: ")
                                        + std::generic_category().message (firstError));
}

void BinaryFile::close()
{
    if (isStream())
        flush();
    else if (file != nullptr && std::fclose (std::exchange (file, nullptr)) != 0)
        noteFailure();
    throwIfFailed();
}

void writeText (const PendingFile& target, std::string_view text)
{
    BinaryFile file (target);
    file.write (text);
    file.close();
}
} // namespace sincere
