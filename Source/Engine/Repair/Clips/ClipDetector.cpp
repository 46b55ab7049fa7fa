#include "Engine/Repair/Clips/ClipDetector.h"

namespace sincere
{
namespace
{
bool isAbsent (const Track& track, std::int64_t position) noexcept
{
    return isAmong (track.damageAt (position), Damage::missing | Damage::thinned);
}
} // namespace

ClipDetector::ClipDetector (const Timing& timing, Damage side)
    : kind (side), sign (side == Damage::clippedHigh ? 1.0f : -1.0f),
      patienceSamples (timing.repairSamples - timing.tickSamples), finder (timing.sampleRateHz), stated (side)
{
}

void ClipDetector::reset() noexcept
{
    finder.reset();
    stated.reset();
    isListening = false;
}

void ClipDetector::advance (Track& track, const Model& model) noexcept
{
    const auto& settings = model.settings;
    if (settings.repairClips && ! settings.hasClipLevel())
        return markBlind (track, settings);

    if (isListening)
        reset();
    if (settings.repairClips)
        stated.mark (track, settings.clipLevelDb);
}

void ClipDetector::markBlind (Track& track, const Settings& settings) noexcept
{
    isListening = true;
    std::optional<std::int64_t> learntAt;
    for (auto position = track.newestTick().start; position < track.end(); ++position)
    {
        if (isAbsent (track, position))
            continue;

        const auto height = heightAt (track, position);
        if (finder.isKnown() && finder.isBeyondRail (height))
            unmarkRunBefore (track, position);
        if (finder.push (height))
            learntAt = position;
        if (finder.isKnown() && finder.isOnRail (height))
            track.mark ({ position, position + 1 }, kind);
    }

    // A top may outlast the look-ahead. Until it ends it cannot be told from a held dropout, which then goes first.
    if (! settings.repairDropouts && finder.judgeUnfinishedPeak (patienceSamples))
        learntAt = track.end();
    if (learntAt)
        markEarlier (track, *learntAt);
}

void ClipDetector::markEarlier (Track& track, std::int64_t end) const noexcept
{
    // Before the peak that was just judged, a mark shows that all was dealt with.
    for (auto position = end - 1; position >= track.pending().start; --position)
    {
        if (isAbsent (track, position))
            continue;

        const auto height = heightAt (track, position);
        if (finder.isBeyondRail (height)
            || (position < end - finder.longestPeak() && track.damageAt (position) == kind))
            return;
        if (finder.isOnRail (height) && ! isAmong (track.damageAt (position), kind | Damage::click))
            track.mark ({ position, position + 1 }, kind);
    }
}

void ClipDetector::unmarkRunBefore (Track& track, std::int64_t end) const noexcept
{
    // Louder audio has passed through the rail's level on its way up.
    auto start = end;
    while (start > track.pending().start && track.damageAt (start - 1) == kind)
        --start;
    if (end - start < 3)
        track.mark ({ start, end }, Damage::none);
}
} // namespace sincere
