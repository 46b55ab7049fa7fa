#include "Engine/Repair/Detectors/Clips/Unwrapper.h"

#include <cmath>

namespace sincere
{
namespace
{
/// Of every integer format, from -1 to 1.
constexpr float integerRange = 2.0f;

/// Half a cycle of 20 Hz.
constexpr double longestOverMs = 25.0;

/// For this long after a sure over, likely ones are taken too, and without waiting for their end.
constexpr double trustMs = 5000.0;

/// Steep audio can hide part of a jump, so smaller steps than half the range are looked at.
constexpr float leastJump = 0.7f;

/// A jump is likely if this is all that it leaves unexplained.
constexpr float likelyError = 0.7f;

/// It is sure if what it leaves is within a few of the steps just before it. Those must be small beside a jump, but
/// larger than the dither on a square wave.
constexpr int stepsBeforeJump = 32;
constexpr float sureErrorOverStep = 3.0f, largestCalmStep = 0.5f, largestDitherStep = 0x1p-12f;
} // namespace

Unwrapper::Unwrapper (SampleRate rate)
    : longestOverSamples (rate.samplesIn (longestOverMs)), trustSamples (rate.samplesIn (trustMs)),
      offsets (longestOverSamples + 1)
{
}

void Unwrapper::reset() noexcept
{
    over = {};
    lostAt = trustedUntil = unwrappedEnd = 0;
}

void Unwrapper::unwrap (Region::Channel& channel, Ring<Outcome>& outcomes, SampleRange newest,
                        SampleRange pending) noexcept
{
    const auto& observed = channel.observed;
    if (over.offset == 0.0f && extremesOf (observed, { newest.start - 1, newest.end }).largestStep < leastJump)
        return;

    for (auto position = newest.start; position < newest.end; ++position)
    {
        const auto previous = observed[position - 1] - (over.isApplied ? over.offset : 0.0f);
        const auto isInteger = std::max (std::abs (previous), std::abs (observed[position])) <= 1.0f
                               && ! channel.damage.is (position, absentKinds);
        if (isInteger && std::abs (observed[position] - previous) >= leastJump)
            weighJump (observed, position);

        const auto isClosed = over.offset == 0.0f;
        if (! isClosed && isInteger && over.range.length() < longestOverSamples)
        {
            over.range = { over.range.isEmpty() ? position : over.range.start, position + 1 };
            over.isApplied = over.isApplied || (over.range.length() == 1 && over.isSure && position < trustedUntil);
            offsets[position] = over.offset;

            // It may be sound audio after an over that steep audio hid, and then it soon crosses zero.
            over.isLikely = over.isLikely && std::abs (observed[position] + over.offset) < integerRange;
            if (over.isApplied)
                apply (channel, outcomes, { position, position + 1 }, true);
            continue;
        }
        if (over.range.isEmpty())
            continue;

        const auto isWrapped = isClosed && (over.isSure || (over.isLikely && position < trustedUntil));
        if (isWrapped != over.isApplied)
            apply (channel, outcomes, over.range.within (pending), isWrapped);
        if (isWrapped && over.isSure)
            trustedUntil = position + trustSamples;
        lostAt = isWrapped ? lostAt : position;
        over = {};
    }
}

void Unwrapper::weighJump (const Ring<float>& observed, std::int64_t position) noexcept
{
    const auto unwrappedAt = [&] (std::int64_t n)
    { return observed[n] + (! over.isApplied && ! over.range.isEmpty() && n >= over.range.start ? offsets[n] : 0.0f); };

    // Earlier jumps that were left must not hide this one.
    const auto stepTo = [&] (std::int64_t n)
    {
        const auto step = unwrappedAt (n) - unwrappedAt (n - 1);
        return std::abs (step) < integerRange - largestCalmStep ? step : 0.0f;
    };

    // Each step is predicted from the last, as far as steps have lately been alike.
    auto largestStep = 0.0f, likeness = 0.0f, energy = largestDitherStep;
    for (auto n = position - stepsBeforeJump; n < position; ++n)
    {
        largestStep = std::max (largestStep, std::abs (stepTo (n)));
        likeness += stepTo (n) * stepTo (n - 1);
        energy += (stepTo (n) * stepTo (n) + stepTo (n - 1) * stepTo (n - 1)) / 2.0f;
    }
    const auto lack = unwrappedAt (position - 1) + likeness / energy * stepTo (position - 1) - observed[position];
    const auto offset = integerRange * std::round (lack / integerRange), error = std::abs (lack - offset);
    if (over.offset == 0.0f && (error >= likelyError || (offset != 0.0f && ! isAnchored (observed, position))))
        lostAt = position;
    if (offset == over.offset || lostAt == position)
        return;

    over.offset = offset;
    over.isLikely = over.isLikely && error < likelyError;
    over.isSure = over.isSure && error < std::min (likelyError, sureErrorOverStep * largestStep)
                  && largestStep > largestDitherStep && largestStep < largestCalmStep;
}

/// The jump that ends an unseen over looks like one that begins another. But an over seldom crosses zero.
bool Unwrapper::isAnchored (const Ring<float>& observed, std::int64_t position) const noexcept
{
    for (auto n = position - 1; n > lostAt; --n)
        if (observed[n] * observed[n - 1] <= 0.0f || position - n > longestOverSamples)
            return true;
    return false;
}

void Unwrapper::apply (Region::Channel& channel, Ring<Outcome>& outcomes, SampleRange range, bool isUnwrapped) noexcept
{
    for (auto position = range.start; position < range.end; ++position)
    {
        channel.mean[position] = channel.observed[position] += isUnwrapped ? offsets[position] : -offsets[position];
        channel.variance[position] = 0.0f;
        outcomes[position] = isUnwrapped ? Outcome::unwrapped : Outcome::unsolved;
    }

    // Its jumps may have been taken for other damage.
    channel.damage.mark (range, Damage::none);
    unwrappedEnd = std::max (unwrappedEnd, range.end);
}
} // namespace sincere
