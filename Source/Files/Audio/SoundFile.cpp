#include "Files/Audio/SoundFile.h"

#include "Files/FileError.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace sincere
{
int sndfileSubtypeOf (SampleFormat samples) noexcept
{
    constexpr std::array subtypes { SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24,
                                    SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,  SF_FORMAT_DOUBLE };
    return subtypes[static_cast<std::size_t> (samples)];
}

int rawSndfileFormat (SampleFormat samples, bool isUnsigned, bool isBigEndian) noexcept
{
    const auto subtype =
        isUnsigned && samples == SampleFormat::pcm8 ? int { SF_FORMAT_PCM_U8 } : sndfileSubtypeOf (samples);
    return SF_FORMAT_RAW | (isBigEndian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE) | subtype;
}

SoundFile::SoundFile (BinaryFile& target, std::int64_t offset, int mode, SF_INFO& info) : file (target), origin (offset)
{
    static constexpr auto self = [] (void* user) -> SoundFile& { return *static_cast<SoundFile*> (user); };
    static constexpr auto length = [] (void* user) -> sf_count_t
    { return std::max<sf_count_t> (self (user).file.size() - self (user).origin, 0); };
    static constexpr auto tell = [] (void* user) -> sf_count_t
    { return self (user).file.position() - self (user).origin; };

    SF_VIRTUAL_IO calls {};
    calls.get_filelen = length;
    calls.tell = tell;
    calls.seek = [] (sf_count_t distance, int whence, void* user)
    {
        const auto base = whence == SEEK_CUR ? tell (user) : whence == SEEK_END ? length (user) : 0;
        self (user).file.seek (self (user).origin + base + std::clamp<sf_count_t> (distance, -base, INT64_MAX / 4));
        return tell (user);
    };
    calls.read = [] (void* bytes, sf_count_t count, void* user)
    { return static_cast<sf_count_t> (self (user).file.read (bytes, static_cast<std::size_t> (count))); };
    calls.write = [] (const void* bytes, sf_count_t count, void* user)
    {
        self (user).file.write (bytes, static_cast<std::size_t> (count));
        return count;
    };

    // libsndfile keeps the reason for a failure to open in a global.
    static std::mutex opening;
    const std::scoped_lock lock (opening);
    file.seek (origin);
    handle = sf_open_virtual (&calls, mode, &info, this);
    if (handle == nullptr && sf_error (nullptr) == SF_ERR_UNRECOGNISED_FORMAT && mode == SFM_READ)
        throw FileError (file.name(), "cannot be read as audio: it is not " + std::string (readableContainerNames));
    if (handle == nullptr)
        throw FileError (file.name(),
                         std::string (mode == SFM_READ ? "cannot be read as audio: " : "cannot be written: ")
                             + sf_strerror (nullptr));
}

SoundFile::~SoundFile()
{
    sf_close (handle);
}
} // namespace sincere
