#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Repair/Damage.h"
#include "Engine/SampleRange.h"
#include "Engine/SolvedNoise.h"
#include "Engine/Timing.h"

#include <array>
#include <cmath>
#include <limits>

namespace sincere
{
/// One channel's recent audio and what is known of it. Detectors mark damage on it and solvers write their
/// posteriors to it, so they all share one look-ahead. Positions count from the last reset; before 0 is silence.
///
///     ... history, final ... | pending().start ... may still change ... | end()
///
/// The first tick of the pending range is released as soon as every step has had its turn.
class Track
{
public:
    /// What is known of one whole tick.
    struct TickSummary
    {
        /// Every kind that was ever marked in it.
        Damage kinds = Damage::none;
        bool hasPosterior = false;
        bool tooLong = false;
        SolvedNoise noise;
    };

    Track (const Timing&, int channelIndex);
    void reset() noexcept;

    /// Takes the next tick, and the largest magnitude in it, which must be finite.
    void append (std::span<const float> tick, float peak) noexcept;

    int channel() const noexcept { return channelNumber; }
    std::int64_t end() const noexcept { return endPosition; }

    /// What to add to a position in the newest tick to place it on the timeline.
    std::int64_t timelineOffset() const noexcept { return toTimeline; }
    void setTimelineOffset (std::int64_t offset) noexcept { toTimeline = offset; }

    SampleRange newestTick() const noexcept { return { endPosition - tickSamples, endPosition }; }
    SampleRange pending() const noexcept { return { endPosition - pendingSamples, endPosition }; }

    /// The oldest position that can still be read: at least 300 ms before the pending range, 700 ms in `master`.
    std::int64_t oldest() const noexcept { return endPosition - estimates.capacity() + tickSamples; }

    /// The input, with zeros for missing samples that arrived as such.
    const Ring<float>& received() const noexcept { return inputs; }

    /// The posterior mean. It is the input until a solver says otherwise.
    const Ring<float>& estimate() const noexcept { return estimates; }

    float varianceAt (std::int64_t position) const noexcept { return variances[position]; }
    Damage damageAt (std::int64_t position) const noexcept { return damage[position]; }
    const TickSummary& summaryAt (std::int64_t position) const noexcept { return summaries[position >> tickShift]; }

    /// The first position in the range with one of these kinds, or the range's end. Skips clean ticks whole.
    std::int64_t findDamage (SampleRange range, Damage kinds) const noexcept
    {
        return range.start < lastMarkedOfAll ? searchForDamage (range, kinds) : range.end;
    }

    bool hasDamage (SampleRange range, Damage kinds) const noexcept { return findDamage (range, kinds) < range.end; }

    /// The first unbroken run of these kinds in the range; empty if there is none.
    SampleRange findRun (SampleRange, Damage kinds) const noexcept;

    /// One past the latest sample that was ever marked with one of these kinds: a quick way to see that all is quiet.
    std::int64_t lastMarked (Damage kinds) const noexcept
    {
        return kinds == Damage::any ? lastMarkedOfAll : lastMarkedAmong (kinds);
    }

    // The calls below ignore whatever lies outside the pending range.

    /// Marking as Damage::none also restores the input.
    void mark (SampleRange, Damage kind) noexcept;

    /// Every solver's answer passes here, so this is the last guard against one that has broken down. A mean that is
    /// no number, or is 40 dB above all the input so far, gives way to the input, with a wide interval.
    void setPosterior (std::int64_t position, float mean, float variance) noexcept
    {
        if (position < endPosition - pendingSamples || position >= endPosition || position < 0)
            return;

        const auto largestMean = largestMeanOverPeak * inputPeak, widest = std::max (largestMean * largestMean, 1.0f);
        const auto isPlausible = std::abs (mean) <= largestMean;
        estimates[position] = isPlausible ? mean : inputs[position];
        variances[position] = isPlausible && variance <= widest ? std::max (variance, 0.0f) : inputPeak * inputPeak;
        summaries[position >> tickShift].hasPosterior = true;
    }

    /// Flags damage that was faded out because it is too long to repair.
    void flagTooLong (SampleRange) noexcept;

    /// Says that the estimates in these ticks already allow for the noise.
    void setSolvedNoise (SampleRange, SolvedNoise) noexcept;

private:
    static constexpr std::int64_t never = std::numeric_limits<int>::min();
    static constexpr float largestMeanOverPeak = 100.0f;

    std::int64_t searchForDamage (SampleRange, Damage kinds) const noexcept;
    std::int64_t lastMarkedAmong (Damage kinds) const noexcept;

    SampleRange writable (SampleRange range) const noexcept
    {
        return range.within (pending()).within ({ 0, endPosition });
    }

    template <typename Change>
    void changeSummaries (SampleRange, Change) noexcept;

    int channelNumber, tickSamples, tickShift, pendingSamples;
    Ring<float> inputs, estimates, variances;
    Ring<Damage> damage;
    Ring<TickSummary> summaries;
    std::array<std::int64_t, 6> lastMarkedByKind {};
    std::int64_t lastMarkedOfAll = never;
    std::int64_t endPosition = 0, toTimeline = 0;
    float inputPeak = 0.0f;
};
} // namespace sincere
