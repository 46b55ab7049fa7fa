#include "Engine/Repair/Gaps/GapRepair.h"

#include "Engine/Repair/Gaps/Overshoot.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr double nanosecondsPerFrameSample = 1.0, nanosecondsPerSpanSample = 8.0;

/// No transform may take much longer than a tick's budget, so high rates get shorter contexts.
int longestFrameFor (const Timing& timing, int longestSpan) noexcept
{
    const auto isMaster = timing.window == Window::master;
    const auto affordable = (isMaster ? 58000 : 14500) * (timing.sampleRateHz > 50000.0 ? 2 : 1);
    const auto wanted = 2 * timing.samplesIn (GapRepair::contextsMs[isMaster ? 0 : 1]) + 3 * longestSpan;
    return std::max (std::min (affordable, wanted), 3 * longestSpan / 2);
}
} // namespace

GapRepair::GapRepair (const Timing& timing, int longestSpan, int mostIslandSamples)
    : samplesPerMs (timing.sampleRateHz / 1000.0), longestFrame (longestFrameFor (timing, longestSpan)),
      prior (longestFrame), posterior (longestSpan, mostIslandSamples),
      blend (timing.window == Window::master ? 192 : 128), samples (longestFrame), islands (mostIslandSamples),
      mean (longestSpan), meanSum (longestSpan), varianceSum (longestSpan)
{
}

int GapRepair::contextSamples (std::size_t index, std::int64_t spanLength) const noexcept
{
    const auto wanted = std::llround (contextsMs[index] * samplesPerMs) + spanLength;
    return static_cast<int> (std::min<std::int64_t> (wanted, (longestFrame - spanLength) / 2));
}

SampleRange GapRepair::frameFor (const Plan& planned, std::size_t index) const noexcept
{
    const auto reach = contextSamples (index, planned.span.length());
    return planned.usable.within ({ planned.span.start - reach, planned.span.end + reach });
}

double GapRepair::nanosecondsFor (const Plan& planned) const noexcept
{
    const auto spanLength = static_cast<int> (planned.span.length());
    auto total = 2.0 * nanosecondsPerSpanSample * spanLength;
    total += spanLength <= blend.longestSpan() ? 2.0 * ClickBlend::nanosecondsForStep (spanLength) : 0.0;
    for (std::size_t index = 0; index < contextsMs.size(); ++index)
    {
        const auto frameLength = static_cast<int> (frameFor (planned, index).length());
        if (planned.effort[index] > 0)
            total += nanosecondsPerFrameSample * frameLength
                     + planned.effort[index]
                           * (ContextPrior::nanosecondsFor (frameLength)
                              + SpanPosterior::nanosecondsFor (spanLength, planned.islandSamples));
    }
    return total;
}

double GapRepair::nanosecondsForStep() const noexcept
{
    if (stage == Stage::frame)
        return nanosecondsPerFrameSample * static_cast<double> (frameFor (plan, context).length());
    if (stage == Stage::blend)
        return ClickBlend::nanosecondsForStep (static_cast<int> (plan.span.length()));
    if (stage == Stage::average || stage == Stage::write)
        return nanosecondsPerSpanSample * static_cast<double> (plan.span.length());
    return stage == Stage::prior ? prior.nanosecondsForStep() : posterior.nanosecondsForStep();
}

void GapRepair::start (const Track& track, const Plan& planned) noexcept
{
    plan = planned;
    for (int n = 0, island = 0; n < plan.span.length(); ++n)
    {
        mean[n] = track.estimate()[plan.span.start + n];
        meanSum[n] = varianceSum[n] = 0.0;
        if (! isAmong (track.damageAt (plan.span.start + n), Damage::gap))
            islands[island++] = n;
    }
    weightSum = energySum = 0.0;
    isClick =
        plan.span.length() <= blend.longestSpan() && ! track.hasDamage (plan.span, Damage::missing | Damage::dropout);
    if (isClick)
        blend.start (static_cast<int> (plan.span.length()));
    chooseContextFrom (0);
}

void GapRepair::chooseContextFrom (std::size_t index) noexcept
{
    for (context = index; context < contextsMs.size() && plan.effort[context] == 0;)
        ++context;
    stage = context < contextsMs.size() ? Stage::frame : Stage::average;
}

void GapRepair::step (Track& track) noexcept
{
    switch (stage)
    {
        case Stage::frame:
            loadFrame (track);
            stage = Stage::prior;
            break;
        case Stage::prior:
            prior.step();
            if (! prior.isFinished())
                break;
            posterior.start (prior.precision(), prior.gradient(), std::span (islands).first (plan.islandSamples));
            stage = Stage::posterior;
            break;
        case Stage::posterior:
            posterior.step();
            if (posterior.isFinished())
                finishRound();
            break;
        case Stage::average:
            finishAverage (track);
            stage = isClick ? Stage::blend : Stage::write;
            break;
        case Stage::blend:
            blend.step();
            stage = blend.isFinished() ? Stage::write : stage;
            break;
        default:
            write (track);
            stage = Stage::idle;
    }
}

void GapRepair::loadFrame (const Track& track) noexcept
{
    const auto range = frameFor (plan, context);
    const auto frame = std::span (samples).first (range.length());
    track.estimate().read (range.start, frame);
    prior.setFrame (frame, static_cast<int> (plan.span.start - range.start), static_cast<int> (plan.span.length()));
    std::copy_n (mean.begin(), plan.span.length(), prior.span().begin());
    static constexpr std::array noError { 0.0 };
    const auto firstLags = std::span (noError).first (plan.isShort ? 1 : 0);
    prior.start (weightSum > 0.0 ? posterior.missingLags() : firstLags);
    roundsLeft = plan.effort[context];
}

void GapRepair::finishRound() noexcept
{
    const auto estimate = prior.span();
    const auto excess = posterior.excess();
    for (std::size_t n = 0; n < estimate.size(); ++n)
        mean[n] = estimate[n] -= excess[n];

    if (--roundsLeft > 0)
    {
        prior.start (posterior.missingLags());
        stage = Stage::prior;
        return;
    }
    addToAverage();
    chooseContextFrom (context + 1);
}

void GapRepair::addToAverage() noexcept
{
    // A longer context is surer of itself than it should be, as it takes more of the audio to be stationary.
    const auto variance = posterior.variance();
    const auto contextLength = contextSamples (context, plan.span.length());
    const auto doubt = std::reduce (variance.begin(), variance.end()) * std::pow (contextLength, 0.7);
    const auto weight = 1.0 / (doubt * doubt);
    for (std::size_t n = 0; n < variance.size(); ++n)
    {
        meanSum[n] += weight * mean[n];
        varianceSum[n] += weight * variance[n];
        energySum += weight * mean[n] * mean[n];
    }
    weightSum += weight;
    if (isClick)
        blend.addCovariance (posterior.fullCovariance(), weight);
}

void GapRepair::finishAverage (const Track& track) noexcept
{
    const auto length = plan.span.length();
    const auto sums = std::span (meanSum).first (length);
    const auto disagreement =
        energySum - std::transform_reduce (sums.begin(), sums.end(), sums.begin(), 0.0) / weightSum;

    // Set so that 95% intervals cover about 95% of real audio. With few contexts their disagreement says little.
    const auto contexts =
        std::count_if (plan.effort.begin(), plan.effort.end(), [] (int rounds) { return rounds > 0; });
    const auto calibration = plan.isShort ? 1.7 : contexts < 3 ? 1.0 : 0.75;
    widening = calibration
               + 1.5 * std::max (disagreement, 0.0) / std::reduce (varianceSum.begin(), varianceSum.begin() + length);
    if (! isClick)
        return;

    for (int n = 0; n < length; ++n)
    {
        const auto position = plan.span.start + n;
        mean[n] =
            track.damageAt (position) == Damage::click ? track.received()[position] - meanSum[n] / weightSum : 0.0;
    }
    blend.setExcess (std::span (mean).first (length), widening / weightSum);
}

void GapRepair::write (Track& track) const noexcept
{
    const auto span = plan.span;
    if (! std::isfinite (widening))
        return;

    // Part of a longer gap was solved as if the rest were observed, so the variance that it has already is the truer.
    const auto isWhole = ! isAmong (track.damageAt (span.start - 1) | track.damageAt (span.end), Damage::gap);
    const auto limit = largestGapOvershoot * peakIn (track.received(), frameFor (plan, contextsMs.size() - 1));
    for (int n = 0; n < span.length(); ++n)
    {
        const auto position = span.start + n;
        const auto variance = static_cast<float> (std::min (widening * varianceSum[n] / weightSum, limit * limit));
        const auto average = meanSum[n] / weightSum + (isClick ? blend.correction (n) : 0.0);
        if (isAmong (track.damageAt (position), Damage::gap))
            track.setPosterior (position, static_cast<float> (std::clamp (average, -limit, limit)),
                                isWhole ? variance : std::max (variance, track.varianceAt (position)));
    }
}
} // namespace sincere
