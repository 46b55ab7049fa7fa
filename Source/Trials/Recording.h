#pragma once

#include "Engine/SampleRange.h"

#include <filesystem>
#include <vector>

namespace sincere::trials
{
/// Audio short enough to hold whole.
struct Recording
{
    double sampleRateHz = 48000.0;
    std::vector<std::vector<float>> channels;

    int frames() const noexcept { return static_cast<int> (channels.front().size()); }
    int framesIn (double milliseconds) const noexcept
    {
        return static_cast<int> (milliseconds * sampleRateHz / 1000.0);
    }
    SampleRange whole() const noexcept { return { 0, frames() }; }

    double rms() const noexcept;
    float peak() const noexcept;
};

Recording loadRecording (const std::filesystem::path&, double longestSeconds = 60.0);

/// As a float WAV, replacing any file of that name.
void saveRecording (const Recording&, const std::filesystem::path&);

/// Signal to error over all channels in a range, held between -200 and 200 dB.
double snrDb (const Recording& truth, const Recording& estimate, SampleRange);

/// Throws a FileError that names `path` and the cause.
void checkFitForTrials (const Recording&, const std::filesystem::path& path);
} // namespace sincere::trials
