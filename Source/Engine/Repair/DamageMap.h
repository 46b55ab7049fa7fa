#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Repair/Damage.h"
#include "Engine/SampleRange.h"

#include <array>
#include <limits>

namespace sincere
{
/// The kind of damage of each sample of one channel: what detectors find, and what solvers are given.
class DamageMap
{
public:
    /// Searches pass over undamaged cells of this length whole.
    static constexpr int cellSamples = 64;

    explicit DamageMap (int minimumCapacity);
    void reset() noexcept;

    /// Forgets the oldest marks, to make room for these samples and the rest of their last cell.
    void admit (SampleRange) noexcept;
    void mark (SampleRange, Damage kind) noexcept;

    Damage operator[] (std::int64_t position) const noexcept { return samples[position]; }
    bool is (std::int64_t position, Damage kinds) const noexcept { return isAmong (samples[position], kinds); }

    /// The first position in the range with one of these kinds, or the range's end.
    std::int64_t find (SampleRange range, Damage kinds) const noexcept
    {
        return range.start < lastMarkedOfAll ? search (range, kinds) : range.end;
    }

    bool has (SampleRange range, Damage kinds) const noexcept { return find (range, kinds) < range.end; }

    /// The first unbroken run of these kinds in the range; empty if there is none.
    SampleRange findRun (SampleRange, Damage kinds) const noexcept;

    /// The range with the runs of these kinds that touch it, as far as they lie within `limits`.
    SampleRange extended (SampleRange, Damage kinds, SampleRange limits) const noexcept;

    /// One past the latest sample that was ever marked with one of these kinds: a quick way to see that all is quiet.
    std::int64_t lastMarked (Damage kinds) const noexcept
    {
        return kinds == Damage::any ? lastMarkedOfAll : lastMarkedAmong (kinds);
    }

    /// The standard deviation of the noise that came after the latest clipping. It is zero while the rails are exact.
    float raggedness() const noexcept { return std::max (raggednessBySide[0], raggednessBySide[1]); }
    void setRaggedness (Damage side, float deviation) noexcept
    {
        raggednessBySide[side == Damage::clippedHigh ? 0 : 1] = deviation;
    }

private:
    static constexpr std::int64_t never = std::numeric_limits<int>::min();
    static constexpr int cellShift = std::countr_zero (unsigned { cellSamples });

    std::int64_t search (SampleRange, Damage kinds) const noexcept;
    std::int64_t lastMarkedAmong (Damage kinds) const noexcept;

    /// A cell holds every kind that was ever marked in it.
    Ring<Damage> samples, cells;
    std::array<std::int64_t, std::bit_width (static_cast<unsigned> (Damage::any))> lastMarkedByKind {};
    std::int64_t lastMarkedOfAll = never;
    std::array<float, 2> raggednessBySide {};
};
} // namespace sincere
