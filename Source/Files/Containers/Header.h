#pragma once

#include "Files/Containers/Metadata.h"

namespace sincere
{
/// What to write.
struct OutputFormat
{
    Container container = Container::wav;
    SampleFormat samples = SampleFormat::float32;
    int sampleRateHz = 48000, channels = 2;

    /// A WAV that may pass 4 GB keeps room to become RF64. Leave it empty for a recording.
    std::optional<std::int64_t> expectedFrames;

    SpeakerLayout speakers;
    std::vector<Chunk> chunks;

    std::uint64_t frameBytes() const noexcept { return static_cast<std::uint64_t> (channels * bitsOf (samples) / 8); }
};

/// The bytes around the samples of a WAV, W64, AIFF or CAF file.
struct HeaderAndTrailer
{
    /// Its length does not depend on the number of frames, so it can be written last.
    std::string before;
    std::string after;
};

/// Throws std::length_error, with the cause, if the container cannot be that long.
HeaderAndTrailer headerFor (const OutputFormat&, std::int64_t frames);

/// For a stream whose length is not known: it states the largest sizes, and holds every chunk.
std::string endlessWavHeaderFor (OutputFormat);
} // namespace sincere
