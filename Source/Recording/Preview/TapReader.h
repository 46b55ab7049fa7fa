#pragma once

#include "Files/Audio/AudioReader.h"
#include "Recording/Preview/RenderCache.h"

namespace sincere
{
// clang-format off
/// Where a recording is listened to and looked at.
enum class Tap { input, result, removed };
// clang-format on

/// Reads a recording or its preview anywhere. Each thread has one of its own. Failures throw FileError.
class TapReader
{
public:
    /// The file is opened on the first read.
    TapReader (std::filesystem::path recording, const AudioInfo&, const RenderCache&);

    std::int64_t frames() const noexcept { return fileFrames; }

    /// A vector for each channel. What lies outside the file, or is not finite, is zero. What has not been rendered
    /// yet reads as the input.
    using Channels = std::vector<std::vector<float>>;
    void read (Tap, SampleRange, Channels&);

private:
    void readInput (SampleRange, Channels&);

    std::filesystem::path path;
    std::int64_t fileFrames;
    int inputChannels;
    const RenderCache& cache;
    std::optional<AudioReader> reader;
    Channels input;
};
} // namespace sincere
