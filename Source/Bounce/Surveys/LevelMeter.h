#pragma once

#include "Bounce/Surveys/LoudnessMeter.h"

namespace sincere
{
/// A file's peak, its loudness, and each channel's level and offset. It keeps under 1 MB an hour.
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

    /// Finite samples, a pointer for each channel.
    void add (const float* const* planes, int frames);

    float peak() const noexcept { return largest; }
    const std::vector<Channel>& channels() const noexcept { return levels; }
    std::optional<double> loudnessLufs() const { return loudness.integratedLufs(); }
    std::optional<double> loudnessRangeLu() const { return loudness.rangeLu(); }

private:
    LoudnessMeter loudness;
    std::vector<Channel> levels;
    double fileFrames;
    float largest = 0.0f;
};
} // namespace sincere
