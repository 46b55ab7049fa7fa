#include "Bounce/Surveys/LevelMeter.h"

#include <Eigen/Core>

namespace sincere
{
LevelMeter::LevelMeter (const AudioInfo& info)
    : loudness (info), levels (info.channels), fileFrames (static_cast<double> (info.frames))
{
}

void LevelMeter::add (const float* const* planes, int frames)
{
    const auto share = frames / fileFrames;
    for (std::size_t channel = 0; channel < levels.size(); ++channel)
    {
        const Eigen::Map<const Eigen::ArrayXf> samples (planes[channel], frames);
        const auto mean = samples.mean();
        const double variance = (samples - mean).square().mean();
        largest = std::max (largest, samples.abs().maxCoeff());

        auto& level = levels[channel];
        level.mean += share * mean;
        level.meanSquared += share * mean * mean;
        level.variance += share * variance;
        level.loudestVariance = std::max (level.loudestVariance, variance);
    }
    loudness.add (planes, frames);
}
} // namespace sincere
