#include "Engine/Repair/Detectors/Clips/RailFinder.h"

#include "Engine/Dsp/Vectorised.h"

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

/// Samples are taken at most this many at a time.
constexpr std::size_t railBlockSamples = 512;

/// A click may overshoot a rail that still holds, so one more flat top brings it back.
constexpr float evidenceAfterOvershoot = 0.9f * enoughEvidence;

/// A faded or dithered rail keeps this share of its width from one uneven top to the next.
constexpr float widthKeptOverTop = 0.9f;

/// A fade moves a rail by less than this share from one top to the next, if that top has this much evidence.
constexpr float largestFadeShare = 0.03f, leastEvidenceInFade = enoughEvidence / 8.0f;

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

constexpr Vectorised findHeights = [] (std::span<const float> samples, float sign, float* heights) noexcept
{
    for (const auto sample : samples)
        *heights++ = sign * sample;
};

bool hasLoudSample (std::span<const float> heights, const Plateau& top) noexcept
{
    return std::ranges::any_of (heights, [&] (float height) { return std::abs (height) > quietShare * top.highest; });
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

    if (const auto width = (newer.isExact() ? 1.0f : widthKeptOverTop) * older.width(); width > newer.width())
    {
        result.highest = std::max (newer.highest, std::min (older.highest, newer.lowest + width));
        result.lowest = result.highest - width;
    }
    return result;
}

bool isFadeOf (const Plateau& rail, const Plateau& plateau) noexcept
{
    return ! rail.isExact() && plateau.evidence >= leastEvidenceInFade && plateau.lengthSamples > 2
           && std::abs (plateau.highest - rail.highest) < largestFadeShare * rail.highest;
}
} // namespace

RailFinder::RailFinder (SampleRate rate, float sideSign)
    : sign (sideSign), longestPopSamples (rate.samplesIn (longestPopMs)), heights (railBlockSamples), peaks (rate),
      ragged (rate)
{
}

void RailFinder::reset() noexcept
{
    peaks.reset();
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

bool RailFinder::push (std::span<const float> samples) noexcept
{
    auto hasLearnt = false;
    while (! samples.empty())
    {
        const auto block = std::span (heights).first (std::min (samples.size(), heights.size()));
        findHeights (samples.first (block.size()), sign, block.data());
        hasLearnt |= pushHeights (block);
        ragged.push (block, ! (isKnown() && isExact()));
        samples = samples.subspan (block.size());
    }
    return hasLearnt;
}

bool RailFinder::pushHeights (std::span<const float> rest) noexcept
{
    auto hasLearnt = false;
    while (! rest.empty())
    {
        const auto [taken, highest, endsPeak] = peaks.take (rest);
        rest = rest.subspan (taken.size());
        if (highest > ceiling())
            rail.evidence = std::min (rail.evidence, evidenceAfterOvershoot);
        if (highest > challenger.highest + 2.0f * challenger.width())
            challenger = {};

        hasLearnt |= proveLoneTop (taken);
        hasLearnt |= endsPeak && weigh (findPlateau (peaks.peak()));
    }
    return hasLearnt;
}

bool RailFinder::judgeUnfinishedPeak (int shortestSamples) noexcept
{
    if (! peaks.isInPeak() || peaks.position() - peaks.peakStart() < shortestSamples
        || (isKnown() && isOnRail (peaks.latest (1).front())))
        return false;

    // It will be weighed again when it ends, so it counts now only if it is enough alone.
    const auto plateau = findPlateau (peaks.peak());
    return plateau.evidence >= enoughEvidence && plateau.hasCorners() && weigh (plateau);
}

bool RailFinder::isCredible (const Plateau& plateau) noexcept
{
    cornerVotes = voteMemory * cornerVotes + voteOf (plateau);
    if (! plateau.hasCorners() || cornerVotes < enoughVotes)
        return false;

    const auto memorySamples = peaks.memorySamples;
    if (hasLoudSample (peaks.latest (memorySamples + longestPopSamples - 1).first (memorySamples), plateau))
        return true;

    if (const auto popEnd = peaks.peakStart() + longestPopSamples; peaks.position() >= proof.end)
        proof = { popEnd, popEnd + memorySamples };
    loneTop = plateau;
    return false;
}

/// Returns as push() does.
bool RailFinder::proveLoneTop (std::span<const float> latestHeights) noexcept
{
    const auto start = peaks.position() - std::ssize (latestHeights);
    const auto heard = proof.within ({ start, peaks.position() });
    if (heard.isEmpty() || ! hasLoudSample (latestHeights.subspan (heard.start - start, heard.length()), loneTop))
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
    if (agree (rail, plateau) || isFadeOf (rail, plateau))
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
