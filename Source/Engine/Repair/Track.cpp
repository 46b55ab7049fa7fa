#include "Engine/Repair/Track.h"

namespace sincere
{
Track::Track (const Timing& timing, int channelIndex)
    : channelNumber (channelIndex), tickSamples (timing.tickSamples),
      tickShift (std::countr_zero (static_cast<unsigned> (tickSamples))),
      pendingSamples (timing.repairSamples + tickSamples),
      inputs (pendingSamples + tickSamples + timing.samplesIn (timing.window == Window::master ? 700.0 : 300.0)),
      estimates (inputs), variances (inputs), damage (inputs.capacity()), summaries (inputs.capacity() / tickSamples)
{
    lastMarkedByKind.fill (never);
}

void Track::reset() noexcept
{
    inputs.clear();
    estimates.clear();
    variances.clear();
    damage.clear();
    summaries.clear();
    lastMarkedByKind.fill (never);
    lastMarkedOfAll = never;
    endPosition = 0;
    inputPeak = 0.0f;
}

void Track::append (std::span<const float> tick, float peak) noexcept
{
    inputPeak = std::max (inputPeak, peak);
    inputs.write (endPosition, tick);
    estimates.write (endPosition, tick);

    // Clean audio never touches the variances or the marks, so they are cleared only where they were used.
    auto& summary = summaries[endPosition >> tickShift];
    if (summary.kinds != Damage::none)
        std::fill_n (&damage[endPosition], tickSamples, Damage::none);
    if (summary.hasPosterior)
        std::fill_n (&variances[endPosition], tickSamples, 0.0f);
    summary = {};

    endPosition += tickSamples;
}

std::int64_t Track::searchForDamage (SampleRange range, Damage kinds) const noexcept
{
    const auto searchEnd = std::min (range.end, lastMarked (kinds));
    for (auto position = range.start; position < searchEnd; ++position)
    {
        if (! isAmong (summaryAt (position).kinds, kinds))
            position |= tickSamples - 1;
        else if (isAmong (damage[position], kinds))
            return position;
    }
    return range.end;
}

SampleRange Track::findRun (SampleRange range, Damage kinds) const noexcept
{
    const auto start = findDamage (range, kinds);
    auto runEnd = start;
    while (runEnd < std::min (range.end, endPosition) && isAmong (damage[runEnd], kinds))
        ++runEnd;
    return { start, runEnd };
}

std::int64_t Track::lastMarkedAmong (Damage kinds) const noexcept
{
    std::int64_t last = never;
    for (auto bits = static_cast<unsigned> (kinds); bits != 0; bits &= bits - 1)
        last = std::max (last, lastMarkedByKind[std::countr_zero (bits)]);
    return last;
}

template <typename Change>
void Track::changeSummaries (SampleRange range, Change change) noexcept
{
    range = writable (range);
    if (! range.isEmpty())
        for (auto tick = range.start >> tickShift; tick <= (range.end - 1) >> tickShift; ++tick)
            change (summaries[tick]);
}

void Track::mark (SampleRange range, Damage kind) noexcept
{
    range = writable (range);
    for (auto position = range.start; position < range.end; ++position)
    {
        damage[position] = kind;
        if (kind == Damage::none)
            setPosterior (position, inputs[position], 0.0f);
    }

    if (kind != Damage::none && ! range.isEmpty())
    {
        changeSummaries (range, [kind] (TickSummary& summary) { summary.kinds = summary.kinds | kind; });
        auto& last = lastMarkedByKind[std::countr_zero (static_cast<unsigned> (kind))];
        last = std::max (last, range.end);
        lastMarkedOfAll = std::max (lastMarkedOfAll, last);
    }
}

void Track::flagTooLong (SampleRange range) noexcept
{
    changeSummaries (range, [] (TickSummary& summary) { summary.tooLong = true; });
}

void Track::setSolvedNoise (SampleRange range, SolvedNoise noise) noexcept
{
    changeSummaries (range, [noise] (TickSummary& summary) { summary.noise = noise; });
}
} // namespace sincere
