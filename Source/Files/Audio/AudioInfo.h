#pragma once

#include "Files/Containers/Metadata.h"

namespace sincere
{
struct AudioInfo
{
    int sampleRateHz = 0, channels = 0;
    std::int64_t frames = 0;
    SampleFormat samples = SampleFormat::float32;
    Metadata metadata;

    double seconds() const noexcept { return static_cast<double> (frames) / sampleRateHz; }
};

// clang-format off
/// What to do with a file that has lost part of its audio.
enum class DamagedFile { refuse, salvage };
// clang-format on
} // namespace sincere
