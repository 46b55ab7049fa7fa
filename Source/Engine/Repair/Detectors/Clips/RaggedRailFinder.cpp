#include "Engine/Repair/Detectors/Clips/RaggedRailFinder.h"

#include "Engine/Dsp/Vectorised.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
/// The log odds that two verdicts running must reach to make a rail known, that one must reach to refine it, and
/// under which the tops may speak against it.
constexpr float logOddsToLearn = 3.5f, logOddsToRefine = 0.0f, logOddsToDoubt = -2.0f;

/// A rail under this share of an earlier level needs the gain to have been turned down, which costs these log odds.
/// That level is forgotten at 0.3 dB a second while verdicts come as fast as they can.
constexpr float turnedDownShare = 0.8f, logOddsOfTurningDown = 4.0f, highestKeptOverVerdict = 0.999f;

/// What a level gains by being that of the opposite rail. With one side left as it is, the other's peaks are rebuilt
/// lopsided.
constexpr float logOddsOfMirroring = 5.0f;

/// Quiet audio says nothing of a rail. So it is given up only for this many tops that reach it, or that pass it.
constexpr int topsOnRailToGiveUp = 12, topsBeyondRailToGiveUp = 3;

constexpr int settlingVerdicts = 8;

/// In spreads from the level. A clipped sample that is taken as sound pins its whole peak down, whereas a sound one
/// that is taken as clipped is easily inferred, so the foot lies low.
constexpr float footSpreads = 2.5f, ceilingSpreads = 8.0f;

/// As shares of the level. A filter rounds a top's corners, and rings beside them, however even the rest of it is.
constexpr float leastFootDepth = 0.05f, mostFootDepth = 0.3f, leastHeadroom = 0.2f;

constexpr Vectorised verdictOn = [] (std::span<const TopFeatures> tops) noexcept -> RailNetwork::Verdict
{ return fittedRailNetwork.judge (tops); };
} // namespace

bool RaggedRail::isSettled() const noexcept
{
    return verdicts >= settlingVerdicts;
}

float RaggedRail::foot() const noexcept
{
    return level - std::min (leastFootDepth * level + footSpreads * spread, mostFootDepth * level);
}

float RaggedRail::ceiling() const noexcept
{
    return level + leastHeadroom * level + ceilingSpreads * spread;
}

void RaggedRailFinder::reset() noexcept
{
    set.reset();
    belief = opposite = {};
    lastLogOdds = highestLevel = 0.0f;
}

void RaggedRailFinder::push (std::span<const float> heights, bool isWanted) noexcept
{
    while (! heights.empty())
    {
        const auto part = heights.first (std::min (heights.size(), set.samplesLeftInSlot()));
        if (set.push (part, isWanted))
            judge();
        heights = heights.subspan (part.size());
    }
}

void RaggedRailFinder::judge() noexcept
{
    const auto [logOdds, logLevel, logSpread] = verdictOn (set.features());
    const auto level = set.level() * std::exp (logLevel);
    highestLevel = std::max (level, highestKeptOverVerdict * highestLevel);
    const auto needed =
        logOddsToLearn + (level < turnedDownShare * highestLevel && ! belief.isKnown() ? logOddsOfTurningDown : 0.0f);
    const auto isMirrored = opposite.isKnown() && std::abs (level - opposite.level) < opposite.level - opposite.foot();
    const auto support = isMirrored ? logOddsOfMirroring : 0.0f;
    const auto isSure = std::min (logOdds, std::exchange (lastLogOdds, logOdds)) + support > needed;
    const auto isSame = belief.isKnown() && level > belief.foot() && level < belief.ceiling();
    if (isSure || (isSame && logOdds > logOddsToRefine))
        belief = { level, set.level() * std::exp (logSpread), set.droop(),
                   std::min (belief.verdicts + 1, settlingVerdicts) };
    else if (belief.isKnown() && logOdds + support < logOddsToDoubt && isContradicted())
        belief = {};
}

bool RaggedRailFinder::isContradicted() const noexcept
{
    const auto topsOver = [this] (float height)
    { return std::ranges::count_if (set.tops(), [&] (const Top& top) { return top.level (belief.droop) > height; }); };
    return topsOver (belief.level - belief.spread) >= topsOnRailToGiveUp
           || topsOver (2.0f * belief.level - belief.foot()) >= topsBeyondRailToGiveUp;
}
} // namespace sincere
