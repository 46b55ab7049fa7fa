#include "Engine/Repair/RepairStage.h"

#include "Engine/Dsp/IsAudio.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Plausibility.h"

#include <bit>
#include <utility>

namespace sincere
{
namespace
{
/// Returns the largest magnitude, or NaN if any sample is: without their signs, floats are in the order of their bits,
/// and NaN comes last.
constexpr Vectorised copyTwice = [] (std::span<const float> samples, float* first, float* second) noexcept -> float
{
    std::int32_t largest = 0;
#pragma omp simd reduction(max : largest)
    for (std::size_t n = 0; n < samples.size(); ++n)
    {
        const auto sample = samples[n];
        const auto magnitude = std::bit_cast<std::int32_t> (sample) & 0x7fffffff;
        first[n] = second[n] = sample;
        largest = magnitude > largest ? magnitude : largest;
    }
    return std::bit_cast<float> (largest);
};

/// Uniform in 0 to 100 and fixed by the position: SplitMix64's output function.
double uniformPercentAt (std::int64_t timelinePosition) noexcept
{
    auto bits = (static_cast<std::uint64_t> (timelinePosition) + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return static_cast<double> ((bits ^ (bits >> 31)) >> 11) * (100.0 * 0x1p-53);
}
} // namespace

RepairStage::RepairStage (const Timing& timing, int channels, Pace pace)
    : plan (timing, channels), hasLookAhead (timing.stages.repair),
      tickShift (std::countr_zero (static_cast<unsigned> (plan.tickSamples))),
      region (plan.rate, channels,
              plan.historySamples + plan.lookAheadSamples + 2 * plan.tickSamples + DamageMap::cellSamples),
      scheduler (plan, channels, pace)
{
    const auto capacity = region.channels.front().mean.capacity();
    lanes.reserve (channels);
    for (int channel = 0; channel < channels; ++channel)
        lanes.push_back ({ Unwrapper (plan.rate), std::nullopt, std::nullopt, Ring<Outcome> (capacity),
                           Ring<TickNotes> (capacity >> tickShift), EventCollector (plan.rate, channel),
                           RoomTone (plan.rate, channel, plan.longestGapSamples, plan.lookAheadSamples) });
    if (pace == Pace::realTime)
        equip (true);
    for (int channel = 0; channel + 1 < channels; channel += 2)
        images.emplace_back (plan.rate, channel);
}

void RepairStage::equip (bool forClicks)
{
    if (! hasLookAhead)
        return;
    for (int channel = 0; auto& lane : lanes)
    {
        if (! lane.detectors)
            lane.detectors.emplace (plan.scanFormat(), plan.edges);
        if (forClicks && ! lane.declicker)
            lane.declicker.emplace (plan.scanFormat(), channel);
        ++channel;
    }
}

void RepairStage::reset() noexcept
{
    for (auto& channel : region.channels)
    {
        for (auto* samples : { &channel.observed, &channel.mean, &channel.variance })
            samples->clear();
        channel.damage.reset();
    }
    region.extent = {};

    for (auto& lane : lanes)
    {
        lane.unwrapper.reset();
        if (lane.detectors)
            lane.detectors->reset();
        if (lane.declicker)
            lane.declicker->reset();
        lane.outcomes.clear();
        lane.notes.clear();
        lane.events.reset();
        lane.roomTone.reset();
    }
    for (auto& image : images)
        image.reset();
    scheduler.reset();
}

void RepairStage::resume (std::span<const ChannelRails> rails)
{
    equip (false);
    for (std::size_t channel = 0; channel < std::min (rails.size(), lanes.size()); ++channel)
        if (auto& detectors = lanes[channel].detectors)
            detectors->resume (rails[channel]);
}

void RepairStage::process (const Ticks& input, std::int64_t timelinePosition, std::span<const SampleRange> marked,
                           const Model& model, const Ticks& output)
{
    const auto channels = static_cast<int> (lanes.size());
    const auto timelineOffset = timelinePosition - region.extent.end;
    region.extent.end += plan.tickSamples;
    region.extent.start = region.extent.end - region.channels.front().mean.capacity()
                          + std::max (plan.tickSamples, DamageMap::cellSamples);

    // The detectors rest while they are off. A tick with them off goes before and after, so that none is left half-way.
    static constexpr Settings off;
    const auto wereOn = std::exchange (detectorsAreOn, model.settings.findsDamage());
    const auto& settings = wereOn || region.extent.end == plan.tickSamples ? model.settings : off;
    const auto areAwake = wereOn || detectorsAreOn;
    for (int channel = 0; channel < channels; ++channel)
    {
        receive (channel, input[channel], timelinePosition, marked, model.settings.keepPercent);
        if (areAwake || hasRecentDamage (channel))
            detect (channel, settings);
        lanes[channel].roomTone.listen (region);
    }

    // The edges of any other damage look like a click, and a click is compared with the other channel.
    auto isDamaged = false;
    for (int channel = 0; channel < channels; ++channel)
    {
        if (auto& declicker = lanes[channel].declicker; areAwake && declicker)
            declicker->process (region, settings, *this);
        isDamaged = isDamaged || hasRecentDamage (channel);
    }

    if (isDamaged)
    {
        scheduler.advance (region, Assumptions::of (model, plan.rate, timelineOffset), *this);
        for (int channel = 0; channel < channels; ++channel)
            settleUntrusted (channel);
        if (model.settings.link != Link::off && ! model.settings.isRadio())
            for (auto& image : images)
                image.hold (region, released());
        if (model.settings.prior == Prior::adaptive && ! model.settings.isRadio())
            for (auto& lane : lanes)
                lane.roomTone.fill (region, released(), timelineOffset);
    }
    for (int channel = 0; channel < channels; ++channel)
        region.channels[channel].mean.read (released().start, output[channel]);
}

bool RepairStage::hasRecentDamage (int channel) const noexcept
{
    return region.channels[channel].damage.lastMarked (Damage::any) > pending().start - plan.historySamples;
}

void RepairStage::detect (int channel, const Settings& settings)
{
    auto& detectors = lanes[channel].detectors;
    if (! detectors || (settings.repairClicks && ! lanes[channel].declicker))
        equip (settings.repairClicks);
    if (! detectors)
        return;

    auto& data = region.channels[channel];
    Scan scan (data.observed, data.mean, data.damage, plan.scanFormat(), region.extent.end);
    if (settings.repairClips)
        lanes[channel].unwrapper.unwrap (data, lanes[channel].outcomes, scan.newest, scan.pending);
    if (settings.link != Link::off)
        scan.channels = region.channels;
    detectors->detect (scan, settings);

    restoreUndamaged (channel, scan.takenBack);
    if (! scan.markedLate.isEmpty())
        admitLate (channel, scan.markedLate);
}

void RepairStage::receive (int index, std::span<float> tick, std::int64_t timelinePosition,
                           std::span<const SampleRange> marked, double keepPercent) noexcept
{
    // Clean audio never touches the variances or the outcomes, so they are cleared only where they were used.
    auto& channel = region.channels[index];
    const auto start = region.extent.end - plan.tickSamples;
    if (std::exchange (lanes[index].notes[start >> tickShift], {}).hasAnswers
        || lanes[index].unwrapper.lastUnwrapped() > std::max (start - channel.mean.capacity(), std::int64_t { 0 }))
    {
        std::fill_n (&channel.variance[start], plan.tickSamples, 0.0f);
        std::fill_n (&lanes[index].outcomes[start], plan.tickSamples, Outcome::unsolved);
    }
    channel.damage.admit ({ start, region.extent.end });
    const auto largest = copyTwice (tick, &channel.observed[start], &channel.mean[start]);

    auto mark = std::partition_point (marked.begin(), marked.end(),
                                      [&] (const SampleRange& range) { return range.end <= timelinePosition; });
    const auto hasMarks = mark != marked.end() && mark->start < timelinePosition + plan.tickSamples;
    if (! hasMarks && keepPercent >= 100.0 && isAudio (largest))
        return;

    for (int n = 0; n < plan.tickSamples; ++n)
    {
        const auto onTimeline = timelinePosition + n, position = start + n;
        while (mark != marked.end() && mark->end <= onTimeline)
            ++mark;

        const auto isMissing = ! isAudio (tick[n]) || (mark != marked.end() && mark->start <= onTimeline);
        tick[n] = isAudio (tick[n]) ? tick[n] : 0.0f;
        if (! isMissing && uniformPercentAt (onTimeline) < keepPercent)
            continue;
        channel.observed[position] = channel.mean[position] = 0.0f;
        channel.damage.mark ({ position, position + 1 }, isMissing ? Damage::missing : Damage::thinned);
    }
}

void RepairStage::take (int index, const Posterior& posterior) noexcept
{
    auto& channel = region.channels[index];
    auto& lane = lanes[index];
    const auto open = pending().within ({ 0, region.extent.end });
    Plausibility plausibility (region, index, posterior, plan.longestGapSamples);

    for (auto run = posterior.findRun (open.start); ! run.isEmpty(); run = posterior.findRun (run.end))
    {
        // A solver's frames leak a little into digital silence. Keeping that out undoes no repair.
        const auto isPlausible = plausibility.admits (run);
        const auto isWithdrawn = ! isPlausible && ! plausibility.isAmidSilence();
        for (auto position = run.start; position < run.end; ++position)
        {
            auto& outcome = lane.outcomes[position];
            if (outcome == Outcome::solvedInPeak && posterior.outcome (position) != outcome)
                continue;

            // A gap stays too long, though its ends are solved.
            const auto isTooLong = outcome == Outcome::tooLong || posterior.outcome (position) == Outcome::tooLong;
            outcome = isTooLong ? Outcome::tooLong : isWithdrawn ? Outcome::withdrawn : posterior.outcome (position);
            lane.notes[position >> tickShift].hasAnswers = true;
            if (isPlausible)
            {
                channel.mean[position] = posterior.mean (position);
                channel.variance[position] = channel.withRaggedness (position, posterior.variance (position))
                                             + lane.notes[position >> tickShift].residuePower;
                continue;
            }

            // A missing sample has no input to go back to, and keeps its earlier answer.
            if (! channel.damage.is (position, Damage::missing | Damage::thinned))
                channel.mean[position] = channel.observed[position];
            channel.variance[position] = plausibility.varianceOfWithdrawn (position);
        }
    }

    const auto range = posterior.range().within (open);
    for (auto position = range.start; posterior.noise && position < range.end; position += plan.tickSamples)
        lane.notes[position >> tickShift].noise = *posterior.noise;
}

void RepairStage::restoreUndamaged (int index, SampleRange range) noexcept
{
    auto& channel = region.channels[index];
    for (auto position = range.start; position < range.end; ++position)
        if (channel.damage[position] == Damage::none)
        {
            channel.mean[position] = channel.observed[position];
            channel.variance[position] = 0.0f;
            lanes[index].outcomes[position] = Outcome::unsolved;
        }
}

/// The first answers have passed it by. Until a solver comes back, it is as unsure as the audio around is loud.
void RepairStage::admitLate (int index, SampleRange range) noexcept
{
    auto& channel = region.channels[index];
    const auto reach = plan.rate.samplesIn (LullFinder::sideMs / 2.0);
    const auto edge = std::min<std::int64_t> (range.length(), reach) / 4;
    const auto residue = extremesOf (channel.observed, { range.start + edge, range.end - edge }).peak;
    const auto sidePower = std::max (powerOf (channel.observed, { range.start - reach, range.start }),
                                     powerOf (channel.observed, { range.end, range.end + reach }));
    for (auto position = range.start; position < range.end; ++position)
    {
        lanes[index].notes[position >> tickShift].residuePower = residue * residue;
        channel.variance[position] = sidePower;
        lanes[index].outcomes[position] = Outcome::unsolved;
        lanes[index].notes[position >> tickShift].hasAnswers = true;
    }
    scheduler.revisit (index, channel.damage.extended (range, Damage::gap, pending()).start);
}

/// The soft edges of a dropout are part of it. Beside a range that the user marked or a NaN, the input stays.
void RepairStage::settleUntrusted (int index) noexcept
{
    auto& channel = region.channels[index];
    for (auto run = channel.damage.findRun (released(), Damage::untrusted); ! run.isEmpty();
         run = channel.damage.findRun ({ run.end, released().end }, Damage::untrusted))
    {
        const auto whole = channel.damage.extended (run, Damage::untrusted, region.extent);
        const auto isInDropout = isAmong (channel.damage[whole.start - 1] | channel.damage[whole.end], Damage::dropout);

        // With its end out of sight a dropout may be a mute or the end of the recording, so a whole fade into it stays.
        const auto mayBeMute = whole.length() > plan.edges.reachSamples
                               && channel.damage[whole.start - 1] != Damage::dropout
                               && channel.damage.is (region.extent.end - 1, Damage::dropout);
        channel.damage.mark (run, isInDropout && ! mayBeMute ? Damage::dropout : Damage::none);
        restoreUndamaged (index, run);
    }
}

void RepairStage::readVariance (int channel, std::span<float> tick) const noexcept
{
    region.channels[channel].variance.read (released().start, tick);
}

void RepairStage::readStandIn (int index, std::span<float> tick) const noexcept
{
    const auto& channel = region.channels[index];
    const auto gain = solvedNoise (index).standInGain;
    auto position = released().start;
    for (auto& sample : tick)
    {
        sample = channel.mean[position];
        if (channel.damage[position] == Damage::none)
            sample += gain * (channel.observed[position] - sample);
        ++position;
    }
}

void RepairStage::reportEvents (std::int64_t timelineOffset, RepairListener& listener) noexcept
{
    for (int channel = 0; channel < std::ssize (lanes); ++channel)
    {
        auto& lane = lanes[channel];
        const auto unwrappedEnd = lane.unwrapper.lastUnwrapped();
        if (lane.events.isOpen() || hasRecentDamage (channel) || unwrappedEnd > released().start)
            lane.events.collect (region.channels[channel], lane.outcomes, released(), unwrappedEnd, timelineOffset,
                                 listener);
    }
}

void RepairStage::finishEvents (RepairListener& listener) noexcept
{
    for (auto& lane : lanes)
        lane.events.finish (listener);
}
} // namespace sincere
