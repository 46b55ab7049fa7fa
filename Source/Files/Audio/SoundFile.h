#pragma once

#include "Files/Audio/BinaryFile.h"
#include "Files/AudioFormat.h"

#include <sndfile.h>

namespace sincere
{
int sndfileSubtypeOf (SampleFormat) noexcept;

/// Only 8 bits can be unsigned.
int rawSndfileFormat (SampleFormat, bool isUnsigned, bool isBigEndian) noexcept;

/// libsndfile at work on a file from some offset onwards.
class SoundFile
{
public:
    /// Throws with libsndfile's reason.
    SoundFile (BinaryFile&, std::int64_t offset, int mode, SF_INFO&);
    ~SoundFile();

    SoundFile (const SoundFile&) = delete;
    SoundFile& operator= (const SoundFile&) = delete;

    SNDFILE* get() const noexcept { return handle; }

private:
    BinaryFile& file;
    std::int64_t origin;
    SNDFILE* handle = nullptr;
};
} // namespace sincere
