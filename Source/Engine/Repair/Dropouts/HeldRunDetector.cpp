#include "Engine/Repair/Dropouts/HeldRunDetector.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int shortestRun = 5, nearSamples = 12;

/// Clipping or other damage at a run's edge hides how the audio moved there.
bool isHidden (const Activity& near) noexcept
{
    return near.steps < nearSamples / 3;
}
} // namespace

HeldRunDetector::HeldRunDetector (const Timing& timing)
    : tickSamples (timing.tickSamples), longestSamples (timing.samplesIn (longestDropoutMs) + shortestRun),
      beforeSamples (timing.samplesIn (12.0)), afterSamples (std::max (2 * nearSamples, timing.samplesIn (2.0)))
{
}

void HeldRunDetector::reset() noexcept
{
    runStart = 0;
    suspect.reset();
}

void HeldRunDetector::advance (Track& track, const Model& model) noexcept
{
    if (! model.settings.repairDropouts || track.lastMarked (Damage::thinned) > track.end() - longestSamples)
    {
        if (suspect && suspect->run.start >= track.pending().start)
            takeBack (track);
        suspect.reset();
        runStart = track.end();
        return;
    }

    requiredNats = static_cast<float> (45.0 - 0.3 * model.settings.sensitivity);
    scan (track);
    if (suspect)
        follow (track);
}

void HeldRunDetector::scan (Track& track) noexcept
{
    const auto& input = track.received();
    const auto tick = track.newestTick();
    for (auto position = tick.start; position < tick.end; ++position)
    {
        const auto isHeld = input[position] == input[position - 1] && track.damageAt (position) == Damage::none;
        runStart = isHeld ? runStart : position;
        if (suspect && suspect->isOpen)
        {
            suspect->isOpen = isHeld;
            suspect->run.end = isHeld ? position + 1 : position;
        }
        else if (position + 1 - runStart == shortestRun)
            open (track, { runStart, position + 1 });
    }
}

void HeldRunDetector::open (Track& track, SampleRange run) noexcept
{
    if (suspect)
        settle (track, run.start);

    // Silence, quiet passages and stepped waveforms end here, at little cost.
    const Activity near (track, { run.start - nearSamples, run.start + 1 });
    if (! isHidden (near) && near.heldShare() > 0.5f)
        return;

    const auto& input = track.received();
    const Activity far (track, { run.start - beforeSamples, run.start });
    const Side before { isHidden (near) ? far : near, far, std::abs (input[run.start] - input[run.start - 1]) };
    suspect = Suspect { .run = run, .value = input[run.start], .before = before, .markedEnd = run.start };
}

void HeldRunDetector::follow (Track& track) noexcept
{
    const auto run = suspect->run;
    const auto isReleased = run.start < track.pending().start;
    const auto isMarked = suspect->markedEnd > run.start;
    if (! isReleased && run.length() > longestSamples)
    {
        takeBack (track);
        suspect.reset();
        return;
    }

    // Until the far side is known, it is taken to mirror the near one.
    if (isMarked || (! isReleased && isDropout (suspect->before)))
    {
        markDropout (track, { std::max (suspect->markedEnd, firstLostSample()), run.end });
        suspect->markedEnd = run.end;
    }

    const auto isLastChance = run.start < track.pending().start + tickSamples;
    if (! suspect->isOpen && (isLastChance || track.end() >= run.end + afterSamples))
        settle (track, std::min (track.end(), run.end + afterSamples));
}

void HeldRunDetector::settle (Track& track, std::int64_t contextEnd) noexcept
{
    const auto run = suspect->run;
    auto isLost = suspect->markedEnd > run.start;
    if (run.start >= track.pending().start)
    {
        // The step out of the run counts only if its last sample is unmarked. The rest may hold a repair by now.
        if (suspect->markedEnd == run.end)
            unmarkDropout (track, { --suspect->markedEnd, run.end });
        const Activity near (track, { run.end - 1, std::min (contextEnd, run.end + nearSamples) });
        const Activity far (track, { run.end, contextEnd });
        const Side after { isHidden (near) ? far : near, far, std::abs (track.received()[run.end] - suspect->value) };
        isLost = run.length() <= longestSamples && isDropout (after.far.steps < nearSamples ? suspect->before : after);
    }

    if (isLost)
        markDropout (track, { std::max (suspect->markedEnd, firstLostSample()), run.end });
    else
        takeBack (track);
    suspect.reset();
}

/// Only its own marks: a short run may also lie inside a repeated buffer.
void HeldRunDetector::takeBack (Track& track) noexcept
{
    unmarkDropout (track, { suspect->run.start, suspect->markedEnd });
}

bool HeldRunDetector::isDropout (const Side& after) const noexcept
{
    const auto& before = suspect->before;
    const auto value = suspect->value;

    // A peak that was flattened is the extreme of its surroundings, and is entered and left without a break.
    const auto isExtreme = value >= std::max (before.far.highest, after.far.highest)
                           || value <= std::min (before.far.lowest, after.far.lowest);
    if (isExtreme
        && std::max (before.jump, after.jump) < 2.0f * std::max (before.far.largestStep, after.far.largestStep))
        return false;

    // A sound that dies away into silence, or swells out of it, was not cut off.
    const auto edgeStep = std::min (before.near.meanStep(), after.near.meanStep());
    if (before.near.meanStep() < 0.04f * before.far.meanStep() || after.near.meanStep() < 0.04f * after.far.meanStep()
        || edgeStep < 0.003f * std::max (before.far.meanStep(), after.far.meanStep()))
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
