#include "Engine/Repair/Clips/RailFinder.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr float enoughEvidence = 16.0f;

/// Dither does not leave this many samples equal.
constexpr int convincingSamples = 24;

/// How much audio to keep on each side of a peak of this length.
std::int64_t marginSamples (std::int64_t peakSamples) noexcept
{
    return 4 + peakSamples / 4;
}

/// Whether two flat tops can lie on one rail. Each shows only part of the range that dither covers.
bool agree (const Plateau& first, const Plateau& second) noexcept
{
    const auto slack = std::max (first.width(), second.width());
    return first.lowest <= second.highest + slack && second.lowest <= first.highest + slack;
}

/// The older range, moved just enough to take in the newer, and slowly forgetting its width.
Plateau merged (const Plateau& older, const Plateau& newer) noexcept
{
    auto result = newer;
    result.evidence = std::min (enoughEvidence, older.evidence + newer.evidence);

    // A shallow dip makes two exact tops look like an uneven one, and dither leaves short tops exact by chance.
    // So an exact rail's length counts the samples in its favour, and each uneven top takes some away.
    const auto inFavour = older.lengthSamples + (newer.isExact() ? newer.lengthSamples : -convincingSamples);
    if (older.isExact() && newer.highest == older.highest && inFavour >= 0)
        return { older.lowest, older.highest, result.evidence, std::min (inFavour, 2 * convincingSamples) };
    if (newer.isExact() && newer.lengthSamples >= convincingSamples)
        return result;

    if (const auto width = (newer.isExact() ? 1.0f : 0.9f) * older.width(); width > newer.width())
    {
        result.highest = std::max (newer.highest, std::min (older.highest, newer.lowest + width));
        result.lowest = result.highest - width;
    }
    return result;
}

/// A fade moves an uneven rail a little from one top to the next.
bool follows (const Plateau& rail, const Plateau& plateau) noexcept
{
    return ! rail.isExact() && plateau.evidence >= enoughEvidence / 8.0f && plateau.lengthSamples > 2
           && std::abs (plateau.highest - rail.highest) < 0.03f * rail.highest;
}
} // namespace

RailFinder::RailFinder (const Timing& timing)
    : memorySamples (timing.samplesIn (20.0)), longestPeakSamples (timing.samplesIn (50.0)),
      recent (2 * longestPeakSamples), peakSamples (recent.capacity())
{
}

void RailFinder::reset() noexcept
{
    recent.clear();
    count = memoryEnd = 0;
    current = previous = {};
    peakTop = -1;
    equalRun = 0;
    rail = challenger = {};
    lastShortEvidence = 0.0f;
}

bool RailFinder::isKnown() const noexcept
{
    return rail.evidence >= enoughEvidence;
}

bool RailFinder::push (float sample) noexcept
{
    const auto position = count;
    remember (sample);

    // A click may overshoot a rail that still holds, so one more flat top brings it back.
    if (isBeyondRail (sample))
        rail.evidence = std::min (rail.evidence, 0.9f * enoughEvidence);
    if (sample > challenger.highest + 2.0f * challenger.width())
        challenger = {};

    if (peakTop < 0 && sample > 0.75f * std::max (current.peak, previous.peak))
    {
        peakStart = peakTop = position;
        topRun = 0;
    }
    if (peakTop < 0)
        return false;

    if (sample > recent[peakTop] || (sample == recent[peakTop] && equalRun > topRun))
    {
        peakTop = position;
        topRun = equalRun;
    }
    if (sample >= (1.0f - Plateau::widestShare) * recent[peakTop])
        peakLast = position;
    if (position < peakLast + marginSamples (peakLast - peakStart) && position < peakStart + longestPeakSamples)
        return false;

    const auto plateau = plateauOfPeak (false);
    peakTop = -1;
    return weigh (plateau);
}

bool RailFinder::judgeUnfinishedPeak (int shortestSamples) noexcept
{
    if (peakTop < 0 || count - peakStart < shortestSamples || (isKnown() && isOnRail (recent[count - 1])))
        return false;

    // It will be weighed again when it ends, so it counts now only if it is enough alone.
    const auto plateau = plateauOfPeak (true);
    return plateau.evidence >= enoughEvidence && weigh (plateau);
}

void RailFinder::remember (float sample) noexcept
{
    if (count == memoryEnd)
    {
        previous = current;
        current = {};
        memoryEnd += memorySamples;
    }
    current.peak = std::max (current.peak, sample);

    // Steps count in proportion to their sample, since telephone codings round quiet samples more finely.
    const auto step = std::abs (sample - recent[count - 1]);
    const auto height = std::min (std::abs (sample), std::max (current.peak, previous.peak));
    if (step < current.relativeStep * height && step > 0.0f)
        current.relativeStep = step / height;
    equalRun = step == 0.0f ? std::min (equalRun + 1, longestPeakSamples) : 1;
    recent[count++] = sample;
}

Plateau RailFinder::plateauOfPeak (bool mayBeUnfinished) noexcept
{
    const auto start = peakStart - marginSamples (count - peakStart);
    const auto samples = std::span (peakSamples).first (count - start);
    recent.read (start, samples);
    const auto quantum = recent[peakTop] * std::min (current.relativeStep, previous.relativeStep);
    return findPlateau ({ samples, static_cast<int> (peakTop - start), quantum, mayBeUnfinished });
}

bool RailFinder::weigh (const Plateau& plateau) noexcept
{
    if (plateau.evidence <= 0.0f)
        return false;

    // A lone sample can only second a level that flat tops have proposed.
    const auto seconds = [&] (const Plateau& proposed) { return proposed.isExact() && agree (proposed, plateau); };
    if (plateau.lengthSamples == 1 && ! seconds (rail) && ! seconds (challenger))
        return false;

    // A loop repeats its coincidences, which makes them no less likely.
    if (plateau.lengthSamples <= 2 && std::exchange (lastShortEvidence, plateau.evidence) == plateau.evidence)
        return false;

    const auto before = rail;
    if (agree (rail, plateau) || follows (rail, plateau))
        rail = merged (rail, plateau);
    else
    {
        challenger = agree (challenger, plateau) ? merged (challenger, plateau) : plateau;
        if (challenger.evidence >= enoughEvidence)
            rail = std::exchange (challenger, {});
    }

    const auto hasMoved = before.lowest != rail.lowest || before.highest != rail.highest;
    return isKnown() && (hasMoved || before.evidence < enoughEvidence);
}
} // namespace sincere
