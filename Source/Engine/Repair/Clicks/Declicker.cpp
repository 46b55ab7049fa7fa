#include "Engine/Repair/Clicks/Declicker.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Clicks/ClickLookalikes.h"

namespace sincere
{
namespace
{
/// Detail further below the programme than this is not worth predicting, and would only raise false alarms.
constexpr double detectorFloorDb = -60.0;

/// A squared error this many times the usual makes a suspect, at the middle sensitivity. Among clicks it is worth
/// the time to examine fainter ones, such as those in a fricative.
constexpr double alarmRatio = 18.0, alarmRatioAmongClicks = 12.0;

/// A smooth click raises several errors a little, so this share of the sum of the last few raises the alarm too.
constexpr int slowAlarmSamples = 12;
constexpr double slowAlarmShare = 0.4;

/// The ripples after a transient that was left alone are passed over, up to this share of its squared error.
constexpr double alarmOverLeftAlone = 0.5;

/// Over the control's 100 points, the alarm moves by 5 dB and the odds by a factor of about 8000.
constexpr double middleSensitivity = 50.0, sensitivityToHalveAlarm = 60.0, logOddsPerSensitivity = 0.09;

/// The prior is at most this old when a suspect is examined, and this old while there are no clicks.
constexpr double freshPriorMs = 2.5, idlePriorMs = 10.0;

constexpr double levelMemoryMs = 4.0;
constexpr int leastLevelMemorySamples = 64;

/// One outlier that was let through must not hide the next for long, so it counts as at most 20 dB over the level.
constexpr double largestErrorOverLevel = 100.0;

/// The next suspect lies at least this share of a window on, unless it is far larger. That bounds the work.
constexpr double windowShareToNextSuspect = 0.4;

/// A change of fewer standard deviations than this is lost in the prediction error, and is not worth making.
constexpr double leastChangeDeviations = 1.2;

/// Enough for the clicks within the refiner's reach.
constexpr int mostClicksWaiting = 16;

/// The posterior is surer than it should be. With these, 95% intervals hold about that share of real audio.
constexpr double clickVarianceFactor = 1.5, variancePerSquaredChange = 0.01;

/// A click whose peak is 10 dB under the programme's RMS gains nothing from a second answer, and has no thump to hear.
constexpr double loudClickOverPower = 0.1;

/// The prior's memory, as far as its taps allow.
constexpr double detectorMemoryMs = 2.0;

int detectorOrder (SampleRate rate) noexcept
{
    return std::min (rate.samplesIn (detectorMemoryMs), ShortPrior::mostTaps - 1);
}
} // namespace

Declicker::Declicker (ScanFormat chosen, int channelIndex, const ClickNetworks::Weights& weights)
    : format (chosen), index (channelIndex), freshSamples (format.rate.samplesIn (freshPriorMs)),
      idleSamples (format.rate.samplesIn (idlePriorMs)),
      levelShare (1.0 * format.stepSamples / std::max (format.rate.samplesIn (levelMemoryMs), leastLevelMemorySamples)),
      prior (format.rate, detectorOrder (format.rate), detectorFloorDb), survey (format, prior.order()),
      history (format.rate.hz, survey.aheadSamples), networks (weights), banded (survey.longestSamples),
      refiner (format, survey), thumps (format), click (survey.longestSamples),
      answer (std::max (survey.longestSamples, thumps.longestSamples())),
      samples (slowAlarmSamples + format.stepSamples + prior.order()), errors (slowAlarmSamples + format.stepSamples),
      alarms (format.stepSamples), changes (ClickRefiner::mostSamples), recent (samples.size()),
      thump (thumps.longestSamples())
{
    for (int count = 0; count < mostClicksWaiting; ++count)
        waiting.emplace_back (survey.longestSamples);
}

void Declicker::reset() noexcept
{
    history.reset();
    networks.reset();
    refiner.reset();
    thumps.reset();
    level = 0.0;
    queued = refined = 0;
    cursor = 0;
    fitEnd = neverFitted;
}

void Declicker::process (Region& region, const Settings& settings, PosteriorClient& client) noexcept
{
    const auto& channel = region.channels[index];
    const auto dueEnd = region.extent.end - survey.aheadSamples;
    const SampleRange due { dueEnd - format.stepSamples, dueEnd };
    if (! settings.repairClicks || channel.damage.lastMarked (Damage::thinned) > due.start - 2 * prior.fitSamples())
    {
        refined = queued;
        thumps.reset();
        return;
    }

    if (due.start >= fitEnd + (history.hasClicks() ? freshSamples : idleSamples))
        refit (channel, due.start);

    // With little look-ahead, a faint suspect's window would cut short a click that follows it.
    const auto takesFaint = history.hasClicks() && survey.aheadSamples > survey.longestSamples;
    const auto threshold = (takesFaint ? alarmRatioAmongClicks : alarmRatio)
                           * std::exp2 ((middleSensitivity - settings.sensitivity) / sensitivityToHalveAlarm) * level;
    findAlarms (channel, due);
    for (cursor = std::max<std::int64_t> ({ cursor, due.start, survey.leadInSamples }); cursor < due.end;)
    {
        const auto alarm = std::find_if (alarms.begin() + (cursor - due.start), alarms.end(),
                                         [threshold] (double value) { return value > threshold; });
        cursor = due.start + (alarm - alarms.begin());
        if (cursor == due.end)
            break;
        if (*alarm <= alarmOverLeftAlone * history.leftAloneNear (cursor))
        {
            ++cursor;
            continue;
        }
        if (due.start >= fitEnd + freshSamples)
        {
            refit (channel, due.start);
            findAlarms (channel, due);
            continue;
        }
        const auto [isRepaired, samplesToNext] = examine (region, cursor, settings, client);
        if (isRepaired)
            findAlarms (channel, due);
        cursor += samplesToNext;
    }
    followLevel();

    refineOldest (region, client);
    if (thumps.advance (channel.mean, region.extent.end))
        removeThump (region, client);
}

void Declicker::refit (const Region::Channel& channel, std::int64_t end) noexcept
{
    prior.fit (channel.mean, fitEnd = end);
    history.listen (prior, end);
}

void Declicker::followLevel() noexcept
{
    const auto largest = largestErrorOverLevel * std::max (level, prior.errorVariance());
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t n = slowAlarmSamples; n < errors.size(); ++n)
        sum += errors[n] < largest ? errors[n] : largest;
    level += levelShare * (sum / format.stepSamples - level);
}

/// Leaves the squared errors, and for each sample the larger of its own and a share of the last few.
void Declicker::findAlarms (const Region::Channel& channel, SampleRange range) noexcept
{
    const auto start = range.start - slowAlarmSamples - prior.order();
    channel.mean.read (start, recent);
    std::ranges::copy (recent, samples.begin());
    prior.findErrors (samples, errors);
    runVectorised (
        [squares = std::span (errors), result = std::span (alarms)]() noexcept
        {
            for (auto& value : squares)
                value *= value;
#pragma omp simd
            for (std::size_t n = 0; n < result.size(); ++n)
            {
                double sum = 0.0;
                for (int k = 1; k <= slowAlarmSamples; ++k)
                    sum += slowAlarmShare * squares[n + k];
                result[n] = sum > squares[n + slowAlarmSamples] ? sum : squares[n + slowAlarmSamples];
            }
        });
}

/// Takes the suspect out if it is a click.
Declicker::Verdict Declicker::examine (Region& region, std::int64_t onset, const Settings& settings,
                                       PosteriorClient& client) noexcept
{
    auto& channel = region.channels[index];
    const SampleRange reach { onset - prior.order(), std::min (onset + survey.longestSamples, region.extent.end) };
    const auto spacing = static_cast<int> (
        std::lround (windowShareToNextSuspect * std::min (survey.longestSamples, survey.aheadSamples)));
    if (isBesideOtherDamage (channel.damage, reach, onset))
        return { false, spacing };

    survey.measure (channel.mean, prior, onset, region.extent.end);
    const auto transient = survey.transientWithin (spacing);

    // A pulse in digital silence may be meant, unless the sound around that has clicks too.
    const auto allowsSilence = history.hasClicks() && survey.isInSilence();
    if (! solve() || isCorner (channel, click, region.extent.end, allowsSilence))
    {
        history.passOver (onset, transient.peakError);
        return { false, transient.samples };
    }

    const auto partner = static_cast<std::size_t> (index ^ 1);
    if (partner < region.channels.size() && settings.link != Link::off && ! settings.isRadio())
        survey.compareWith (region.channels[partner].observed, prior);
    survey.remove (click, prior);
    survey.compareWithCycles (channel.observed, channel.mean);
    const auto fade = static_cast<float> (history.barFadeAt (onset));
    history.compare (channel.observed, onset, survey);

    const auto logOdds = review (networks.classify (survey.features, fade), onset, click, survey, prior);
    const auto isClick = allowsSilence || logOdds > (middleSensitivity - settings.sensitivity) * logOddsPerSensitivity;
    history.remember (channel.observed, isClick ? survey.peakError : transient.peakError, isClick);
    if (! isClick)
        return { false, transient.samples };
    repair (region, client);
    return { true, spacing };
}

void Declicker::repair (Region& region, PosteriorClient& client) noexcept
{
    auto& channel = region.channels[index];
    if (survey.isWhite() && click.endByEvidence (banded))
        findMean();
    banded.findVariances();
    for (int i = 0; i < click.size(); ++i)
        click.variance[i] = survey.usualError * banded.variance (i);

    click.trim (leastChangeDeviations * std::sqrt (survey.usualError));
    int loudest = 0;
    for (int i = 0; i < click.size(); ++i)
    {
        channel.damage.mark ({ click.positionOf (i), click.positionOf (i) + 1 }, Damage::click);
        loudest = std::abs (click.excess[i]) > std::abs (click.excess[loudest]) ? i : loudest;
    }
    subtract (region, click, click.excess, client);

    const auto peak = std::abs (click.excess[loudest]);
    if (peak * peak < loudClickOverPower * survey.power)
        return;
    thumps.offer (click.positionOf (loudest), peak);
    if (click.size() <= ClickRefiner::mostSamples && queued < refined + waiting.size())
        std::swap (click, waiting[queued++ % waiting.size()]);
}

/// The posterior mean of the noise in the window. False if there is none.
bool Declicker::solve() noexcept
{
    click.origin = survey.window().start;
    click.errorVariance = survey.usualError;
    const auto shapes = networks.estimateNoise (survey.features);
    click.findNoisySamples (shapes, survey.stride);
    if (click.size() == 0)
        return false;

    click.setNoise (shapes, survey.stride, survey.filterGain);
    findMean();
    return true;
}

void Declicker::findMean() noexcept
{
    banded.factor (prior.filter(), survey.windowErrors(), click.offsets, click.precisions);
    for (int i = 0; i < click.size(); ++i)
        click.excess[i] = banded.excess (i);
}

/// Samples that have since been found to be other damage are left to its solver.
void Declicker::subtract (Region& region, const Click& noise, std::span<const double> excess,
                          PosteriorClient& client) noexcept
{
    const auto& channel = region.channels[index];
    const auto changeAt = [&] (int i)
    { return channel.observed[noise.positionOf (i)] - channel.mean[noise.positionOf (i)] + excess[i]; };
    double meanSquareChange = 0.0;
    for (int i = 0; i < noise.size(); ++i)
        meanSquareChange += changeAt (i) * changeAt (i) / noise.size();

    answer.start (noise.range());
    for (int i = 0; i < noise.size(); ++i)
        if (const auto position = noise.positionOf (i); channel.damage[position] == Damage::click)
            answer.set (position, channel.mean[position] - excess[i],
                        clickVarianceFactor * noise.variance[i]
                            + variancePerSquaredChange * (changeAt (i) * changeAt (i) + meanSquareChange));
    client.take (index, answer);
}

void Declicker::refineOldest (Region& region, PosteriorClient& client) noexcept
{
    if (refined == queued)
        return;
    auto& oldest = waiting[refined % waiting.size()];
    const auto& channel = region.channels[index];
    const auto end = region.extent.end;
    const auto isReleased = oldest.origin < end - format.lookAheadSamples - format.stepSamples;
    if (! isReleased && ! refiner.prepare (channel.mean, end, oldest))
        return;

    auto isDone = isReleased || channel.damage.has (refiner.context(), Damage::gap | Damage::clipped);
    if (! isDone)
    {
        isDone = refiner.refine (channel.mean, oldest, changes);
        subtract (region, oldest, changes, client);
    }
    refined += isDone ? 1 : 0;
}

void Declicker::removeThump (Region& region, PosteriorClient& client) noexcept
{
    auto& channel = region.channels[index];
    const auto range = thumps.range();
    if (channel.damage.has (range, Damage::gap | Damage::clipped))
        return;

    auto [variance, decayPerSample] = thumps.write (thump);
    channel.damage.mark (range, Damage::click);
    answer.start (range);
    for (auto position = range.start; position < range.end; ++position, variance *= decayPerSample)
        answer.set (position, channel.mean[position] - thump[position - range.start],
                    channel.variance[position] + variance);
    client.take (index, answer);
}
} // namespace sincere
