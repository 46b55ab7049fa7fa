#include "Engine/Repair/Detectors/Clips/ClipDetector.h"

namespace sincere
{
namespace
{
bool isAbsent (const Scan& scan, std::int64_t position) noexcept
{
    return isAmong (scan.damage[position], Damage::missing | Damage::thinned);
}
} // namespace

ClipDetector::ClipDetector (ScanFormat format, Damage side)
    : kind (side), sign (side == Damage::clippedHigh ? 1.0f : -1.0f),
      patienceSamples (format.lookAheadSamples - format.stepSamples), finder (format.rate.hz), stated (side)
{
}

void ClipDetector::reset() noexcept
{
    finder.reset();
    stated.reset();
    isListening = false;
}

void ClipDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (settings.repairClips && ! settings.hasClipLevel())
        return markBlind (scan, settings);

    if (isListening)
        reset();
    if (settings.repairClips)
        stated.mark (scan, settings.clipLevelDb);
}

void ClipDetector::markBlind (Scan& scan, const Settings& settings) noexcept
{
    isListening = true;
    std::optional<std::int64_t> learntAt;
    for (auto position = scan.newest.start; position < scan.end; ++position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto height = heightAt (scan, position);
        if (finder.isKnown() && finder.isBeyondRail (height))
            unmarkRunBefore (scan, position);
        if (finder.push (height))
            learntAt = position;
        if (finder.isKnown() && finder.isOnRail (height))
            scan.mark ({ position, position + 1 }, kind);
    }

    // A top may outlast the look-ahead. Until it ends it cannot be told from a held dropout, which then goes first.
    if (! settings.repairDropouts && finder.judgeUnfinishedPeak (patienceSamples))
        learntAt = scan.end;
    if (learntAt)
        markEarlier (scan, *learntAt);
}

void ClipDetector::markEarlier (Scan& scan, std::int64_t end) const noexcept
{
    // Before the peak that was just judged, a mark shows that all was dealt with.
    for (auto position = end - 1; position >= scan.pending.start; --position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto height = heightAt (scan, position);
        if (finder.isBeyondRail (height) || (position < end - finder.longestPeak() && scan.damage[position] == kind))
            return;
        if (finder.isOnRail (height) && ! isAmong (scan.damage[position], kind | Damage::click))
            scan.mark ({ position, position + 1 }, kind);
    }
}

void ClipDetector::unmarkRunBefore (Scan& scan, std::int64_t end) const noexcept
{
    // Louder audio has passed through the rail's level on its way up.
    auto start = end;
    while (start > scan.pending.start && scan.damage[start - 1] == kind)
        --start;
    if (end - start < 3)
        scan.mark ({ start, end }, Damage::none);
}
} // namespace sincere
