#pragma once

#include "Files/Audio/AudioInfo.h"
#include "Files/Audio/BinaryFile.h"
#include "Files/InputFile.h"

#include <memory>

namespace sincere
{
/// One codec library behind AudioReader. Samples are interleaved; a read is short only at the end, or at damage.
class Decoder
{
public:
    virtual ~Decoder() = default;

    virtual int read (float* samples, int frames) = 0;
    virtual int read (double* samples, int frames) = 0;
    virtual void seek (std::int64_t frame) = 0;
};

/// Counts them by reading them.
inline std::int64_t framesUntilEnd (Decoder& decoder, int channels)
{
    constexpr int blockFrames = 4096;
    std::vector<float> block (static_cast<std::size_t> (blockFrames) * channels);
    std::int64_t frames = 0;
    while (const auto count = decoder.read (block.data(), blockFrames))
        frames += count;
    return frames;
}

/// Each takes the survey from `info`, completes the rest, and changes the survey's ending if it knows better.
std::unique_ptr<Decoder> openSndfileDecoder (const InputPath&, AudioInfo&, DamagedFile);
std::unique_ptr<Decoder> openFlacDecoder (const InputPath&, AudioInfo&, DamagedFile);
std::unique_ptr<Decoder> openMp3Decoder (const InputPath&, AudioInfo&);

/// From the file's position to its end. Without a format, the survey's WAV header gives it.
std::unique_ptr<Decoder> openPlainDecoder (std::unique_ptr<BinaryFile>, AudioInfo&, const std::optional<RawFormat>&);
} // namespace sincere
