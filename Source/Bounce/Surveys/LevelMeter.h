#pragma once

#include "Files/Audio/AudioInfo.h"

#include <memory>

namespace sincere
{
/// A file's peak, its loudness by ITU-R BS.1770, and each channel's level and offset. It keeps about 1 MB an hour.
class LevelMeter
{
public:
    struct Channel
    {
        /// Over blocks of up to 8192 frames: the mean and the mean square of their means, and the mean and the largest
        /// of their variances.
        double mean = 0.0, meanSquared = 0.0, variance = 0.0, loudestVariance = 0.0;
    };

    explicit LevelMeter (const AudioInfo&);
    ~LevelMeter();

    /// Finite samples, a pointer for each channel.
    void add (const float* const* planes, int frames);

    float peak() const noexcept { return largest; }
    const std::vector<Channel>& channels() const noexcept { return levels; }

    /// Empty for under 0.4 s, or below -70 LUFS.
    std::optional<double> loudnessLufs() const;

    /// Empty for under 3 s too.
    std::optional<double> loudnessRangeLu() const;

private:
    struct Loudness;

    std::unique_ptr<Loudness> loudness;
    std::vector<Channel> levels;
    std::vector<float> interleaved;
    double fileFrames, fileSeconds;
    float largest = 0.0f;
};
} // namespace sincere
