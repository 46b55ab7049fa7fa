#include "Engine/Repair/Solvers/Gaps/ToeplitzSolver.h"

#include <functional>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
constexpr Cost costPerFrameSample = 1.0, costPerSpanSample = 8.0;

// From the most to the least that is worth doing.
constexpr std::array<ToeplitzSolver::Rounds, 7> roundsForLongSpan {
    { { 3, 2, 2, 2 }, { 0, 4, 2, 2 }, { 0, 3, 1, 1 }, { 0, 2, 1, 0 }, { 0, 2, 0, 0 }, { 0, 0, 2, 0 }, { 0, 0, 1, 0 } }
};
constexpr std::array<ToeplitzSolver::Rounds, 3> roundsForShortSpan {
    { { 0, 1, 1, 1 }, { 0, 0, 1, 1 }, { 0, 0, 0, 1 } }
};
constexpr int firstRoundsOfDraft = 2;

/// This much of the digital silence next to a span is solved with it, so that the rest is too far off to matter.
constexpr double freedSilenceMs = 15.0;

/// A longer context is surer of itself than it should be, as it takes more of the audio to be stationary.
constexpr double varianceByContextExponent = 0.7;

/// The remainder looks smaller than it is, as the regression was fitted to the same frames.
constexpr double weightOfHelped = 0.5;

// Set so that 95% intervals cover about 95% of real audio. With few contexts their disagreement says little.
constexpr double wideningOfShortSpan = 1.7, wideningOfManyContexts = 0.75, wideningPerDisagreement = 1.5;
constexpr int manyContexts = 3;

/// A prior that is learnt with the gap also fits noise, and carries a loud side into a quiet gap. On real audio, a mean
/// is too large once its variance passes this share of its power, and about twice too large at three times its power.
/// That is not so of one that another channel helped with, or that had time for few contexts.
constexpr double trustedVarianceShare = 0.8, shrinkagePerVarianceShare = 0.5;
} // namespace

ToeplitzSolver::ToeplitzSolver (SampleRate sampleRate, Config chosen)
    : Solver (chosen.longestSpanSamples), rate (sampleRate), config (chosen),
      regression (rate, config.longestFrameSamples), prior (config.longestFrameSamples),
      spanPosterior (config.longestSpanSamples, config.mostDenseSamples), samples (config.longestFrameSamples),
      mean (config.longestSpanSamples), meanSum (mean), varianceSum (mean)
{
    islands.reserve (config.mostDenseSamples);
}

std::optional<Cost> ToeplitzSolver::plan (const Region& region) noexcept
{
    const auto& damage = region.channels[job.channel].damage;
    span = job.target;
    avoidSilence (region);
    islands.clear();
    for (auto position = job.target.start; position < job.target.end; ++position)
        if (! damage.is (position, Damage::gap))
            islands.push_back (static_cast<int> (position - span.start));

    isShort = span.length() <= rate.samplesIn (shortSpanMs);
    const auto firstChoice = job.isDraft ? firstRoundsOfDraft : config.usesLongestContext ? 0 : 1;
    for (const auto& choice : isShort ? roundsForShortSpan : std::span (roundsForLongSpan).subspan (firstChoice))
    {
        rounds = choice;
        if (totalCost() > job.effort)
            continue;
        weightSum = energySum = 0.0;
        contextsDone = contextsInPass = 0;
        isHelped = hasHelp = false;
        chooseContextFrom (0);
        return totalCost() + planHelp (region);
    }
    return std::nullopt;
}

/// Help takes only the effort that is left over, so a channel that gets none is solved exactly as if it were alone.
Cost ToeplitzSolver::planHelp (const Region& region) noexcept
{
    const auto& damage = region.channels[job.channel].damage;
    if (! job.assumptions.channelsHelp || job.isDraft || isShort
        || isAmong (damage[job.target.start - 1] | damage[job.target.end], Damage::gap))
        return 0.0;

    const auto alone = totalCost();
    const auto cost = regression.start (region, job.channel, span, widestFrame());
    if (regression.isFinished() || alone + cost > job.effort)
        return 0.0;
    stage = Stage::regression;
    hasTimeAlone = 2.0 * alone + cost <= job.effort;
    return cost + (hasTimeAlone ? alone : 0.0);
}

void ToeplitzSolver::avoidSilence (const Region& region) noexcept
{
    const auto widest = widestFrame();
    const auto sound = region.soundAround (job.channel, span, widest);
    const auto freed =
        std::min<std::int64_t> (rate.samplesIn (freedSilenceMs), (config.longestSpanSamples - span.length()) / 2);
    span.start -= sound.start == span.start && sound.start > widest.start ? freed : 0;
    span.end += sound.end == span.end && sound.end < widest.end ? freed : 0;
    job.context = { std::min (sound.start, span.start), std::max (sound.end, span.end) };
}

int ToeplitzSolver::contextSamples (std::size_t index) const noexcept
{
    const auto length = static_cast<int> (span.length());
    return std::min (rate.samplesIn (contextsMs[index]) + length, (config.longestFrameSamples - length) / 2);
}

SampleRange ToeplitzSolver::frameFor (std::size_t index) const noexcept
{
    return job.context.within ({ span.start - contextSamples (index), span.end + contextSamples (index) });
}

Cost ToeplitzSolver::totalCost() const noexcept
{
    const auto length = static_cast<int> (span.length());
    auto total = 2.0 * costPerSpanSample * length;
    for (std::size_t index = 0; index < contextsMs.size(); ++index)
    {
        const auto frameLength = static_cast<int> (frameFor (index).length());
        const auto round =
            ContextPrior::costOf (frameLength) + SpanPosterior::costOf (length, static_cast<int> (islands.size()));
        total += rounds[index] > 0 ? costPerFrameSample * frameLength + rounds[index] * round : 0.0;
    }
    return total;
}

Cost ToeplitzSolver::nextStepCost() const noexcept
{
    switch (stage)
    {
        case Stage::regression:
            return regression.nextStepCost();
        case Stage::frame:
            return costPerFrameSample * static_cast<double> (frameFor (context).length());
        case Stage::prior:
            return prior.nextStepCost();
        case Stage::posterior:
            return spanPosterior.nextStepCost();
        default:
            return costPerSpanSample * static_cast<double> (span.length());
    }
}

void ToeplitzSolver::chooseContextFrom (std::size_t index) noexcept
{
    for (context = index; context < contextsMs.size() && rounds[context] == 0;)
        ++context;
    stage = context < contextsMs.size() ? Stage::frame : Stage::average;
}

void ToeplitzSolver::cutShort() noexcept
{
    if (stage < Stage::average)
        stage = contextsDone > 0 ? Stage::average : Stage::write;
}

bool ToeplitzSolver::step (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    switch (stage)
    {
        case Stage::regression:
            regression.step (region);
            isHelped = hasHelp = regression.hasPrediction();
            stage = regression.isFinished() ? Stage::frame : stage;
            break;
        case Stage::frame:
            loadFrame (channel);
            stage = Stage::prior;
            break;
        case Stage::prior:
            prior.step();
            if (! prior.isFinished())
                break;
            spanPosterior.start (prior.precision(), prior.gradient(), islands);
            stage = Stage::posterior;
            break;
        case Stage::posterior:
            spanPosterior.step();
            if (spanPosterior.isFinished())
                finishRound();
            break;
        case Stage::average:
            finishAverage();
            stage = Stage::write;
            break;
        case Stage::write:
            write (channel);
            return true;
    }
    return false;
}

void ToeplitzSolver::loadFrame (const Region::Channel& channel) noexcept
{
    const auto length = static_cast<int> (span.length());
    for (int n = 0; n < length && contextsInPass == 0; ++n)
    {
        const auto isInTarget = span.start + n >= job.target.start && span.start + n < job.target.end;
        mean[n] = (isInTarget ? channel.mean[span.start + n] : 0.0) - predictedAt (n);
    }
    if (contextsDone == 0)
    {
        std::fill_n (meanSum.begin(), length, 0.0);
        std::fill_n (varianceSum.begin(), length, 0.0);
    }

    const auto range = frameFor (context);
    const auto frame = std::span (samples).first (range.length());
    channel.mean.read (range.start, frame);
    if (isHelped)
        std::ranges::transform (frame, regression.prediction (range), frame.begin(), std::minus());
    prior.setFrame (frame, static_cast<int> (span.start - range.start), length);
    std::copy_n (mean.begin(), length, prior.span().begin());

    static constexpr std::array noError { 0.0 };
    prior.start (contextsInPass > 0 ? spanPosterior.missingLags() : std::span (noError).first (isShort ? 1 : 0));
    roundsLeft = rounds[context];
}

void ToeplitzSolver::finishRound() noexcept
{
    const auto estimate = prior.span();
    const auto excess = spanPosterior.excess();
    for (std::size_t n = 0; n < estimate.size(); ++n)
        mean[n] = estimate[n] -= excess[n];

    if (--roundsLeft > 0)
    {
        prior.start (spanPosterior.missingLags());
        stage = Stage::prior;
        return;
    }
    addToAverage();
    chooseContextFrom (context + 1);
    if (stage == Stage::average && std::exchange (isHelped, false) && hasTimeAlone)
    {
        contextsInPass = 0;
        chooseContextFrom (0);
    }
}

double ToeplitzSolver::predictedAt (std::size_t indexInSpan) const noexcept
{
    return isHelped ? regression.prediction (span)[indexInSpan] : 0.0;
}

void ToeplitzSolver::addToAverage() noexcept
{
    const auto variance = spanPosterior.variance();
    const auto totalVariance =
        std::reduce (variance.begin(), variance.end()) * std::pow (contextSamples (context), varianceByContextExponent);
    const auto weight = (isHelped ? weightOfHelped : 1.0) / (totalVariance * totalVariance);
    for (std::size_t n = 0; n < variance.size(); ++n)
    {
        const auto whole = mean[n] + predictedAt (n);
        meanSum[n] += weight * whole;
        varianceSum[n] += weight * variance[n];
        energySum += weight * whole * whole;
    }
    weightSum += weight;
    ++contextsDone;
    ++contextsInPass;
}

void ToeplitzSolver::finishAverage() noexcept
{
    const auto length = span.length();
    const auto sums = std::span (meanSum).first (length);
    const auto energyOfSum = std::transform_reduce (sums.begin(), sums.end(), sums.begin(), 0.0);
    const auto disagreement = energySum - energyOfSum / weightSum;
    meanPower = energyOfSum / (weightSum * weightSum * static_cast<double> (length));
    widening = (isShort                          ? wideningOfShortSpan
                : contextsInPass >= manyContexts ? wideningOfManyContexts
                                                 : 1.0)
               + wideningPerDisagreement * std::max (disagreement, 0.0)
                     / std::reduce (varianceSum.begin(), varianceSum.begin() + length);
}

void ToeplitzSolver::write (const Region::Channel& channel) noexcept
{
    if (contextsDone == 0 || ! std::isfinite (widening))
        return;

    // Part of a longer gap was solved as if the rest were observed, so the variance that it has already is the truer.
    const auto [start, end] = job.target;
    const auto isWhole = ! isAmong (channel.damage[start - 1] | channel.damage[end], Damage::gap);
    const auto mayShrink = isWhole && contextsDone >= manyContexts && ! isShort && ! hasHelp && meanPower > 0.0;
    answer.start (job.target);
    for (auto position = start; position < end; ++position)
    {
        const auto n = static_cast<int> (position - span.start);
        const auto variance = widening * varianceSum[n] / weightSum;
        const auto excessShare = mayShrink ? std::max (variance / meanPower - trustedVarianceShare, 0.0) : 0.0;
        const auto gain = 1.0 / (1.0 + shrinkagePerVarianceShare * excessShare);
        if (channel.damage.is (position, Damage::gap))
            answer.set (position, gain * meanSum[n] / weightSum,
                        isWhole ? variance : std::max<double> (variance, channel.variance[position]));
    }
}
} // namespace sincere
