#include "Engine/Repair/DamageMap.h"

#include <utility>

namespace sincere
{
DamageMap::DamageMap (int minimumCapacity)
    : samples (std::max (minimumCapacity, cellSamples)), cells (samples.capacity() / cellSamples)
{
    lastMarkedByKind.fill (never);
}

void DamageMap::reset() noexcept
{
    samples.clear();
    cells.clear();
    lastMarkedByKind.fill (never);
    lastMarkedOfAll = never;
    raggednessBySide = {};
}

void DamageMap::admit (SampleRange range) noexcept
{
    for (auto cell = (range.start + cellSamples - 1) >> cellShift; cell * cellSamples < range.end; ++cell)
        if (std::exchange (cells[cell], Damage::none) != Damage::none)
            std::fill_n (&samples[cell * cellSamples], cellSamples, Damage::none);
}

void DamageMap::mark (SampleRange range, Damage kind) noexcept
{
    for (auto position = range.start; position < range.end; ++position)
        samples[position] = kind;
    if (kind == Damage::none || range.isEmpty())
        return;

    for (auto cell = range.start >> cellShift; cell * cellSamples < range.end; ++cell)
        cells[cell] = cells[cell] | kind;
    auto& last = lastMarkedByKind[std::countr_zero (static_cast<unsigned> (kind))];
    last = std::max (last, range.end);
    lastMarkedOfAll = std::max (lastMarkedOfAll, last);
}

std::int64_t DamageMap::search (SampleRange range, Damage kinds) const noexcept
{
    const auto searchEnd = std::min (range.end, lastMarked (kinds));
    for (auto position = range.start; position < searchEnd; ++position)
    {
        if (! isAmong (cells[position >> cellShift], kinds))
            position |= cellSamples - 1;
        else if (is (position, kinds))
            return position;
    }
    return range.end;
}

SampleRange DamageMap::findRun (SampleRange range, Damage kinds) const noexcept
{
    const auto start = find (range, kinds);
    return extended ({ start, start }, kinds, { start, range.end });
}

SampleRange DamageMap::extended (SampleRange range, Damage kinds, SampleRange limits) const noexcept
{
    while (range.start > limits.start && is (range.start - 1, kinds))
        --range.start;
    while (range.end < std::min (limits.end, lastMarkedOfAll) && is (range.end, kinds))
        ++range.end;
    return range;
}

std::int64_t DamageMap::lastMarkedAmong (Damage kinds) const noexcept
{
    std::int64_t last = never;
    for (auto bits = static_cast<unsigned> (kinds); bits != 0; bits &= bits - 1)
        last = std::max (last, lastMarkedByKind[std::countr_zero (bits)]);
    return last;
}
} // namespace sincere
