#include "Files/Audio/ExistingFile.h"

#ifdef _WIN32
#include <cerrno>
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

namespace sincere
{
std::FILE* openExistingFile (const std::filesystem::path& path, bool forWriting) noexcept
{
    const auto* mode = forWriting ? "r+b" : "rb";
#ifdef _WIN32
    auto* handle = CreateFileW (path.c_str(), GENERIC_READ | (forWriting ? GENERIC_WRITE : 0),
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                                FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE)
    {
        const auto cause = GetLastError();
        errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return nullptr;
    }
    return _fdopen (_open_osfhandle (reinterpret_cast<std::intptr_t> (handle), forWriting ? _O_RDWR : _O_RDONLY), mode);
#else
    return std::fopen (path.c_str(), mode);
#endif
}
} // namespace sincere
