#pragma once

#include "Files/Audio/BinaryFile.h"
#include "Files/Containers/Header.h"
#include "Files/PendingFile.h"

#include <memory>
#include <span>

namespace sincere
{
class SoundFile;

/// Writes WAV (RF64 past 4 GB), W64, AIFF, CAF or FLAC into a pending file, for the caller to commit after close().
/// Standard output takes a WAV of exactly the expected length, if there is one.
/// Integer formats cannot hold samples beyond full scale, so check first with Peaks. Failures throw FileError.
class AudioWriter
{
public:
    AudioWriter (const PendingFile&, OutputFormat);
    ~AudioWriter();

    /// A pointer for each channel.
    void write (const float* const* channels, int frames);

    /// Interleaved, for samples that do not fit a float.
    void writeExactly (std::span<const double> samples);

    /// Completes the header.
    void close();

private:
    template <typename Sample>
    void encode (std::span<const Sample> samples);
    std::int64_t writeIntegers (std::span<const std::int32_t> samples);

    HeaderAndTrailer header (std::int64_t frames) const;
    std::string flacBlocks() const;
    void insertFlacBlocks();

    OutputFormat format;
    BinaryFile file;
    std::unique_ptr<SoundFile> sound;
    std::vector<float> interleaved;
    std::vector<std::int32_t> integers;
    std::vector<unsigned char> packed;
    std::int64_t framesWritten = 0;
};
} // namespace sincere
