#include "Engine/Repair/Detectors/Dropouts/RepeatDetector.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr int shortestRepeat = 16, programmeSamples = 256, seamOrder = 24;

/// A hash may have been overwritten, so several lookups must fit into the look-ahead.
constexpr int longestLookupInterval = 8, leastLookups = 8;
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
    : longestSamples (format.rate.samplesIn (longestDropoutMs) + 2),
      lookupMask (static_cast<int> (std::bit_floor (static_cast<unsigned> (
                      std::clamp (format.lookAheadSamples / leastLookups, 1, longestLookupInterval))))
                  - 1),
      prior (format.rate, seamOrder, seamFloorDb),
      latestByHash (std::bit_ceil (2 * static_cast<std::size_t> (longestSamples)))
{
}

void RepeatDetector::reset() noexcept
{
    std::fill (latestByHash.begin(), latestByHash.end(), 0);
    repeat.reset();
}

void RepeatDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (! settings.repairDropouts || scan.damage.lastMarked (Damage::thinned) > scan.end - longestSamples)
    {
        repeat.reset();
        return;
    }

    if (repeat)
        follow (scan);
    const auto wasFollowing = repeat.has_value();
    search (scan, settings.sensitivity);
    if (repeat && ! wasFollowing)
        follow (scan);
}

void RepeatDetector::search (const Scan& scan, double sensitivity) noexcept
{
    const auto& input = scan.audio;
    const auto step = scan.newest;
    const auto shift = 64 - std::countr_zero (latestByHash.size());

    // Each sample is shifted out of the hash after four more.
    const auto rolled = [&input] (std::uint64_t hash, std::int64_t position)
    { return (hash << 16) + std::bit_cast<std::uint32_t> (input[position]) * 0x9e3779b97f4a7c15U; };

    std::uint64_t hash = 0;
    for (auto position = step.start - 3; position < step.start; ++position)
        hash = rolled (hash, position);

    for (auto position = step.start; position < step.end; ++position)
    {
        hash = rolled (hash, position);
        auto& latest = latestByHash[(hash * 0xbf58476d1ce4e5b9U) >> shift];
        const auto lag = static_cast<std::uint32_t> (position) - latest;
        latest = static_cast<std::uint32_t> (position);
        if ((position & lookupMask) == 0 && ! repeat && lag >= shortestRepeat
            && std::cmp_less_equal (lag, longestSamples))
            tryLag (scan, position, static_cast<int> (lag), sensitivity);
    }
}

void RepeatDetector::tryLag (const Scan& scan, std::int64_t position, int lag, double sensitivity) noexcept
{
    const auto& input = scan.audio;
    const auto earliest = std::max (scan.pending.start, position - 16 * shortestRepeat);
    auto start = position + 1;
    while (start > earliest && input[start - 1] == input[start - 1 - lag])
        --start;
    if (position + 1 - start < shortestRepeat)
        return;

    const auto original = start - lag;
    const auto isDropout = start > earliest && ! scan.damage.has ({ start - 2, position + 1 }, Damage::any)
                           && Activity (scan, { start, position + 1 }).heldShare() < 0.5f
                           && Activity (scan, { original - shortestRepeat, original }).heldShare() < 0.5f
                           && hasSeam (input, start, lag, sensitivity)
                           && isProgramme (Activity (scan, { start - programmeSamples, start + 1 }));
    repeat = Repeat { { start, start }, lag, isDropout };
}

bool RepeatDetector::hasSeam (const Ring<float>& input, std::int64_t start, int lag, double sensitivity) noexcept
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
    const auto& input = scan.audio;
    auto& [copy, lag, isDropout] = *repeat;
    const auto knownEnd = copy.end;
    while (copy.end < scan.end && input[copy.end] == input[copy.end - lag])
        ++copy.end;

    if (isDropout && copy.length() > longestSamples)
    {
        isDropout = false;
        if (copy.start >= scan.pending.start)
            unmarkDropout (scan, copy);
    }
    if (isDropout)
        markDropout (scan, { knownEnd, copy.end });
    if (copy.end < scan.end)
        repeat.reset();
}
} // namespace sincere
