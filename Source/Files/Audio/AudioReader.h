#pragma once

#include "Files/Audio/AudioInfo.h"
#include "Files/Media/Program.h"

#include <memory>

namespace sincere
{
class Decoder;

/// Reads audio files, a video's sound, I/Q captures, and `-` for standard input. It gives every frame that `info()`
/// promises, or throws FileError. Surround channels come in WAV's order. What needs FFmpeg is decoded whole by the
/// first reader, into a temporary file that the others share.
class AudioReader
{
public:
    explicit AudioReader (const std::filesystem::path&, const InputOptions& = {}, const WhileWaiting& = {});
    ~AudioReader();

    /// Where the length is `unknownFrames`, the read that meets the end corrects it.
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
