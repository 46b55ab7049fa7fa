#pragma once

#include "Files/Audio/AudioInfo.h"

#include <memory>

namespace sincere
{
class Decoder;

/// Reads WAV, RF64, W64, AIFF, CAF, FLAC, Ogg and MP3. It gives every frame that `info()` promises, or throws
/// FileError. The channels of an Ogg come in WAV's order.
class AudioReader
{
public:
    explicit AudioReader (const std::filesystem::path&, DamagedFile = DamagedFile::refuse);
    ~AudioReader();

    const AudioInfo& info() const noexcept { return details; }
    std::int64_t position() const noexcept { return cursor; }

    /// A pointer for each channel. Returns the frames read, which are fewer only at the end.
    int read (float* const* channels, int frames);

    /// Interleaved, and exact even for 32-bit PCM and 64-bit float.
    int readExactly (double* samples, int frames);

    /// From 0 to the number of frames.
    void seek (std::int64_t frame);

private:
    template <typename Sample>
    int decode (Sample* samples, int frames);

    std::filesystem::path name;
    AudioInfo details;
    std::unique_ptr<Decoder> decoder;
    std::vector<float> interleaved;
    std::int64_t cursor = 0;
};
} // namespace sincere
