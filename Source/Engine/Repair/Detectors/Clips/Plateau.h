#pragma once

#include <span>

namespace sincere
{
/// The flat top of a peak.
struct Plateau
{
    /// The most that its samples may differ, as a share of its height.
    static constexpr float widestShare = 0x1p-6f;

    /// A long top shows by its shape whether it is dithered, faded or exact. A short one may seem so by chance.
    static constexpr int longSamples = 10;

    /// The range of its samples: one value, unless it was dithered or faded after clipping.
    float lowest = 0.0f, highest = 0.0f;

    /// Roughly the log of the odds against clean audio being this flat between such steep sides.
    float evidence = 0.0f;

    int lengthSamples = 0;

    /// Clipping leaves corners. Saturation leaves a soft knee, and an oscillator or timecode switches between levels.
    enum class Sides
    {
        sharpCorners,
        faintCorners,
        switching,
        knee
    };
    Sides sides = Sides::sharpCorners;

    /// Whether the audio around it has shown that it is not the programme's own shape.
    bool isCredible = false;

    bool isLong() const noexcept { return lengthSamples >= longSamples; }
    bool hasCorners() const noexcept { return sides <= Sides::faintCorners; }
    float width() const noexcept { return highest - lowest; }
    bool isExact() const noexcept { return lowest == highest; }
};

/// A positive peak, with some audio on either side.
struct Peak
{
    /// How many samples are needed beyond each end of a flat top, and how many tell a switching edge from a slope.
    static constexpr int flankSamples = 3, edgeSamples = 7;

    std::span<const float> samples;

    /// Where its highest sample is.
    int top = 0;

    /// The smallest step that the audio seems to take at this height. Rounding to such steps flattens clean peaks too.
    float quantum = 0.0f;

    /// Whether a flat top that runs to the last sample may be judged by its rising side alone.
    bool mayBeUnfinished = false;
};

/// The flat top with the most evidence, which is zero if the peak looks natural.
Plateau findPlateau (const Peak&) noexcept;
} // namespace sincere
