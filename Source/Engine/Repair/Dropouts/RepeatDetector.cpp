#include "Engine/Repair/Dropouts/RepeatDetector.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr int shortestRepeat = 16, lookupInterval = 8, seamContext = 64;

/// The size of the difference of this order that ends at the position.
float differenceAt (const Ring<float>& input, std::int64_t position, int order) noexcept
{
    float sum = 0.0f, weight = 1.0f;
    for (int k = 0; k <= order; ++k)
    {
        sum += weight * input[position - k];
        weight *= static_cast<float> (k - order) / static_cast<float> (k + 1);
    }
    return std::abs (sum);
}

/// Higher differences see a break in smoother programme, and lower ones see it through noise.
bool hasSeam (const Ring<float>& input, std::int64_t start, int lag, float requiredRatio) noexcept
{
    for (int order = 1; order <= 4; ++order)
    {
        float usual = 0.0f;
        for (int n = 1; n <= seamContext; ++n)
            usual += differenceAt (input, start - n, order) / seamContext;

        const auto original = differenceAt (input, start - lag, order);
        const auto seam = std::max (differenceAt (input, start, order), differenceAt (input, start + 1, order));
        if (seam > requiredRatio * usual
            && seam > 2.0f * std::max (original, differenceAt (input, start + 1 - lag, order)))
            return true;
    }
    return false;
}

bool isProgramme (const Activity& activity) noexcept
{
    return activity.heldShare() < 0.5f && activity.meanStep() > 2.0f * activity.resolution;
}
} // namespace

RepeatDetector::RepeatDetector (const Timing& timing)
    : longestSamples (timing.samplesIn (longestDropoutMs) + 2),
      latestByHash (std::bit_ceil (2 * static_cast<std::size_t> (longestSamples)))
{
}

void RepeatDetector::reset() noexcept
{
    std::fill (latestByHash.begin(), latestByHash.end(), 0);
    repeat.reset();
}

void RepeatDetector::advance (Track& track, const Model& model) noexcept
{
    if (! model.settings.repairDropouts || track.lastMarked (Damage::thinned) > track.end() - longestSamples)
    {
        repeat.reset();
        return;
    }

    if (repeat)
        follow (track);
    const auto wasFollowing = repeat.has_value();
    search (track, model.settings.sensitivity);
    if (repeat && ! wasFollowing)
        follow (track);
}

void RepeatDetector::search (const Track& track, double sensitivity) noexcept
{
    const auto& input = track.received();
    const auto tick = track.newestTick();
    const auto shift = 64 - std::countr_zero (latestByHash.size());

    // Each sample is shifted out of the hash after four more.
    const auto rolled = [&input] (std::uint64_t hash, std::int64_t position)
    { return (hash << 16) + std::bit_cast<std::uint32_t> (input[position]) * 0x9e3779b97f4a7c15U; };

    std::uint64_t hash = 0;
    for (auto position = tick.start - 3; position < tick.start; ++position)
        hash = rolled (hash, position);

    for (auto position = tick.start; position < tick.end; ++position)
    {
        hash = rolled (hash, position);
        auto& latest = latestByHash[(hash * 0xbf58476d1ce4e5b9U) >> shift];
        const auto lag = static_cast<std::uint32_t> (position) - latest;
        latest = static_cast<std::uint32_t> (position);
        if (position % lookupInterval == 0 && ! repeat && lag >= shortestRepeat
            && std::cmp_less_equal (lag, longestSamples))
            tryLag (track, position, static_cast<int> (lag), sensitivity);
    }
}

void RepeatDetector::tryLag (const Track& track, std::int64_t position, int lag, double sensitivity) noexcept
{
    const auto& input = track.received();
    const auto earliest = std::max (track.pending().start, position - 16 * shortestRepeat);
    auto start = position + 1;
    while (start > earliest && input[start - 1] == input[start - 1 - lag])
        --start;
    if (position + 1 - start < shortestRepeat)
        return;

    const auto requiredRatio = static_cast<float> (5.0 * std::exp2 ((50.0 - sensitivity) / 50.0));
    const auto original = start - lag;
    const auto isDropout = start > earliest && ! track.hasDamage ({ start - 2, position + 1 }, Damage::any)
                           && Activity (track, { start, position + 1 }).heldShare() < 0.5f
                           && Activity (track, { original - shortestRepeat, original }).heldShare() < 0.5f
                           && hasSeam (input, start, lag, requiredRatio)
                           && isProgramme (Activity (track, { start - 4 * seamContext, start + 1 }));
    repeat = Repeat { { start, start }, lag, isDropout };
}

void RepeatDetector::follow (Track& track) noexcept
{
    const auto& input = track.received();
    auto& [copy, lag, isDropout] = *repeat;
    const auto knownEnd = copy.end;
    while (copy.end < track.end() && input[copy.end] == input[copy.end - lag])
        ++copy.end;

    if (isDropout && copy.length() > longestSamples)
    {
        isDropout = false;
        if (copy.start >= track.pending().start)
            unmarkDropout (track, copy);
    }
    if (isDropout)
        markDropout (track, { knownEnd, copy.end });
    if (copy.end < track.end())
        repeat.reset();
}
} // namespace sincere
