#pragma once

#include "Engine/Voice/Rectangles.h"
#include "Engine/Voice/VoiceWeights.h"

namespace sincere
{
/// Compresses spectral levels as hearing does.
void levelsToLoudness (std::span<const float> levels, std::span<float> loudness) noexcept;

/// Near the logarithm of their ratio, but bounded, so that silence and onsets stay in range.
inline float loudnessContrast (float value, float reference) noexcept
{
    return 4.0f * (value - reference) / (value + reference);
}

/// What the network is told of each long frame of one channel. Every feature is a ratio, so the level does not matter.
/// Training/voice/spectra.py computes the same.
class VoiceFeatures
{
public:
    enum Feature
    {
        aboveFloor,
        aboveMean,
        aboveOverall,
        advanceCosine,
        advanceSine,
        harmonicPattern
    };

    VoiceFeatures();

    void reset() noexcept;

    /// Frames overlap by half. The spectrum is padded to 8 kHz, and `features` is [rectangle, feature].
    void measure (std::span<const std::complex<float>> spectrum, std::span<float> features) noexcept;

    /// The loudness that each rectangle keeps returning to.
    std::span<const float> floors() const noexcept { return floor; }

private:
    void measureLevels (std::span<float> features) noexcept;
    void measureAdvances (std::span<const std::complex<float>> spectrum, std::span<float> features) noexcept;
    void measureHarmonics (std::span<float> features) noexcept;

    const VoiceWeights* weights;
    Rectangles rectangles;
    Buffer<float> loudness, mean, floor, prominence, pitchWeights, pattern;
    Buffer<std::complex<float>> previous;
    int framesSeen = 0;
};
} // namespace sincere
