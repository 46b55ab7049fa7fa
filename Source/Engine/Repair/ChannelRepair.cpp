#include "Engine/Repair/ChannelRepair.h"

#include "Engine/Dsp/Vectorised.h"

#include <bit>
#include <cmath>

namespace sincere
{
namespace
{
/// 200 dB above full scale. Anything larger is not audio, and its square would overflow further on.
constexpr float largestSample = 1e10f;

bool isAudio (float sample) noexcept
{
    return std::abs (sample) <= largestSample;
}

/// NaN if any sample is: without their signs, floats are in the order of their bits, and NaN comes last.
SINCERE_VECTORISED float largestMagnitude (std::span<const float> samples) noexcept
{
    std::int32_t largest = 0;
    for (const auto sample : samples)
        largest = std::max (largest, std::bit_cast<std::int32_t> (sample) & 0x7fffffff);
    return std::bit_cast<float> (largest);
}

/// Uniform in 0 to 100 and fixed by the position: SplitMix64's output function.
double lotteryPercent (std::int64_t timelinePosition) noexcept
{
    auto bits = (static_cast<std::uint64_t> (timelinePosition) + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return static_cast<double> ((bits ^ (bits >> 31)) >> 11) * (100.0 * 0x1p-53);
}
} // namespace

ChannelRepair::ChannelRepair (const Timing& timing, int channel, Pace pace)
    : track (timing, channel), detectors (makeDetectors (timing)), solvers (makeSolvers (timing, pace)),
      events (timing), observed (timing.tickSamples), kinds (timing.tickSamples)
{
}

void ChannelRepair::reset() noexcept
{
    track.reset();
    events.reset();
    for (auto* steps : { &detectors, &solvers })
        for (auto& step : *steps)
            step->reset();
}

void ChannelRepair::receive (std::span<float> tick, std::int64_t timelinePosition, std::span<const SampleRange> marked,
                             double keepPercent) noexcept
{
    track.setTimelineOffset (timelinePosition - track.end());
    const SampleRange onTimeline { timelinePosition, timelinePosition + std::ssize (tick) };
    auto mark = std::partition_point (marked.begin(), marked.end(),
                                      [&] (const SampleRange& range) { return range.end <= onTimeline.start; });
    const auto hasMarks = mark != marked.end() && mark->start < onTimeline.end;
    if (const auto peak = largestMagnitude (tick); ! hasMarks && keepPercent >= 100.0 && isAudio (peak))
    {
        track.append (tick, peak);
        return;
    }

    for (std::size_t n = 0; n < tick.size(); ++n)
    {
        const auto position = timelinePosition + static_cast<std::int64_t> (n);
        while (mark != marked.end() && mark->end <= position)
            ++mark;

        const auto isMissing = ! isAudio (tick[n]) || (mark != marked.end() && mark->start <= position);
        const auto isDiscarded = lotteryPercent (position) >= keepPercent;
        kinds[n] = isMissing ? Damage::missing : isDiscarded ? Damage::thinned : Damage::none;
        tick[n] = isAudio (tick[n]) ? tick[n] : 0.0f;
        observed[n] = kinds[n] == Damage::none ? tick[n] : 0.0f;
    }

    track.append (observed, largestMagnitude (observed));
    auto position = track.newestTick().start;
    for (auto run = kinds.begin(); run != kinds.end();)
    {
        const auto runEnd = std::find_if (run, kinds.end(), [run] (Damage kind) { return kind != *run; });
        if (*run != Damage::none)
            track.mark ({ position, position + (runEnd - run) }, *run);
        position += runEnd - run;
        run = runEnd;
    }
}

void ChannelRepair::release (const Model& model, std::span<float> tick) noexcept
{
    for (auto& detector : detectors)
        detector->advance (track, model);

    if (track.lastMarked (Damage::any) > track.oldest())
        for (auto& solver : solvers)
            solver->advance (track, model);
    track.estimate().read (released().start, tick);
}

void ChannelRepair::readVariance (std::span<float> tick) const noexcept
{
    auto position = released().start;
    for (auto& variance : tick)
        variance = track.varianceAt (position++);
}

void ChannelRepair::readStandIn (std::span<float> tick) const noexcept
{
    const auto gain = solvedNoise().standInGain;
    auto position = released().start;
    for (auto& sample : tick)
    {
        sample = track.estimate()[position];
        if (track.damageAt (position) == Damage::none)
            sample += gain * (track.received()[position] - sample);
        ++position;
    }
}

void ChannelRepair::reportEvents (std::int64_t timelineOffset, RepairListener& listener) noexcept
{
    events.collect (track, released(), timelineOffset, listener);
}

SampleRange ChannelRepair::released() const noexcept
{
    return { track.pending().start, track.pending().start + std::ssize (observed) };
}
} // namespace sincere
