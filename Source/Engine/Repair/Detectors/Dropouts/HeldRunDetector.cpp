#include "Engine/Repair/Detectors/Dropouts/HeldRunDetector.h"

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int shortestRun = 5, nearSamples = 12;

/// How much is looked at on each side of a run.
constexpr double beforeMs = 12.0, afterMs = 2.0;

/// A converter or a resampler can leave two samples at part level on the way into a dropout, which makes three steps.
constexpr int cutSteps = 3;

/// The log of the odds against a run being chance, at the lowest sensitivity, and how much less each point asks.
constexpr double mostRequiredNats = 45.0, natsPerSensitivity = 0.3;

/// Silence was faded, as by a gate or an envelope, if it is entered or left by steps under this share of the usual
/// ones, or under this share of the audio's swing, which a ramp of 1.5 ms keeps to.
constexpr float fadedShareOfStep = 0.2f, fadedShareOfSwing = 0.007f;

/// Audio that makes this share of its last moves in one step has switched to a level, as a square wave does.
constexpr float switchShare = 0.4f;

/// Audio whose steps at a run are under these shares of the steps on its own side, or on either, has died away.
constexpr float diedAwayShare = 0.04f, diedAwayShareOfEither = 0.003f;

/// A step this many times the largest nearby is a break.
constexpr float breakOverLargestStep = 2.0f;

/// The run's edge is at `position`, and the programme lies in `direction`, as far as the input goes.
float cutAt (const Scan& scan, std::int64_t position, int direction) noexcept
{
    float cut = 0.0f;
    for (int step = 0; step < cutSteps && position + direction < scan.end; ++step, position += direction)
        cut = std::max (cut, std::abs (scan.audio[position + direction] - scan.audio[position]));
    return cut;
}

/// A run of three has its ends equal. So has little else, but in audio of very few bits.
constexpr Vectorised mayHaveThreeEqual = [] (std::span<const float> samples) noexcept -> bool
{ return largestKey (std::ssize (samples) - 2, [&] (std::ptrdiff_t n) { return samples[n] == samples[n + 2]; }) > 0; };

/// Clipping or other damage at a run's edge hides how the audio moved there.
bool isHidden (const Activity& near) noexcept
{
    return near.steps < nearSamples / 3;
}
} // namespace

HeldRunDetector::HeldRunDetector (ScanFormat format)
    : stepSamples (format.stepSamples), longestSamples (format.rate.samplesIn (longestDropoutMs) + shortestRun),
      longestBurstSamples (format.rate.samplesIn (longestBurstMs)), beforeSamples (format.rate.samplesIn (beforeMs)),
      afterSamples (std::max (2 * nearSamples, format.rate.samplesIn (afterMs))), burst { 0, longestBurstSamples },
      rhythm (format.rate)
{
}

void HeldRunDetector::reset() noexcept
{
    runStart = 0;
    latestRun = {};
    burst = { 0, longestBurstSamples };
    rhythm.reset();
    suspect.reset();
}

void HeldRunDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (! settings.repairDropouts || scan.damage.lastMarked (Damage::thinned) > scan.end - longestSamples)
    {
        if (suspect && suspect->run.start >= scan.pending.start)
            takeBack (scan);
        suspect.reset();
        runStart = scan.end;
        return;
    }

    requiredNats = static_cast<float> (mostRequiredNats - natsPerSensitivity * settings.sensitivity);
    findRuns (scan);
    if (suspect)
        follow (scan);
}

void HeldRunDetector::findRuns (Scan& scan) noexcept
{
    const auto& input = scan.audio;
    auto step = scan.newest;

    // Unless a run can get long enough, only the one at the end matters.
    if (step.start - runStart + 2 < shortestRun && ! mayHaveThreeEqual (scan.newestSamples()))
        runStart = step.start = step.end - 2;
    for (auto position = step.start; position < step.end; ++position)
    {
        const auto isHeld = input[position] == input[position - 1] && scan.damage[position] == Damage::none;
        runStart = isHeld ? runStart : position;
        if (suspect && suspect->isOpen)
        {
            suspect->isOpen = isHeld;
            suspect->run.end = isHeld ? position + 1 : position;
        }
        else if (position + 1 - runStart == shortestRun)
            open (scan, { runStart, position + 1 });
        if (position + 1 - runStart >= shortestRun)
            latestRun = { runStart, position + 1 };
    }
}

void HeldRunDetector::open (Scan& scan, SampleRange run) noexcept
{
    if (suspect)
        settle (scan, run.start);
    noteRest (scan);

    // Silence, quiet passages and stepped waveforms end here, at little cost.
    const auto& input = scan.audio;
    const Activity near (scan, { run.start - nearSamples, run.start + 1 });
    const auto hasSwitched =
        input[run.start] != 0.0f && near.steps == nearSamples && near.largestStep > switchShare * near.stepSum;
    if (hasSwitched || rhythm.hasStepAt (run.start) || (! isHidden (near) && near.heldShare() > 0.5f))
        return;

    const Activity far (scan, { run.start - beforeSamples, run.start });
    const Side before { isHidden (near) ? far : near, far, std::abs (input[run.start] - input[run.start - 1]),
                        cutAt (scan, run.start, -1) };
    suspect = Suspect { .run = run, .value = input[run.start], .before = before, .markedEnd = run.start };
    if (run.start < burst.end)
        suspect->burstSamples = run.start - burst.start;
}

void HeldRunDetector::noteRest (const Scan& scan) noexcept
{
    const auto burstEnd =
        latestRun.end + std::min<std::int64_t> (longestBurstOverRest * latestRun.length(), longestBurstSamples);
    if (burstEnd > runStart && scan.damage[latestRun.end - 1] == Damage::none)
        burst = { latestRun.end, std::max (burst.end, burstEnd) };
}

/// When in doubt, because a run that follows a burst must be released before its end shows, it is a rest.
bool HeldRunDetector::isRest (bool isLastChance) const noexcept
{
    const auto& burstSamples = suspect->burstSamples;
    return burstSamples
           && ((isLastChance && suspect->isOpen) || *burstSamples < longestBurstOverRest * suspect->run.length());
}

void HeldRunDetector::follow (Scan& scan) noexcept
{
    const auto run = suspect->run;
    const auto isReleased = run.start < scan.pending.start;
    const auto isMarked = suspect->markedEnd > run.start;
    const auto isLastChance = run.start < scan.pending.start + stepSamples;
    if (! isReleased && (run.length() > longestSamples || isRest (isLastChance)))
    {
        takeBack (scan);
        suspect.reset();
        return;
    }

    // Until the far side is known, it is taken to mirror the near one. What may yet prove a rest is marked only
    // where there is time to take it all back.
    const auto mayMark = ! suspect->burstSamples || scan.pending.length() > longestSamples;
    if (isMarked || (! isReleased && mayMark && isDropout (suspect->before)))
    {
        markDropout (scan, { std::max (suspect->markedEnd, firstLostSample()), run.end });
        suspect->markedEnd = run.end;
    }

    if (! suspect->isOpen && (isLastChance || scan.end >= run.end + afterSamples))
        settle (scan, std::min (scan.end, run.end + afterSamples));
}

void HeldRunDetector::settle (Scan& scan, std::int64_t contextEnd) noexcept
{
    const auto run = suspect->run;
    auto isLost = suspect->markedEnd > run.start;
    if (run.start >= scan.pending.start)
    {
        // The step out of the run counts only if its last sample is unmarked. The rest may hold a repair by now.
        if (suspect->markedEnd == run.end)
            unmarkDropout (scan, { --suspect->markedEnd, run.end });
        const Activity near (scan, { run.end - 1, std::min (contextEnd, run.end + nearSamples) });
        const Activity far (scan, { run.end, contextEnd });
        const Side after { isHidden (near) ? far : near, far, std::abs (scan.audio[run.end] - suspect->value),
                           cutAt (scan, run.end - 1, 1) };

        // A run that slips into the next is one stair of a quiet stretch: dither, or a filter's tail in few bits.
        const auto isStair = after.far.steps < nearSamples && contextEnd < scan.end
                             && after.jump < diedAwayShare * suspect->before.far.meanStep();
        isLost = run.length() <= longestSamples && ! isRest (false) && ! isStair
                 && isDropout (after.far.steps < nearSamples ? suspect->before : after);
    }

    if (isLost && suspect->value == 0.0f && rhythm.isRest (scan, run))
        isLost = run.start < scan.pending.start;

    if (isLost)
    {
        markDropout (scan, { std::max (suspect->markedEnd, firstLostSample()), run.end });
        rhythm.noteMarked (run);
    }
    else
        takeBack (scan);
    suspect.reset();
}

/// Only its own marks: a short run may also lie inside a repeated buffer.
void HeldRunDetector::takeBack (Scan& scan) noexcept
{
    unmarkDropout (scan, { suspect->run.start, suspect->markedEnd });
}

bool HeldRunDetector::isDropout (const Side& after) const noexcept
{
    const auto& before = suspect->before;
    const auto value = suspect->value;

    // A peak that was flattened is the extreme of its surroundings, and is entered and left without a break.
    const auto isExtreme = value >= std::max (before.far.highest, after.far.highest)
                           || value <= std::min (before.far.lowest, after.far.lowest);
    if (isExtreme
        && std::max (before.jump, after.jump)
               < breakOverLargestStep * std::max (before.far.largestStep, after.far.largestStep))
        return false;

    // A sound that dies away into silence, or swells out of it, was not cut off.
    const auto isFaded = [value] (const Side& side)
    {
        const auto leastCut = std::max (fadedShareOfStep * std::max (side.far.meanStep(), side.near.largestStep),
                                        fadedShareOfSwing * (side.far.highest - side.far.lowest));
        return side.near.meanStep() < diedAwayShare * side.far.meanStep() || (value == 0.0f && side.cut < leastCut);
    };
    const auto edgeStep = std::min (before.near.meanStep(), after.near.meanStep());
    if (isFaded (before) || isFaded (after)
        || edgeStep < diedAwayShareOfEither * std::max (before.far.meanStep(), after.far.meanStep()))
        return false;

    // How likely programme like that on either side is to repeat one sample.
    const auto resolution = std::min (before.far.resolution, after.far.resolution);
    const auto chance = std::max ({ resolution / edgeStep, before.far.heldShare(), after.far.heldShare() });
    return chance < 0.5f && static_cast<float> (suspect->run.length() - 1) * -std::log (chance) > requiredNats;
}

std::int64_t HeldRunDetector::firstLostSample() const noexcept
{
    return suspect->run.start + (suspect->value == 0.0f ? 0 : 1);
}
} // namespace sincere
