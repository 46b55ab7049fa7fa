#include "Engine/Repair/Clicks/ClickRefiner.h"

namespace sincere
{
namespace
{
/// The prior's memory, with time to wait and without. Its order is held to this many for each millisecond.
constexpr double patientMemoryMs = 11.0, hastyMemoryMs = 6.0, mostOrdersPerMs = 48.0;

/// It is fitted to this many samples for each order, and serves until this many more for each order have passed.
constexpr int refiningSamplesPerOrder = 6, refittingSamplesPerOrder = 3;
constexpr int refiningOrdersPerStep = 96;

/// It waits if there is this much look-ahead.
constexpr double leastPatienceMs = 60.0;

/// The noise was estimated for the short prior, and under this one the programme is less often in doubt.
constexpr double noisePrecisionShare = 0.5;

/// The second answer's variance counts for this much beside the first's.
constexpr double secondVarianceWeight = 0.4;

/// A first answer is rough if it allowed for errors 10 dB larger than this prior leaves.
constexpr double roughVarianceRatio = 0.1;

int refiningOrder (SampleRate rate, double memoryMs) noexcept
{
    return std::min (rate.samplesIn (memoryMs), static_cast<int> (mostOrdersPerMs * memoryMs));
}
} // namespace

ClickRefiner::ClickRefiner (ScanFormat format, const ClickSurvey& survey)
    : canWait (format.lookAheadSamples >= format.rate.samplesIn (leastPatienceMs)),
      order (refiningOrder (format.rate, canWait ? patientMemoryMs : hastyMemoryMs)),
      usualSamples (survey.usualSamples), longestClickSamples (survey.longestSamples),
      unjudgedSamples (survey.aheadSamples), fit (order, refiningSamplesPerOrder * order),
      model (longestClickSamples + order, 1), gaussian (mostSamples),
      samples (order + usualSamples + longestClickSamples + order), errors (samples), information (mostSamples)
{
}

void ClickRefiner::reset() noexcept
{
    fitEnd = 0;
    isFitting = isRepeating = false;
}

bool ClickRefiner::prepare (const Ring<float>& audio, std::int64_t end, const Click& click) noexcept
{
    const auto clickEnd = click.range().end;
    used = { click.origin - usualSamples - order,
             canWait ? clickEnd + order : std::min (end, click.origin + longestClickSamples) };
    if (canWait && used.end > end - unjudgedSamples)
        return false;

    // The newest samples may hold the next click.
    const auto soundEnd = canWait ? used.end : clickEnd;
    if (! isFitting && (soundEnd > fitEnd + refittingSamplesPerOrder * order || fitEnd == 0))
    {
        fit.start (audio, fitEnd = soundEnd);
        isFitting = true;
    }
    if (! isFitting)
        return true;

    fit.advanceTo (canWait ? std::min (order, fit.orderReached() + refiningOrdersPerStep) : order);
    isFitting = fit.orderReached() < order;
    if (! isFitting)
        model.adopt (fit);
    return ! isFitting;
}

bool ClickRefiner::refine (const Ring<float>& audio, Click& click, std::span<double> changes) noexcept
{
    const auto length = static_cast<int> (used.end - click.origin);
    for (auto position = used.start; position < used.end; ++position)
        samples[position - used.start] = audio[position];
    for (int i = 0; i < click.size(); ++i)
        samples[click.positionOf (i) - used.start] += click.excess[i];
    model.whiten (samples, std::span (errors).first (usualSamples + length));

    const auto errorVariance = usualVarianceOf (std::span (errors).first (usualSamples));
    const auto varianceRatio = std::min (errorVariance / click.errorVariance, 1.0);
    model.condition (click.offsets, std::span (errors).subspan (usualSamples, length), gaussian, information);
    for (int i = 0; i < click.size(); ++i)
        for (int below = 0; below < std::ssize (click.precisions[i]) && i + below < click.size(); ++below)
            gaussian.precisionRow (i + below)[i] += noisePrecisionShare * varianceRatio * click.precisions[i][below];
    gaussian.solve (std::span (information).first (click.size()), {}, errorVariance);

    // Each answer counts as far as it is the surer.
    double firstVariance = 0.0, secondVariance = 0.0;
    for (int i = 0; i < click.size(); ++i)
    {
        firstVariance += click.variance[i];
        secondVariance += secondVarianceWeight * errorVariance * gaussian.varianceOf (i);
    }
    const auto share = varianceRatio < roughVarianceRatio ? 1.0 : firstVariance / (firstVariance + secondVariance);
    for (int i = 0; i < click.size(); ++i)
    {
        // The solve gives what to add to each sample.
        changes[i] = share * (-gaussian.meanOf (i) - click.excess[i]);
        click.excess[i] += changes[i];
        click.variance[i] = std::lerp (click.variance[i], errorVariance * gaussian.varianceOf (i), share);
    }

    isRepeating = canWait && ! isRepeating && varianceRatio < roughVarianceRatio;
    fitEnd = isRepeating ? 0 : fitEnd;
    return ! isRepeating;
}
} // namespace sincere
