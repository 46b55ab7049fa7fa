#include "Engine/Repair/Detectors/Dropouts/RepeatDetector.h"

#include "Engine/Dsp/Vectorised.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int shortestRepeat = 16, hashedSamples = 4, programmeSamples = 256, seamOrder = 24;

/// A copy is traced back this far for its seam.
constexpr int longestTracedSamples = 256;

/// How far back an original may lie, and for how long a repeat that was meant makes the audio a sequence.
constexpr double longestLagMs = 1030.0, sequenceMs = 2000.0;

/// Every position is looked up, and every few are entered. An entry may have been overwritten, so several must fit into
/// the look-ahead.
constexpr int longestEntryInterval = 8, leastEntries = 8;
constexpr int positionBitCount = 20;
constexpr std::uint32_t positionBits = (1U << positionBitCount) - 1;
constexpr double seamFloorDb = -70.0;

/// A seam's error must be this many times the usual at the middle sensitivity, and these many times the original's
/// and the largest just before.
constexpr double seamOverUsual = 20.0, seamOverOriginal = 4.0, seamOverProgramme = 3.0, sensitivityToHalveSeam = 30.0;

bool isProgramme (const Activity& activity) noexcept
{
    return ! activity.isMostlyHeld() && activity.meanStep() > 2.0f * activity.resolution;
}
} // namespace

RepeatDetector::RepeatDetector (ScanFormat format)
    : longestSamples (format.rate.samplesIn (longestDropoutMs) + 2), longestLag (format.rate.samplesIn (longestLagMs)),
      sequenceSamples (format.rate.samplesIn (sequenceMs)),
      entryMask (static_cast<int> (std::bit_floor (static_cast<unsigned> (
                     std::clamp (format.lookAheadSamples / leastEntries, 1, longestEntryInterval))))
                 - 1),
      prior (format.rate, seamOrder, seamFloorDb), input (longestLag + 2 * programmeSamples + format.stepSamples),
      latestByHash (std::bit_ceil (static_cast<std::size_t> (2 * longestLag / (entryMask + 1)))),
      hashed (format.stepSamples + hashedSamples - 1), indices (format.stepSamples), entries (format.stepSamples)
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

    hashNewest (scan);
    input.write (scan.newest.start, scan.newestSamples());
    if (repeat)
        follow (scan);
    const auto wasFollowing = repeat.has_value();
    search (scan, settings.sensitivity);
    if (repeat && ! wasFollowing)
        follow (scan);
}

void RepeatDetector::hashNewest (const Scan& scan) noexcept
{
    scan.audio.read (scan.end - std::ssize (hashed), hashed);
    runVectorised (
        [samples = hashed.data(), index = std::span (indices), entry = entries.data(),
         first = static_cast<std::uint32_t> (scan.newest.start),
         shift = 32 - std::countr_zero (latestByHash.size())]() noexcept
        {
#pragma omp simd
            for (int n = 0; n < static_cast<int> (index.size()); ++n)
            {
                // Fibonacci hashing. The fold brings down the high bits, as the low ones of 16-bit audio are all zero.
                std::uint32_t hash = 0;
                for (int k = 0; k < hashedSamples; ++k)
                {
                    hash += std::bit_cast<std::uint32_t> (samples[n + k]);
                    hash = (hash ^ (hash >> 16)) * 0x9e3779b1U;
                }
                index[n] = hash >> shift;
                entry[n] = (hash << positionBitCount) | ((first + n) & positionBits);
            }
        });
}

void RepeatDetector::search (const Scan& scan, double sensitivity) noexcept
{
    const auto *index = indices.data(), *entry = entries.data();
    auto* table = latestByHash.data();
    const auto mask = entryMask;
    for (int n = 0, count = static_cast<int> (indices.size()); n < count; ++n)
    {
        auto& latest = table[index[n]];
        if ((entry[n] ^ latest) <= positionBits && ! repeat && scan.newest.start + n >= followedEnd) [[unlikely]]
            if (const auto lag = static_cast<int> ((entry[n] - latest) & positionBits);
                lag >= shortestRepeat && lag <= longestLag)
                tryLag (scan, scan.newest.start + n, lag, sensitivity);
        if ((n & mask) == 0)
            latest = entry[n];
    }
}

void RepeatDetector::tryLag (const Scan& scan, std::int64_t position, int lag, double sensitivity) noexcept
{
    const auto earliest = std::max (scan.pending.start, position - longestTracedSamples);
    auto start = position + 1;
    while (start > earliest && input[start - 1] == input[start - 1 - lag])
        --start;
    if (position + 1 - start < shortestRepeat)
        return;

    auto heldBeforeOriginal = 0;
    for (auto before = start - lag - shortestRepeat; before < start - lag; ++before)
        heldBeforeOriginal += input[before] == input[before - 1] ? 1 : 0;
    const auto looksStale = start > earliest && ! scan.damage.has ({ start - 2, position + 1 }, Damage::any)
                            && ! Activity (scan, { start, position + 1 }).isMostlyHeld()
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
