#include "Engine/Repair/Clips/RailFinder.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr float enoughEvidence = 16.0f;

/// A peak ends this many samples after it last came near the recent maximum.
constexpr int closingSamples = 4;

/// Whether two flat tops can lie on one rail. Dither may leave a short top exact by chance.
bool agree (const Plateau& first, const Plateau& second) noexcept
{
    return first.lowest <= second.highest && second.lowest <= first.highest;
}

/// The newer range stands, so that the rail can follow a fade, unless it is within the older one.
Plateau merged (const Plateau& older, const Plateau& newer) noexcept
{
    const auto isWithin = newer.lowest >= older.lowest && newer.highest <= older.highest;
    auto result = isWithin && ! (newer.isExact() && newer.evidence >= enoughEvidence) ? older : newer;
    result.evidence = std::min (enoughEvidence, older.evidence + newer.evidence);
    return result;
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
    rail = challenger = {};
    slack = 0.0f;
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
    if (sample > 2.0f * challenger.highest - challenger.lowest)
        challenger = {};

    if (sample > 0.75f * std::max (current.peak, previous.peak))
    {
        if (peakTop < 0)
            peakStart = peakTop = position;
        if (sample > recent[peakTop])
            peakTop = position;
        peakLast = position;
    }
    if (peakTop < 0 || (position < peakLast + closingSamples && position < peakStart + longestPeakSamples))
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

    // Only loud samples tell the quantum at a peak, since telephone codings round quiet ones more finely.
    const auto step = std::abs (sample - recent[count - 1]);
    if (step > 0.0f && sample > 0.5f * std::max (current.peak, previous.peak))
        current.quantum = std::min (current.quantum, step);
    recent[count++] = sample;
}

Plateau RailFinder::plateauOfPeak (bool mayBeUnfinished) noexcept
{
    const auto start = peakStart - closingSamples - (count - peakStart) / 4;
    const auto samples = std::span (peakSamples).first (count - start);
    recent.read (start, samples);
    return findPlateau (
        { samples, static_cast<int> (peakTop - start), std::min (current.quantum, previous.quantum), mayBeUnfinished });
}

bool RailFinder::weigh (const Plateau& plateau) noexcept
{
    if (plateau.evidence <= 0.0f)
        return false;

    const auto before = rail;
    if (agree (rail, plateau))
        rail = merged (rail, plateau);
    else
    {
        challenger = agree (challenger, plateau) ? merged (challenger, plateau) : plateau;
        if (challenger.evidence >= enoughEvidence)
            rail = std::exchange (challenger, {});
    }

    // One top shows only part of the range that dither covers.
    slack = rail.highest - rail.lowest;
    return isKnown()
           && (before.evidence < enoughEvidence || before.lowest != rail.lowest || before.highest != rail.highest);
}
} // namespace sincere
