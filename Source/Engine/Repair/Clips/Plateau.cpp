#include "Engine/Repair/Clips/Plateau.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sincere
{
namespace
{
/// How many samples are needed beyond each end of a flat top.
constexpr int sideSamples = 3;

/// A rounded parabola falls by up to about 10 times its top's unevenness, and a double hump by several times more.
constexpr float naturalFall = 16.0f, naturalFallOfSmoothTop = 64.0f;

struct Side
{
    /// How far the audio has fallen a quarter of the top's length away, and at least two samples away.
    float fall = 0.0f;

    /// Square waves and held buffers end in a jump, and clipped audio in a slope.
    bool isJump = false;

    /// Falls at every sample and by unequal steps, which coarsely rounded audio does not.
    bool isFinelyResolved = false;
};

Side sideOf (std::span<const float> samples, int edge, int direction, int topLength) noexcept
{
    const auto at = [&] (int distance)
    { return samples[std::clamp (edge + direction * distance, 0, static_cast<int> (samples.size()) - 1)]; };
    const auto first = at (0) - at (1), second = at (1) - at (2), third = at (2) - at (3);
    return { .fall = at (0) - std::min (at (1), at (std::max (2, topLength / 4))),
             .isJump = first > 4.0f * std::max (std::abs (second), std::abs (third)),
             .isFinelyResolved = second > 0.0f && third > 0.0f && std::abs (second - third) > 1e-3f * second };
}

/// Dither is as uneven from sample to sample as it is overall.
bool isRough (std::span<const float> top, float unevenness) noexcept
{
    auto bends = 0.0f;
    for (std::size_t n = 2; n < top.size(); ++n)
        bends += std::abs (top[n] - 2.0f * top[n - 1] + top[n - 2]);
    return top.size() >= 10 && bends >= 0.25f * unevenness * static_cast<float> (top.size());
}

/// Judges the samples from `first` to `last` inclusive as a flat top.
Plateau judge (const Peak& peak, int first, int last) noexcept
{
    const auto length = last - first + 1, samplesAfter = static_cast<int> (peak.samples.size()) - 1 - last;
    const auto isUnfinished = samplesAfter < sideSamples;
    if (length < 3 || first < sideSamples || (isUnfinished && ! peak.mayBeUnfinished))
        return {};

    const auto rising = sideOf (peak.samples, first, -1, length);
    const auto falling = isUnfinished ? rising : sideOf (peak.samples, last, 1, length);
    if (rising.isJump || falling.isJump)
        return {};

    // The end samples may belong to the sides.
    const auto inner = peak.samples.subspan (first + 1, length - 2);
    Plateau plateau { *std::min_element (inner.begin(), inner.end()), peak.samples[peak.top] };
    const auto isExact = plateau.isExact() && peak.samples[first] == peak.samples[last];
    if (! isExact && length < 8)
        return {};

    // A steady tone offers few steps to learn the quantum from, so its sides may overrule a coarse one.
    const auto isFine = length >= 6 && rising.isFinelyResolved && falling.isFinelyResolved;
    const auto quantum = isFine ? std::min (peak.quantum, plateau.highest / 128.0f) : peak.quantum;
    const auto unevenness = std::max ({ plateau.highest - plateau.lowest, quantum, plateau.highest * 0x1p-22f });

    const auto natural = isExact || isRough (inner, unevenness) ? naturalFall : naturalFallOfSmoothTop;
    const auto excess = std::min (rising.fall, falling.fall) / (natural * unevenness);
    if (excess > 1.0f)
        plateau.evidence = static_cast<float> (std::min (length - 2, 12)) * std::log (excess);
    return plateau;
}
} // namespace

Plateau findPlateau (const Peak& peak) noexcept
{
    constexpr std::array tolerances { 0.0f, 0x1p-13f, 0x1p-11f, 0x1p-10f, 0x1p-9f, 0x1p-8f, 0x1p-7f, 0x1p-6f };

    Plateau best;
    auto first = peak.top, last = peak.top, judgedLength = 0;
    for (const auto tolerance : tolerances)
    {
        const auto lowest = peak.samples[peak.top] * (1.0f - tolerance);
        while (first > 0 && peak.samples[first - 1] >= lowest)
            --first;
        while (last + 1 < std::ssize (peak.samples) && peak.samples[last + 1] >= lowest)
            ++last;

        // A sample more at each end is only the sides coming near.
        if (const auto length = last - first + 1; length > judgedLength + (best.evidence > 0.0f ? 2 : 0))
        {
            judgedLength = length;
            if (const auto plateau = judge (peak, first, last); plateau.evidence > best.evidence)
                best = plateau;
        }
    }
    return best;
}
} // namespace sincere
