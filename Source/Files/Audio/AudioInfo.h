#pragma once

#include "Files/Containers/Metadata.h"

#include <memory>

namespace sincere
{
struct MediaTrack;

/// The length of a stream that has not yet said where it ends: years, and far from overflow at any rate.
inline constexpr std::int64_t unknownFrames = std::int64_t { 1 } << 46;

struct AudioInfo
{
    int sampleRateHz = 0, channels = 0;
    std::int64_t frames = 0;
    SampleFormat samples = SampleFormat::float32;
    Metadata metadata;

    /// Where FFmpeg decoded the audio. While this is held, other readers of the file need not decode it again.
    std::shared_ptr<const MediaTrack> track;

    double seconds() const noexcept { return static_cast<double> (frames) / sampleRateHz; }
};

// clang-format off
/// What to do with a file that has lost part of its audio.
enum class DamagedFile { refuse, salvage };
// clang-format on

/// Samples that have no header.
struct RawFormat
{
    SampleFormat samples = SampleFormat::float32;
    bool isUnsigned = false, isBigEndian = false;
    int sampleRateHz = 0, channels = 2;
};

struct InputOptions
{
    DamagedFile damagedFile = DamagedFile::refuse;

    /// Which of the file's audio tracks, from 1.
    int track = 1;
    std::optional<RawFormat> raw;

    /// Standard input is read as it comes, and cannot be gone back over. Otherwise it is kept in a temporary file.
    bool isLive = false;
};
} // namespace sincere
