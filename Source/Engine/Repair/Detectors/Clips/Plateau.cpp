#include "Engine/Repair/Detectors/Clips/Plateau.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sincere
{
namespace
{
/// A rounded parabola's sides fall by up to about 10 times its top's unevenness. A double hump's fall further, so
/// more is asked of a top that could be one.
constexpr float naturalFall = 16.0f, naturalFallOfSmoothTop = 64.0f;

/// An edge has switched once it has fallen by this share of the height, and its steps to this share of its largest.
constexpr float switchedShare = 0.5f, restingStepShare = 0.1f;

/// At a corner the slope is all there at once. At a soft knee it is under this share of the slope further out.
constexpr float kneeSlopeShare = 0.5f;

/// A top whose sides would carry it this many times its height further is a square wave's, whatever made it.
constexpr float largestOvershoot = 4.0f;

/// A first step this many times the next two is a jump.
constexpr float jumpOverSlope = 4.0f;

/// Rounding cannot flatten a top this long whose sides fall by this share of its height, if their steps lie on no grid,
/// nor any of the second length.
constexpr int shortestOffGridTop = 6, shortestUnroundedTop = 16;
constexpr float steadyFallShare = 0.1f;

/// How far a step may miss a grid, as a share of its unit: a coarse one, of over this share of the height, and a fine
/// one. Two 16-bit steps are always allowed.
constexpr float coarseGridShare = 0.125f, coarseGridTolerance = 0.02f, fineGridTolerance = 0.2f,
                leastGridTolerance = 0x1p-14f;

/// As shares of the height: the coarsest quantum once rounding is ruled out, a float's own, and the least width of a
/// faded rail.
constexpr float unroundedQuantum = 0x1p-10f, floatQuantum = 0x1p-22f, leastFadedWidth = 0x1p-8f;

/// As shares of a top's unevenness: the mean second difference of dither, and the tilt of a fade over half the top.
constexpr float leastDitherBend = 0.2f, leastFadeTilt = 0.3f;

/// A dip is deeper than this many quanta. A short top needs this many samples to show its shape.
constexpr float leastDipQuanta = 1.5f;
constexpr std::size_t shortestShapedTop = 4;

/// The samples of a top are not independent, so no more than this many add evidence.
constexpr int mostCountedSamples = 12;

/// The audio beyond one end of a flat top.
struct Side
{
    Side (std::span<const float> samples, int edge, int direction, int topLength) noexcept
    {
        const auto at = [&] (int distance)
        { return samples[std::clamp (edge + direction * distance, 0, static_cast<int> (samples.size()) - 1)]; };
        for (int n = 0; n < Peak::flankSamples; ++n)
            steps[n] = at (n) - at (n + 1);
        const auto reach = std::max (2, topLength / 4);
        fall = at (0) - std::min (at (1), at (reach));

        // The first step is cut short by the rail, so the second is the slope. A parabola rises by it over `reach`.
        slope = std::max (steps[0], steps[1]);
        isKnee = slope < kneeSlopeShare * std::max (steps[2], fall / static_cast<float> (reach));

        isSwitch = slope * static_cast<float> (reach) > largestOvershoot * at (0);
        auto steepest = 0.0f;
        const auto seen = direction < 0 ? edge : static_cast<int> (samples.size()) - 1 - edge;
        for (int n = 1; n + 2 <= std::min (Peak::edgeSamples, seen); ++n)
        {
            steepest = std::max (steepest, at (n - 1) - at (n));
            const auto next = std::max (std::abs (at (n) - at (n + 1)), std::abs (at (n + 1) - at (n + 2)));
            isSwitch = isSwitch || (next < restingStepShare * steepest && at (0) - at (n) > switchedShare * at (0));
        }
    }

    /// Square waves and held buffers end in a jump, and clipped audio in a slope.
    bool isJump() const noexcept
    {
        return steps[0] > jumpOverSlope * std::max (std::abs (steps[1]), std::abs (steps[2]));
    }

    /// Whether it falls too steadily, or by steps too uneven, for a top of this length to be flat from rounding.
    bool rulesOutRounding (const Plateau& top) const noexcept
    {
        const auto unit = *std::min_element (steps.begin(), steps.end());
        const auto tolerance =
            std::max (leastGridTolerance,
                      (unit > coarseGridShare * top.highest ? coarseGridTolerance : fineGridTolerance) * unit);
        const auto isOffGrid = [&] (float step) { return std::abs (std::remainder (step, unit)) > tolerance; };
        return top.lengthSamples >= shortestOffGridTop && unit > 0.0f && fall > steadyFallShare * top.highest
               && (top.lengthSamples >= shortestUnroundedTop || std::any_of (steps.begin(), steps.end(), isOffGrid));
    }

    std::array<float, Peak::flankSamples> steps {};

    /// How far it has fallen a quarter of the top's length away, and at least two samples away.
    float fall = 0.0f;
    float slope = 0.0f;
    bool isKnee = false, isSwitch = false;
};

Plateau::Sides sidesOf (const Side& rising, const Side& falling, bool isExact, float unevenness) noexcept
{
    // Noise can give a corner the look of a knee, but saturation never drops straight from an exact top.
    using enum Plateau::Sides;
    const auto isSharp = std::min (rising.slope, falling.slope) > naturalFall * unevenness;
    const auto isSheer = isExact && std::min (rising.steps[0], falling.steps[0]) > naturalFall * unevenness;
    if (! isSheer && (rising.isKnee || falling.isKnee))
        return knee;
    return rising.isSwitch || falling.isSwitch ? switching : isSharp ? sharpCorners : faintCorners;
}

/// Dither keeps moving, and is as uneven from sample to sample as it is overall.
bool isDithered (std::span<const float> top, float unevenness) noexcept
{
    auto bends = 0.0f;
    std::size_t moves = 0;
    for (std::size_t n = 2; n < top.size(); ++n)
    {
        bends += std::abs (top[n] - 2.0f * top[n - 1] + top[n - 2]);
        moves += top[n] != top[n - 1] ? 1 : 0;
    }
    return 4 * moves >= top.size() && bends >= leastDitherBend * unevenness * static_cast<float> (top.size());
}

/// Whether the top is really exact, with an undamaged sample or two among the clipped ones.
bool hasShallowDip (std::span<const float> top, const Plateau& plateau, float quantum) noexcept
{
    const auto ties = std::count (top.begin(), top.end(), plateau.highest);
    return 2 * ties > std::ssize (top) && plateau.width() > leastDipQuanta * quantum;
}

/// How many times its unevenness the sides of such a top may fall in clean audio; zero if there is no saying.
float naturalFallOf (std::span<const float> top, float unevenness, bool isLong) noexcept
{
    if (unevenness == 0.0f || (isLong && isDithered (top, unevenness)))
        return naturalFall;

    const auto isFaded = std::abs (top[top.size() / 4] - top[3 * top.size() / 4]) >= leastFadeTilt * unevenness;
    return (isLong ? isFaded : top.size() >= shortestShapedTop) ? naturalFallOfSmoothTop : 0.0f;
}

/// Judges the samples from `first` to `last` inclusive as a flat top.
Plateau judge (const Peak& peak, int first, int last) noexcept
{
    const auto length = last - first + 1;
    const auto isUnfinished = last + Peak::flankSamples >= std::ssize (peak.samples);
    if (first < Peak::flankSamples || (isUnfinished && ! peak.mayBeUnfinished))
        return {};

    const Side rising (peak.samples, first, -1, length);
    const auto falling = isUnfinished ? rising : Side (peak.samples, last, 1, length);
    if (rising.isJump() || falling.isJump())
        return {};

    // The end samples may belong to the sides, and a long top can spare them.
    Plateau plateau { .highest = peak.samples[peak.top], .lengthSamples = length };
    const auto spared = plateau.isLong() ? 1 : 0;
    const auto top = peak.samples.subspan (first + spared, length - 2 * spared);
    plateau.lowest = *std::min_element (top.begin(), top.end());

    // It may be only the shoulder of a higher peak.
    if (std::ranges::max (top) > plateau.highest || hasShallowDip (top, plateau, peak.quantum))
        return {};

    const auto natural = naturalFallOf (top, plateau.width(), plateau.isLong());

    // A steady tone offers few steps to learn the quantum from, so its sides may overrule a coarse one.
    const auto isFine = rising.rulesOutRounding (plateau) && falling.rulesOutRounding (plateau);
    const auto quantum = isFine ? std::min (peak.quantum, unroundedQuantum * plateau.highest) : peak.quantum;
    const auto unevenness = std::max ({ plateau.width(), quantum, floatQuantum * plateau.highest });

    plateau.sides = sidesOf (rising, falling, plateau.isExact(), unevenness);

    // A steady tone repeats its top sample or two, but symmetrically, so these count only as far as they are lopsided.
    const auto fall =
        length <= 2 ? std::abs (rising.steps[0] - falling.steps[0]) : std::min (rising.fall, falling.fall);
    if (natural > 0.0f && fall > natural * unevenness)
        plateau.evidence = static_cast<float> (std::clamp (length - 2, 1, mostCountedSamples))
                               * std::log (fall / (natural * unevenness))
                           - 1.0f;

    // A fade will have moved on by the next top.
    if (plateau.isLong() && natural == naturalFallOfSmoothTop)
        plateau.lowest = std::min (plateau.lowest, plateau.highest * (1.0f - leastFadedWidth));
    return plateau;
}
} // namespace

Plateau findPlateau (const Peak& peak) noexcept
{
    constexpr std::array tolerances { 0.0f,     0x1p-17f, 0x1p-13f,
                                      0x1p-11f, 0x1p-10f, 0x1p-9f,
                                      0x1p-8f,  0x1p-7f,  Plateau::widestShare };

    Plateau best;
    auto first = peak.top, last = peak.top, judgedLength = 1;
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
    return best.evidence > 0.0f || judgedLength > 3 ? best : judge (peak, peak.top, peak.top);
}
} // namespace sincere
