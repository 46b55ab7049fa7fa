#include "Engine/Repair/Detectors/Clips/ClipDetector.h"

#include <utility>

namespace sincere
{
namespace
{
/// A ragged rail is learnt from about this much audio, so that is how far back a change of mind reaches.
constexpr double revisionMs = 300.0;

/// A ragged rail's foot may move by this many spreads before earlier marks are revised.
constexpr float idleSpreads = 0.5f;

bool isAbsent (const Scan& scan, std::int64_t position) noexcept
{
    return isAmong (scan.damage[position], Damage::missing | Damage::thinned);
}
} // namespace

ClipDetector::ClipDetector (ScanFormat format, Damage side)
    : kind (side), sign (side == Damage::clippedHigh ? 1.0f : -1.0f),
      patienceSamples (format.lookAheadSamples - format.stepSamples),
      revisionSamples (format.rate.samplesIn (revisionMs)), finder (format.rate.hz), stated (side)
{
}

void ClipDetector::reset() noexcept
{
    finder.reset();
    stated.reset();
    revisedBy = {};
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
    const auto wasRagged = revisedBy.isKnown();
    for (auto position = scan.newest.start; position < scan.end; ++position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto height = heightAt (scan, position);
        if (! wasRagged && finder.isKnown() && finder.isBeyondRail (height))
            unmarkRunBefore (scan, position);
        if (finder.push (height))
            learntAt = position;
        if (finder.isKnown() && finder.isOnRail (height))
            scan.mark ({ position, position + 1 }, kind);
    }

    // A top may outlast the look-ahead. Until it ends it cannot be told from a held dropout, which then goes first.
    if (! settings.repairDropouts && finder.judgeUnfinishedPeak (patienceSamples))
        learntAt = scan.end;

    followRaggedRail (scan);
    if (! revisedBy.isKnown() && finder.isKnown() && (learntAt || wasRagged))
    {
        scan.setRaggedness (kind, 0.0f);
        markEarlier (scan, wasRagged ? scan.end : *learntAt);
    }
}

void ClipDetector::followRaggedRail (Scan& scan) noexcept
{
    const auto rail = finder.raggedRail();
    if (! rail.isKnown())
    {
        // A flat rail that is not exact comes and goes in a fade, and its marks are no better.
        if (std::exchange (revisedBy, {}).isKnown() && (! finder.isKnown() || finder.isExact()))
            setMarks (scan, scan.pending.within ({ finder.isKnown() ? 0 : scan.end - revisionSamples, scan.end }),
                      false);
        return;
    }

    const auto hasMoved = std::abs (rail.foot() - revisedBy.foot()) > idleSpreads * rail.spread;
    const auto start = ! revisedBy.isKnown() ? scan.pending.start
                       : hasMoved            ? scan.end - revisionSamples
                                             : scan.newest.start - 1;
    if (hasMoved)
        revisedBy = rail;
    markRagged (scan, start);
    scan.setRaggedness (kind, rail.spread);
}

/// Works back from the newest sample, whose running integral is known, to `start` and the end of any run there.
void ClipDetector::markRagged (Scan& scan, std::int64_t start) const noexcept
{
    const auto rail = finder.raggedRail();
    const auto foot = rail.foot();
    auto integral = finder.tops().integral();
    auto runEnd = scan.end;
    auto highest = 0.0f;
    for (auto position = scan.end - 1; position >= scan.pending.start - 1; --position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto sample = heightAt (scan, position), height = sample + rail.droop * static_cast<float> (integral);
        integral = finder.tops().integralBefore (integral, sample);
        highest = std::max (highest, height);
        if (height >= foot && position >= scan.pending.start)
            continue;

        // Louder audio passes through the rail's level on its way up.
        setMarks (scan, { position + 1, runEnd }, highest <= rail.ceiling());
        setMarks (scan, { position, position + 1 }, false);
        if (position <= start)
            return;
        runEnd = position;
        highest = 0.0f;
    }
}

void ClipDetector::setMarks (Scan& scan, SampleRange range, bool isClipped) const noexcept
{
    for (auto position = range.start; position < range.end; ++position)
        if (isClipped ? ! isAbsent (scan, position) && ! scan.damage.is (position, kind | Damage::click)
                      : scan.damage[position] == kind)
            scan.mark ({ position, position + 1 }, isClipped ? kind : Damage::none);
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
