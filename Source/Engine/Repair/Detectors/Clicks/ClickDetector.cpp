#include "Engine/Repair/Detectors/Clicks/ClickDetector.h"

#include <cmath>
#include <numeric>

namespace sincere
{
namespace
{
/// More suspects than this in one step are noise, not clicks.
constexpr int mostSuspectsInStep = 2;

/// Detail further below the programme than this is not worth predicting, and would only raise false alarms.
constexpr double detectorFloorDb = -60.0;

/// A squared error this many times the usual makes a suspect, at the middle sensitivity.
constexpr double alarmRatio = 22.0;

/// Over the control's 100 points, the alarm moves by 5 dB and the odds by a factor of about 1000.
constexpr double middleSensitivity = 50.0, sensitivityToHalveAlarm = 60.0, logOddsPerSensitivity = 0.07;

constexpr double refitMs = 2.5, levelMemoryMs = 4.0;
constexpr int leastLevelMemorySamples = 64;

/// One outlier that was let through must not hide the next for long, so it counts as at most 20 dB over the level.
constexpr double largestErrorOverLevel = 100.0;

/// Up to 2 ms, but short enough to leave most of the look-ahead for the click.
int detectorOrder (ScanFormat format) noexcept
{
    return std::clamp (std::min (format.rate.samplesIn (2.0), format.lookAheadSamples / 6), 4,
                       ShortPrior::mostTaps - 1);
}
} // namespace

ClickDetector::ClickDetector (ScanFormat format)
    : stepSamples (format.stepSamples), refitSamples (format.rate.samplesIn (refitMs)),
      levelShare (1.0 * stepSamples / std::max (format.rate.samplesIn (levelMemoryMs), leastLevelMemorySamples)),
      prior (format.rate, detectorOrder (format), detectorFloorDb),
      judge (format.rate.hz, format.lookAheadSamples, stepSamples, prior.order()),
      history (format.rate.hz, judge.lookAheadSamples()),
      cleaned (prior.fitSamples() + judge.lookAheadSamples() + judge.lookBackSamples() + 2 * stepSamples),
      samples (stepSamples + prior.order()), errors (stepSamples)
{
}

void ClickDetector::reset() noexcept
{
    cleaned.clear();
    history.reset();
    level = 0.0;
    cursor = refitAt = copiedEnd = 0;
}

void ClickDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (! settings.repairClicks || scan.damage.lastMarked (Damage::thinned) > scan.end - cleaned.capacity())
        return;

    if (copiedEnd < scan.newest.start)
        copiedEnd = scan.end - cleaned.capacity();
    for (; copiedEnd < scan.end; ++copiedEnd)
        cleaned[copiedEnd] = scan.audio[copiedEnd];

    const auto dueEnd = scan.end - judge.lookAheadSamples();
    const SampleRange due { dueEnd - stepSamples, dueEnd };
    if (due.start >= refitAt || refitAt == 0)
    {
        prior.fit (cleaned, due.start);
        refitAt = due.start + refitSamples;
    }

    findErrors (due);
    const auto threshold =
        alarmRatio * std::exp2 ((middleSensitivity - settings.sensitivity) / sensitivityToHalveAlarm) * level;
    cursor = std::max (cursor, due.start);
    for (int suspects = 0; cursor < due.end && suspects < mostSuspectsInStep; ++cursor)
    {
        const auto error = errors[cursor - due.start];
        if (error * error <= threshold)
            continue;
        cursor = examine (scan, cursor, settings.sensitivity);
        findErrors (due);
        ++suspects;
    }

    followLevel();
}

void ClickDetector::followLevel() noexcept
{
    double sum = 0.0;
    for (const auto error : errors)
        sum += std::min (error * error, largestErrorOverLevel * std::max (level, prior.errorVariance()));
    level += levelShare * (sum / stepSamples - level);
}

void ClickDetector::findErrors (SampleRange range) noexcept
{
    for (std::size_t n = 0; n < samples.size(); ++n)
        samples[n] = cleaned[range.start - prior.order() + static_cast<std::int64_t> (n)];
    prior.findErrors (samples, errors);
}

/// Returns the last position that need not be looked at again.
std::int64_t ClickDetector::examine (Scan& scan, std::int64_t onset, double sensitivity) noexcept
{
    const auto nextOnset = onset + prior.order() / 4;
    auto suspect = judge.examine (scan, cleaned, prior, onset);
    if (! suspect)
        return nextOnset;

    history.compare (scan.audio, *suspect);
    const auto logOdds = logOddsOf (*suspect, judge) + history.priorLogOdds (*suspect)
                         + (sensitivity - middleSensitivity) * logOddsPerSensitivity;
    history.remember (scan.audio, *suspect, logOdds);
    if (! (logOdds > 0.0))
        return nextOnset;

    const auto click = suspect->range;
    scan.mark ({ click.start, suspect->lull.start }, Damage::click);
    scan.mark ({ suspect->lull.end, click.end }, Damage::click);
    for (auto position = click.start; position < click.end; ++position)
        cleaned[position] = judge.repairedAt (position);
    return std::max (onset, click.end - 1);
}
} // namespace sincere
