#include "Engine/Repair/Clicks/ClickDetector.h"

#include <cmath>
#include <numeric>

namespace sincere
{
namespace
{
/// More suspects than this in one tick are noise, not clicks.
constexpr int mostSuspectsInTick = 2;

/// Detail further below the programme than this is not worth predicting, and would only raise false alarms.
constexpr double detectorFloorDb = -60.0;

/// A squared error this many times the usual makes a suspect, at the middle sensitivity.
constexpr double alarmRatio = 22.0;

constexpr double evidencePerSensitivity = 0.07, clickMemoryMs = 2000.0;

int detectorOrder (const Timing& timing) noexcept
{
    return timing.window == Window::live ? std::clamp (timing.samplesIn (0.35), 4, ShortPrior::mostTaps - 1)
                                         : std::clamp (timing.samplesIn (2.0), 12, ShortPrior::mostTaps - 1);
}
} // namespace

ClickDetector::ClickDetector (const Timing& timing)
    : tickSamples (timing.tickSamples), refitSamples (timing.samplesIn (2.5)),
      samplesPerMs (timing.sampleRateHz / 1000.0),
      levelShare (1.0 * tickSamples / std::max (timing.samplesIn (4.0), 64)),
      prior ({ timing.sampleRateHz }, detectorOrder (timing), detectorFloorDb), judge (timing, prior.order()),
      cleaned (prior.fitSamples() + judge.lookAheadSamples() + judge.lookBackSamples() + 2 * tickSamples),
      samples (tickSamples + prior.order()), errors (tickSamples)
{
}

void ClickDetector::reset() noexcept
{
    cleaned.clear();
    level = recentClicks = 0.0;
    cursor = refitAt = copiedEnd = latestSuspect = 0;
}

void ClickDetector::advance (Track& track, const Model& model) noexcept
{
    if (! model.settings.repairClicks || track.lastMarked (Damage::thinned) > track.end() - cleaned.capacity())
        return;

    if (copiedEnd < track.newestTick().start)
        copiedEnd = track.end() - cleaned.capacity();
    for (; copiedEnd < track.end(); ++copiedEnd)
        cleaned[copiedEnd] = track.received()[copiedEnd];

    const auto dueEnd = track.end() - judge.lookAheadSamples();
    const SampleRange due { dueEnd - tickSamples, dueEnd };
    if (due.start >= refitAt || refitAt == 0)
    {
        prior.fit (cleaned, due.start);
        refitAt = due.start + refitSamples;
    }

    findErrors (due);
    const auto threshold = alarmRatio * std::exp2 ((50.0 - model.settings.sensitivity) / 60.0) * level;
    cursor = std::max (cursor, due.start);
    for (int suspects = 0; cursor < due.end && suspects < mostSuspectsInTick; ++cursor)
    {
        const auto error = errors[cursor - due.start];
        if (error * error <= threshold)
            continue;
        cursor = examine (track, cursor, model.settings.sensitivity);
        findErrors (due);
        ++suspects;
    }

    followLevel();
}

void ClickDetector::followLevel() noexcept
{
    // One outlier that was let through must not hide the next for long.
    double sum = 0.0;
    for (const auto error : errors)
        sum += std::min (error * error, 100.0 * std::max (level, prior.errorVariance()));
    level += levelShare * (sum / tickSamples - level);
}

void ClickDetector::findErrors (SampleRange range) noexcept
{
    for (std::size_t n = 0; n < samples.size(); ++n)
        samples[n] = cleaned[range.start - prior.order() + static_cast<std::int64_t> (n)];
    prior.findErrors (samples, errors);
}

/// Returns the last position that need not be looked at again.
std::int64_t ClickDetector::examine (Track& track, std::int64_t onset, double sensitivity) noexcept
{
    const auto verdict = judge.examine (track, cleaned, prior, onset);
    const auto evidence = verdict.evidence + (sensitivity - 50.0) * evidencePerSensitivity;
    recentClicks *= std::exp (static_cast<double> (latestSuspect - onset) / (clickMemoryMs * samplesPerMs));
    latestSuspect = onset;

    // Where sure clicks have been frequent, a doubtful one is likelier too. A mistake costs more the longer it is.
    const auto lengthMs = static_cast<double> (verdict.range.length()) / samplesPerMs;
    const auto benefitOfDoubt =
        std::log1p (recentClicks) + std::min (std::log1p (recentClicks), 2.5) * (1.0 - lengthMs);
    if (! (evidence + benefitOfDoubt > 0.0))
        return onset + prior.order() / 4;
    recentClicks += evidence > 1.0 ? 1.0 : 0.0;

    const auto click = verdict.range;
    track.mark ({ click.start, verdict.lull.start }, Damage::click);
    track.mark ({ verdict.lull.end, click.end }, Damage::click);
    for (auto position = click.start; position < click.end; ++position)
        cleaned[position] = judge.repairedAt (position);
    return std::max (onset, click.end - 1);
}
} // namespace sincere
