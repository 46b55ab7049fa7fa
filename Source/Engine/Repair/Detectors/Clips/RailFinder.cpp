#include "Engine/Repair/Detectors/Clips/RailFinder.h"

#include <array>
#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr float enoughEvidence = RailBelief::enoughEvidence;

/// Dither does not leave this many samples equal.
constexpr int convincingSamples = 24;

/// Neither it nor a fade spreads a rail over more than this share of its height.
constexpr float widestDitheredShare = 0x1p-7f;

/// The recent maximum is that of the last 20 to 40 ms. A top longer than a cycle of 20 Hz is no peak.
constexpr double memoryMs = 20.0, longestPeakMs = 50.0;

/// Only peaks above this share of the recent maximum are judged.
constexpr float peakShare = 0.75f;

/// A pop is over this soon, and the audio around it stays under this share of its height.
constexpr double longestPopMs = 2.5;
constexpr float quietShare = 0.5f;

/// The votes of some tens of tops count. Only a long series of soft knees undoes a rail that was believed.
constexpr float voteMemory = 0.97f, enoughVotes = 1.0f, votesToRevoke = -4.0f;

/// Chance gives faint corners to some tops of saturated audio, and heavy clipping makes most edges switch.
float voteOf (const Plateau& plateau) noexcept
{
    constexpr std::array bySides { enoughVotes, 0.34f, -0.04f, -0.34f };
    return bySides[static_cast<std::size_t> (plateau.sides)];
}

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
    result.isCredible = older.isCredible || newer.isCredible;

    // A shallow dip makes two exact tops look like an uneven one, and dither leaves short tops exact by chance.
    // So an exact rail's length counts the samples in its favour, and each uneven top takes some away.
    const auto inFavour = older.lengthSamples + (newer.isExact() ? newer.lengthSamples : -convincingSamples);
    if (older.isExact() && newer.highest == older.highest && inFavour >= 0)
        return { older.lowest, older.highest,    result.evidence, std::min (inFavour, 2 * convincingSamples),
                 result.sides, result.isCredible };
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

RailFinder::RailFinder (double sampleRateHz)
    : memorySamples (static_cast<int> (memoryMs * sampleRateHz / 1000.0)),
      longestPeakSamples (static_cast<int> (longestPeakMs * sampleRateHz / 1000.0)),
      longestPopSamples (static_cast<int> (longestPopMs * sampleRateHz / 1000.0)), recent (2 * longestPeakSamples),
      peakSamples (recent.capacity()), ragged ({ sampleRateHz })
{
}

void RailFinder::reset() noexcept
{
    recent.clear();
    count = memoryEnd = 0;
    current = previous = {};
    peakTop = -1;
    equalRun = 0;
    rail = challenger = loneTop = {};
    proof = {};
    lastShortEvidence = cornerVotes = 0.0f;
    ragged.reset();
}

void RailFinder::resume (const RailBelief& belief) noexcept
{
    rail = belief.rail;
    challenger = belief.challenger;
    cornerVotes = belief.cornerVotes;
    ragged.resume (belief.ragged);
}

RaggedRail RailFinder::raggedRail() const noexcept
{
    return isKnown() && rail.width() <= widestDitheredShare * rail.highest ? RaggedRail {} : ragged.rail();
}

bool RailFinder::push (float sample) noexcept
{
    const auto position = count;
    remember (sample);
    ragged.push (sample, ! (isKnown() && isExact()));

    // A click may overshoot a rail that still holds, so one more flat top brings it back.
    if (isBeyondRail (sample))
        rail.evidence = std::min (rail.evidence, 0.9f * enoughEvidence);
    if (sample > challenger.highest + 2.0f * challenger.width())
        challenger = {};

    const auto hasLearnt = position < proof.end && position >= proof.start && proveLoneTop (sample);

    if (peakTop < 0 && sample > peakShare * std::max (current.peak, previous.peak))
    {
        peakStart = peakTop = position;
        topRun = 0;
    }
    if (peakTop < 0)
        return hasLearnt;

    if (sample > recent[peakTop] || (sample == recent[peakTop] && equalRun > topRun))
    {
        peakTop = position;
        topRun = equalRun;
    }
    if (sample >= (1.0f - Plateau::widestShare) * recent[peakTop])
        peakLast = position;
    if (position < peakLast + marginSamples (peakLast - peakStart) && position < peakStart + longestPeakSamples)
        return hasLearnt;

    const auto plateau = plateauOfPeak (false);
    peakTop = -1;
    return weigh (plateau) || hasLearnt;
}

bool RailFinder::judgeUnfinishedPeak (int shortestSamples) noexcept
{
    if (peakTop < 0 || count - peakStart < shortestSamples || (isKnown() && isOnRail (recent[count - 1])))
        return false;

    // It will be weighed again when it ends, so it counts now only if it is enough alone.
    const auto plateau = plateauOfPeak (true);
    return plateau.evidence >= enoughEvidence && plateau.hasCorners() && weigh (plateau);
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
    const auto start = peakStart - std::max<std::int64_t> (marginSamples (count - peakStart), Peak::edgeSamples + 1);
    const auto samples = std::span (peakSamples).first (count - start);
    recent.read (start, samples);
    const auto quantum = recent[peakTop] * std::min (current.relativeStep, previous.relativeStep);
    return findPlateau ({ samples, static_cast<int> (peakTop - start), quantum, mayBeUnfinished });
}

bool RailFinder::isCredible (const Plateau& plateau) noexcept
{
    cornerVotes = voteMemory * cornerVotes + voteOf (plateau);
    if (! plateau.hasCorners() || cornerVotes < enoughVotes)
        return false;

    const auto popStart = count - longestPopSamples;
    for (auto position = popStart; position > popStart - memorySamples; --position)
        if (std::abs (recent[position]) > quietShare * plateau.highest)
            return true;

    if (count >= proof.end)
        proof = { peakStart + longestPopSamples, peakStart + longestPopSamples + memorySamples };
    loneTop = plateau;
    return false;
}

/// Returns as push() does.
bool RailFinder::proveLoneTop (float sample) noexcept
{
    if (std::abs (sample) <= quietShare * loneTop.highest)
        return false;

    proof = {};
    const auto wasKnown = isKnown();
    for (auto* level : { &rail, &challenger })
        level->isCredible = level->isCredible || agree (*level, loneTop);
    return isKnown() && ! wasKnown;
}

bool RailFinder::weigh (Plateau plateau) noexcept
{
    if (plateau.evidence <= 0.0f)
        return false;

    // A lone sample can only second a level that flat tops have proposed.
    const auto seconds = [&] (const Plateau& proposed) { return proposed.isExact() && agree (proposed, plateau); };
    const auto isSeconding = seconds (rail) || seconds (challenger);
    if (plateau.lengthSamples == 1 && ! isSeconding)
        return false;

    // A loop repeats its coincidences, which makes them no less likely.
    if (plateau.lengthSamples <= 2 && std::exchange (lastShortEvidence, plateau.evidence) == plateau.evidence)
        return false;

    // Two samples are often equal by chance, so they vote only for a level that is already proposed.
    plateau.isCredible =
        (plateau.lengthSamples > 2 || isSeconding || plateau.highest == rail.highest) && isCredible (plateau);
    rail.isCredible = rail.isCredible && cornerVotes > votesToRevoke;
    const auto before = rail;
    const auto wasKnown = isKnown();
    if (agree (rail, plateau) || follows (rail, plateau))
        rail = merged (rail, plateau);
    else
    {
        challenger = agree (challenger, plateau) ? merged (challenger, plateau) : plateau;
        if (challenger.evidence >= enoughEvidence)
            rail = std::exchange (challenger, {});
    }

    const auto hasMoved = before.lowest != rail.lowest || before.highest != rail.highest;
    return isKnown() && (hasMoved || ! wasKnown);
}
} // namespace sincere
