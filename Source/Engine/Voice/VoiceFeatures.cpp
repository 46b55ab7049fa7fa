#include "Engine/Voice/VoiceFeatures.h"

#include "Engine/Voice/Arrays.h"

#include <algorithm>

namespace sincere
{
namespace
{
constexpr float loudnessExponent = 0.15f, tinyLevel = 1e-30f;

/// How many frames the running mean remembers, and the floor as it falls and as it rises.
constexpr int meanFrames = 80, floorFallFrames = 5, floorRiseFrames = 100;
} // namespace

void levelsToLoudness (std::span<const float> levels, std::span<float> loudness) noexcept
{
    writableArray (loudness) = (loudnessExponent * (readOnlyArray (levels) + tinyLevel).log()).exp();
}

VoiceFeatures::VoiceFeatures()
    : weights (&VoiceWeights::shared()), rectangles (voice::rectangles, 0), loudness (voice::rectangles),
      mean (loudness), floor (loudness), prominence (voice::resolvedRectangles),
      pitchWeights (weights->pitchScores.stride()), pattern (weights->combs.stride()),
      previous (rectangles.paddedBins())
{
}

void VoiceFeatures::reset() noexcept
{
    std::fill (previous.begin(), previous.end(), 0.0f);
    std::fill (mean.begin(), mean.end(), 0.0f);
    std::fill (floor.begin(), floor.end(), 0.0f);
    framesSeen = 0;
}

void VoiceFeatures::measure (std::span<const std::complex<float>> spectrum, std::span<float> features) noexcept
{
    rectangles.pool (spectrum, loudness);
    levelsToLoudness (loudness, loudness);
    measureLevels (features);
    measureAdvances (spectrum, features);
    measureHarmonics (features);
}

void VoiceFeatures::measureLevels (std::span<float> features) noexcept
{
    framesSeen = std::min (framesSeen + 1, floorRiseFrames);
    const auto shareOver = [this] (int frames) { return 1.0f / static_cast<float> (std::min (framesSeen, frames)); };
    writableArray (mean) += shareOver (meanFrames) * (readOnlyArray (loudness) - readOnlyArray (mean));

    const auto overall = readOnlyArray (mean).mean();
    const auto fall = shareOver (floorFallFrames), rise = shareOver (floorRiseFrames);
    for (int rectangle = 0; rectangle < voice::rectangles; ++rectangle)
    {
        const auto now = loudness[rectangle];
        floor[rectangle] += (now < floor[rectangle] ? fall : rise) * (now - floor[rectangle]);

        auto* row = &features[rectangle * voice::features];
        row[aboveFloor] = loudnessContrast (now, floor[rectangle]);
        row[aboveMean] = loudnessContrast (now, mean[rectangle]);
        row[aboveOverall] = loudnessContrast (now, overall);
    }
}

void VoiceFeatures::measureAdvances (std::span<const std::complex<float>> spectrum, std::span<float> features) noexcept
{
    for (int rectangle = 0; rectangle < voice::rectangles; ++rectangle)
    {
        // In double precision, since the norm is the fourth power of an amplitude.
        std::complex<double> sum;
        auto size = static_cast<double> (tinyLevel);
        for (auto bin = rectangles.firstBin (rectangle); bin < rectangles.firstBin (rectangle + 1); ++bin)
        {
            // A tone at an odd bin's centre turns by half a cycle from frame to frame.
            const std::complex<double> advance = spectrum[bin] * std::conj (previous[bin]);
            sum += bin % 2 == 0 ? advance : -advance;
            size += std::sqrt (advance.real() * advance.real() + advance.imag() * advance.imag());
            previous[bin] = spectrum[bin];
        }

        auto* row = &features[rectangle * voice::features];
        const auto weight = 0.25f * row[aboveOverall] + 1.0f;
        row[advanceCosine] = weight * static_cast<float> (sum.real() / size);
        row[advanceSine] = weight * static_cast<float> (sum.imag() / size);
    }
}

void VoiceFeatures::measureHarmonics (std::span<float> features) noexcept
{
    for (int rectangle = 0; rectangle < voice::resolvedRectangles; ++rectangle)
    {
        const auto* row = &features[rectangle * voice::features];
        prominence[rectangle] = std::max (row[aboveFloor], 0.0f) + row[aboveOverall];
    }

    weights->pitchScores.apply (prominence.data(), pitchWeights);
    auto softmax = writableArray (std::span (pitchWeights).first (voice::pitches));
    softmax = (softmax - softmax.maxCoeff()).exp();
    softmax /= softmax.sum();
    weights->combs.apply (pitchWeights.data(), pattern);

    for (int rectangle = 0; rectangle < voice::rectangles; ++rectangle)
        features[rectangle * voice::features + harmonicPattern] =
            rectangle < voice::resolvedRectangles ? pattern[rectangle] : 0.0f;
}
} // namespace sincere
