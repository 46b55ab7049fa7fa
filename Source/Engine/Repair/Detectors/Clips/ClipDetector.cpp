#include "Engine/Repair/Detectors/Clips/ClipDetector.h"

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

#include <utility>

namespace sincere
{
namespace
{
/// A ragged rail is learnt from about this much audio, so that is how far back a change of mind reaches.
constexpr double revisionMs = 300.0;

/// A ragged rail's foot may move by this many spreads before earlier marks are revised.
constexpr float idleSpreads = 0.5f;

/// No solver has settled on this newest share of the look-ahead. Part of an older top cannot be put back without a
/// click.
constexpr double unsolvedShare = 0.2;

/// No more samples than this lie on a rail as louder audio passes through its level.
constexpr int longestPassingSamples = 2;

bool isAbsent (const Scan& scan, std::int64_t position) noexcept
{
    return scan.damage.is (position, absentKinds);
}
} // namespace

ClipDetector::ClipDetector (ScanFormat format, Damage side)
    : kind (side), sign (side == Damage::clippedHigh ? 1.0f : -1.0f),
      patienceSamples (format.lookAheadSamples - format.stepSamples),
      revisionSamples (format.rate.samplesIn (revisionMs)),
      unsolvedSamples (format.stepSamples + static_cast<int> (unsolvedShare * format.lookAheadSamples)),
      finder (format.rate, sign), stated (side)
{
}

void ClipDetector::reset() noexcept
{
    finder.reset();
    stated.reset();
    revisedBy = {};
    isListening = isRuledOut = false;
}

void ClipDetector::resume (const RailBelief& belief) noexcept
{
    finder.resume (belief);
    isRuledOut = belief.isRuledOut;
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
    if (isRuledOut)
        return;

    if (finder.isKnown())
        markNewest (scan);

    auto hasLearnt = false;
    for (auto rest = scan.newest; ! rest.isEmpty();)
    {
        const auto absent = scan.damage.findRun (rest, absentKinds);
        hasLearnt |=
            finder.push (scan.newestSamples().subspan (rest.start - scan.newest.start, absent.start - rest.start));
        rest.start = absent.end;
    }

    // A top may outlast the look-ahead. Until it ends it cannot be told from a held dropout, which then goes first.
    hasLearnt |= ! settings.repairDropouts && finder.judgeUnfinishedPeak (patienceSamples);

    const auto wasRagged = revisedBy.isKnown();
    followRaggedRail (scan);
    if (! revisedBy.isKnown() && finder.isKnown() && (hasLearnt || wasRagged))
    {
        scan.setRaggedness (kind, 0.0f);
        markEarlier (scan);
    }
}

/// By the flat rail that was known before them, as far as the first that puts it in doubt.
void ClipDetector::markNewest (Scan& scan) const noexcept
{
    const auto highest = runVectorised (
        [samples = scan.newestSamples(), side = sign]() noexcept
        { return largestValue (std::ssize (samples), [&] (std::ptrdiff_t n) { return side * samples[n]; }); });
    if (highest < finder.foot())
        return;

    for (auto position = scan.newest.start; position < scan.end; ++position)
    {
        const auto height = heightAt (scan, position);
        if (height < finder.foot() || isAbsent (scan, position))
            continue;
        if (height > finder.ceiling())
        {
            if (! revisedBy.isKnown())
                unmarkRunBefore (scan, position);
            return;
        }
        scan.mark ({ position, position + 1 }, kind);
    }
}

void ClipDetector::followRaggedRail (Scan& scan) noexcept
{
    const auto rail = finder.raggedRail();
    if (! rail.isKnown())
    {
        // A flat rail that is not exact comes and goes in a fade, and its marks are no better.
        if (std::exchange (revisedBy, {}).isKnown() && (! finder.isKnown() || finder.isExact()))
        {
            auto recent = scan.pending.within ({ finder.isKnown() ? 0 : scan.end - revisionSamples, scan.end });
            recent.start = scan.damage.extended ({ recent.start, recent.start }, kind, recent).end;
            setMarks (scan, recent, false);
        }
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
    auto integral = finder.tops().integrator().latest();
    auto runEnd = scan.end;
    auto highest = 0.0f;
    for (auto position = scan.end - 1; position >= scan.pending.start - 1; --position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto sample = heightAt (scan, position), height = sample + rail.droop * static_cast<float> (integral);
        integral = finder.tops().integrator().before (integral, sample);
        highest = std::max (highest, height);
        if (height >= foot && position >= scan.pending.start)
            continue;

        // Louder audio passes through the rail's level on its way up.
        setMarks (scan, { position + 1, runEnd }, highest <= rail.ceiling());
        if (position >= scan.end - unsolvedSamples)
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

void ClipDetector::markEarlier (Scan& scan) const noexcept
{
    // Before the peak that was just judged, a mark shows that all was dealt with.
    for (auto position = scan.end - 1; position >= scan.pending.start; --position)
    {
        if (isAbsent (scan, position))
            continue;

        const auto height = heightAt (scan, position);
        if (height > finder.ceiling()
            || (position < scan.end - finder.longestPeak() - scan.newest.length() && scan.damage[position] == kind))
            return;
        if (finder.isOnRail (height) && ! isAmong (scan.damage[position], kind | Damage::click))
            scan.mark ({ position, position + 1 }, kind);
    }
}

void ClipDetector::unmarkRunBefore (Scan& scan, std::int64_t end) const noexcept
{
    auto start = end;
    while (start > scan.pending.start && scan.damage[start - 1] == kind)
        --start;
    if (end - start <= longestPassingSamples)
        scan.mark ({ start, end }, Damage::none);
}
} // namespace sincere
