#include "Engine/Repair/Detectors/Dropouts/RepeatDetector.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int shortestRepeat = 16, programmeSamples = 256, seamOrder = 24;

/// How far back an original may lie, and for how long a repeat that was meant makes the audio a sequence.
constexpr double longestLagMs = 1030.0, sequenceMs = 2000.0;

/// Every position is looked up, and every few are entered. An entry may have been overwritten, so several must fit into
/// the look-ahead.
constexpr int longestEntryInterval = 8, leastEntries = 8;
constexpr std::uint32_t positionBits = (1U << 20) - 1;
constexpr double seamFloorDb = -70.0;

/// A seam's error must be this many times the usual at the middle sensitivity, and these many times the original's
/// and the largest just before.
constexpr double seamOverUsual = 20.0, seamOverOriginal = 4.0, seamOverProgramme = 3.0, sensitivityToHalveSeam = 30.0;

bool isProgramme (const Activity& activity) noexcept
{
    return activity.heldShare() < 0.5f && activity.meanStep() > 2.0f * activity.resolution;
}
} // namespace

RepeatDetector::RepeatDetector (ScanFormat format)
    : longestSamples (format.rate.samplesIn (longestDropoutMs) + 2), longestLag (format.rate.samplesIn (longestLagMs)),
      sequenceSamples (format.rate.samplesIn (sequenceMs)),
      entryMask (static_cast<int> (std::bit_floor (static_cast<unsigned> (
                     std::clamp (format.lookAheadSamples / leastEntries, 1, longestEntryInterval))))
                 - 1),
      prior (format.rate, seamOrder, seamFloorDb), input (longestLag + 2 * programmeSamples + format.stepSamples),
      latestByHash (std::bit_ceil (static_cast<std::size_t> (2 * longestLag / (entryMask + 1))))
{
}

void RepeatDetector::reset() noexcept
{
    std::fill (latestByHash.begin(), latestByHash.end(), 0);
    input.clear();
    followedEnd = sequencedUntil = 0;
    repeat.reset();
}

void RepeatDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (! settings.repairDropouts || scan.damage.lastMarked (Damage::thinned) > scan.end - longestSamples)
    {
        repeat.reset();
        return;
    }

    input.write (scan.newest.start,
                 { &scan.audio[scan.newest.start], static_cast<std::size_t> (scan.newest.length()) });
    if (repeat)
        follow (scan);
    const auto wasFollowing = repeat.has_value();
    search (scan, settings.sensitivity);
    if (repeat && ! wasFollowing)
        follow (scan);
}

void RepeatDetector::search (const Scan& scan, double sensitivity) noexcept
{
    const auto step = scan.newest;
    const auto shift = 64 - std::countr_zero (latestByHash.size());

    // Each sample is shifted out of the hash after four more.
    const auto rolled = [this] (std::uint64_t hash, std::int64_t position)
    { return (hash << 16) + std::bit_cast<std::uint32_t> (input[position]) * 0x9e3779b97f4a7c15U; };

    std::uint64_t hash = 0;
    for (auto position = step.start - 3; position < step.start; ++position)
        hash = rolled (hash, position);

    for (auto position = step.start; position < step.end; ++position)
    {
        hash = rolled (hash, position);
        const auto mixed = hash * 0xbf58476d1ce4e5b9U;
        const auto entry = (static_cast<std::uint32_t> (mixed >> 12) & ~positionBits)
                           | (static_cast<std::uint32_t> (position) & positionBits);
        auto& latest = latestByHash[mixed >> shift];
        if ((entry ^ latest) <= positionBits && ! repeat && position >= followedEnd)
            if (const auto lag = static_cast<int> ((entry - latest) & positionBits);
                lag >= shortestRepeat && lag <= longestLag)
                tryLag (scan, position, lag, sensitivity);
        if ((position & entryMask) == 0)
            latest = entry;
    }
}

void RepeatDetector::tryLag (const Scan& scan, std::int64_t position, int lag, double sensitivity) noexcept
{
    const auto earliest = std::max (scan.pending.start, position - 16 * shortestRepeat);
    auto start = position + 1;
    while (start > earliest && input[start - 1] == input[start - 1 - lag])
        --start;
    if (position + 1 - start < shortestRepeat)
        return;

    auto heldBeforeOriginal = 0;
    for (auto before = start - lag - shortestRepeat; before < start - lag; ++before)
        heldBeforeOriginal += input[before] == input[before - 1] ? 1 : 0;
    const auto looksStale = start > earliest && ! scan.damage.has ({ start - 2, position + 1 }, Damage::any)
                            && Activity (scan, { start, position + 1 }).heldShare() < 0.5f
                            && 2 * heldBeforeOriginal < shortestRepeat && hasSeam (start, lag, sensitivity)
                            && isProgramme (Activity (scan, { start - programmeSamples, start + 1 }));
    repeat =
        Repeat { { start, start }, lag, looksStale, looksStale && (lag <= longestSamples || start >= sequencedUntil) };
}

bool RepeatDetector::hasSeam (std::int64_t start, int lag, double sensitivity) noexcept
{
    prior.fit (input, start);
    const auto squaredErrorAt = [&] (std::int64_t position)
    {
        double error = 0.0;
        for (const auto tap : prior.filter())
            error += tap * input[position--];
        return error * error;
    };
    const auto roughnessAt = [&] (std::int64_t position)
    { return squaredErrorAt (position) + squaredErrorAt (position + 1) + squaredErrorAt (position + 2); };

    const auto requiredRatio = seamOverUsual * std::exp2 ((50.0 - sensitivity) / sensitivityToHalveSeam);
    const auto seam = roughnessAt (start);
    if (seam <= std::max (requiredRatio * prior.errorVariance(), seamOverOriginal * roughnessAt (start - lag)))
        return false;

    // Timecode and other switched signals break as sharply all the time.
    for (auto position = start - programmeSamples; position < start; ++position)
        if (seamOverProgramme * squaredErrorAt (position) > seam)
            return false;
    return true;
}

void RepeatDetector::follow (Scan& scan) noexcept
{
    auto& [copy, lag, looksStale, isDropout] = *repeat;
    const auto knownEnd = copy.end;
    while (copy.end < scan.end && input[copy.end] == input[copy.end - lag])
        ++copy.end;

    if (copy.length() > longestSamples)
    {
        if (isDropout && copy.start >= scan.pending.start)
            unmarkDropout (scan, copy);
        looksStale = isDropout = false;
    }
    if (isDropout)
        markDropout (scan, { knownEnd, copy.end });
    if (! looksStale && lag > longestSamples && copy.length() > programmeSamples)
        sequencedUntil = copy.end + sequenceSamples;
    followedEnd = copy.end;
    if (copy.end < scan.end)
        repeat.reset();
}
} // namespace sincere
