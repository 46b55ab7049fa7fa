#include "Engine/Repair/Clicks/ClickSurvey.h"

#include "Engine/Dsp/Products.h"
#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Clicks/ClickNetworks.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr double pointRateHz = 48000.0;

/// The longest click at low rates, where the points would allow more.
constexpr double longestClickMs = 4.5;

/// How much of the audio on each side is compared with a suspect, and how much of that sets the usual error.
constexpr double clickSurroundingsMs = 18.0, usualErrorMs = 4.0;
constexpr int leastUsualErrorSamples = 96;

/// In points: how far before the alarm a click may begin, what counts as beside it, and the widths of the two smooth
/// pulses that the errors are matched with.
constexpr int leadInPoints = 28, nearPoints = 32, shortPulsePoints = 5, longPulsePoints = 21;

/// A click may begin before its alarm by at most the first share of its length, and the second of the look-ahead.
constexpr int lengthOverLeadIn = 6, lookAheadOverLeadIn = 5;

/// An error that is 13 dB above those of a suspect's first few points begins something else.
constexpr int onsetPoints = 8;
constexpr double nextOverOnsetError = 20.0;

/// Errors more than 70 dB below a suspect's are as good as none.
constexpr double leastUsualOverPeak = 1e-7, leastUsualError = 1e-40;

/// Where each signal lies among a point's traces. The size of the first three follows them.
constexpr int errorTrace = 0, twoSidedTrace = 2, shortPulseTrace = 4, longPulseTrace = 6, audioTrace = 7;

/// Cycles that match to 40 dB are the same.
constexpr double leastCycleMismatch = 1e-4;

/// The features of a channel that has no sound count as those of one that is 60 dB down.
constexpr double leastPartnerShare = 1e-6;

constexpr Vectorised meanProduct = [] (std::span<const double> first, std::span<const double> second) noexcept
{
    return first.empty()
               ? 0.0
               : dotProduct (first.data(), second.data(), std::ssize (first)) / static_cast<double> (first.size());
};

double meanSquare (std::span<const double> values) noexcept
{
    return meanProduct (values, values);
}

constexpr Vectorised peakSquare = [] (std::span<const double> values) noexcept
{
    const auto count = values.size();
    double peak = 0.0;
#pragma omp simd reduction(max : peak)
    for (std::size_t n = 0; n < count; ++n)
        peak = values[n] * values[n] > peak ? values[n] * values[n] : peak;
    return peak;
};

constexpr Vectorised meanSquareSlope = [] (std::span<const double> values) noexcept
{
    double energy = 0.0;
#pragma omp simd reduction(+ : energy)
    for (std::size_t n = 1; n < values.size(); ++n)
        energy += (values[n] - values[n - 1]) * (values[n] - values[n - 1]);
    return values.empty() ? 0.0 : energy / static_cast<double> (values.size());
};

float correlationOf (std::span<const double> first, std::span<const double> second) noexcept
{
    const auto scale = std::sqrt (meanSquare (first) * meanSquare (second));
    return scale > 0.0 ? static_cast<float> (meanProduct (first, second) / scale) : 0.0f;
}

/// The errors passed back through the filter: what each sample is out by, given those on both sides of it.
constexpr Vectorised filterBackwards =
    [] (std::span<const double> filter, std::span<const double> errors, double* result) noexcept
{
    std::fill_n (result, errors.size(), 0.0);
    for (std::size_t k = 0; k < std::min (filter.size(), errors.size()); ++k)
        addMultiple (&errors[k], filter[k], std::ssize (errors.subspan (k)), result);
};

/// Two centred moving sums, which make a triangle. `sums` is scratch, and one longer.
void smoothWithPulse (std::span<double> values, int width, std::span<double> sums) noexcept
{
    const auto count = static_cast<int> (values.size());
    for (const auto before : { width / 2, (width - 1) / 2 })
    {
        sums.front() = 0.0;
        std::partial_sum (values.begin(), values.end(), sums.begin() + 1);
        for (int n = 0; n < count; ++n)
            values[n] = sums[std::min (n - before + width, count)] - sums[std::max (n - before, 0)];
    }
}

/// The least energy of the difference between a waveform and any stretch of the audio.
constexpr Vectorised leastDifference = [] (std::span<const float> waveform, std::span<const float> audio) noexcept
{
    constexpr int lanes = 32;
    std::array<float, lanes> least;
    least.fill (std::numeric_limits<float>::max());
    for (std::size_t start = 0; start + lanes + waveform.size() <= audio.size(); start += lanes)
    {
        std::array<float, lanes> energies {};
        for (std::size_t n = 0; n < waveform.size(); ++n)
        {
#pragma omp simd
            for (int lane = 0; lane < lanes; ++lane)
            {
                const auto difference = waveform[n] - audio[start + n + lane];
                energies[lane] += difference * difference;
            }
        }
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane)
            least[lane] = energies[lane] < least[lane] ? energies[lane] : least[lane];
    }
    return std::ranges::min (least);
};

void readAsDouble (const Ring<float>& audio, std::int64_t start, std::span<double> result) noexcept
{
    for (auto& sample : result)
        sample = audio[start++];
}
} // namespace

double usualVarianceOf (std::span<const double> errors) noexcept
{
    // In steady noise, the lower tercile of this many blocks' mean squares is about this share of the variance.
    constexpr auto blocks = 12;
    constexpr auto lowerTercileOfBlocks = 0.75;
    std::array<double, blocks> levels {};
    const auto block = errors.size() / levels.size();
    for (std::size_t n = 0; n < levels.size(); ++n)
        levels[n] = meanSquare (errors.last ((n + 1) * block).first (block));
    std::ranges::nth_element (levels, levels.begin() + levels.size() / 3);
    return std::max (levels[levels.size() / 3] / lowerTercileOfBlocks, leastUsualError);
}

ClickSurvey::ClickSurvey (ScanFormat format, int filterOrder)
    : stride (std::max (1, static_cast<int> (std::lround (format.rate.hz / pointRateHz)))),
      longestSamples (std::min (ClickFeatures::mostPoints * stride, format.rate.samplesIn (longestClickMs))),
      leadInSamples (std::min (
          { leadInPoints * stride, longestSamples / lengthOverLeadIn, format.lookAheadSamples / lookAheadOverLeadIn })),
      aheadSamples (std::min (format.rate.samplesIn (clickSurroundingsMs), format.lookAheadSamples - leadInSamples)),
      usualSamples (std::max (format.rate.samplesIn (usualErrorMs), leastUsualErrorSamples)),
      samplesPerMs (format.rate.hz / 1000.0), order (filterOrder),
      backSamples (std::max (format.rate.samplesIn (clickSurroundingsMs), usualSamples)), shape (stride),
      samples (order + backSamples + leadInSamples + aheadSamples + format.stepSamples), errors (samples),
      partnerSamples (samples), partnerErrors (samples), firstErrors (longestSamples), twoSided (longestSamples),
      matched (std::max (longestSamples, order + 1 + 2 * longPulsePoints * stride)), sums (matched.size() + 1),
      slopes (samples.size())
{
}

std::span<const double> ClickSurvey::errorsIn (int start, int end) const noexcept
{
    return std::span (errors).subspan (start, std::min (end, errorCount) - start);
}

std::span<const double> ClickSurvey::samplesIn (int start, int end) const noexcept
{
    return std::span (samples).subspan (order + start, std::min (end, errorCount) - start);
}

void ClickSurvey::measure (const Ring<float>& audio, const ShortPrior& prior, std::int64_t onset,
                           std::int64_t end) noexcept
{
    origin = onset - leadInSamples - backSamples;
    errorCount = static_cast<int> (end - origin);
    const auto frameSamples = ClickNetworks::pointsPerFrame * stride;
    windowEnd = backSamples + std::min (longestSamples, errorCount - backSamples) / frameSamples * frameSamples;

    const auto all = std::span (samples).first (order + errorCount);
    readAsDouble (audio, origin - order, all);
    prior.findErrors (all, errors);
    std::ranges::copy (errorsIn (backSamples, windowEnd), firstErrors.begin());
    peakError = peakSquare (windowErrors());
    usualError =
        std::max (usualVarianceOf (errorsIn (backSamples - usualSamples, backSamples)), leastUsualOverPeak * peakError);
    polarity = std::copysign (1.0, errors[backSamples + leadInSamples]);

    features.values = {};
    traceWaveform (prior.filter());
    measureContext (prior);
}

void ClickSurvey::traceWaveform (std::span<const double> filter) noexcept
{
    const auto count = windowEnd - backSamples;
    features.points = count / stride;
    filterGain = meanSquare (filter) * static_cast<double> (filter.size());
    filterBackwards (filter, windowErrors(), twoSided.data());
    setTrace (errorTrace, windowErrors(), usualError);
    setTrace (twoSidedTrace, twoSided, usualError * filterGain);

    const auto shortGain = matchPulse (filter, shortPulsePoints * stride);
    setTrace (shortPulseTrace, matched, usualError * shortGain);
    const auto longGain = matchPulse (filter, longPulsePoints * stride);
    setTrace (longPulseTrace, matched, usualError * longGain);

    // The audio itself, from where it stood.
    const auto audio = samplesIn (backSamples - 1, windowEnd);
    std::transform (audio.begin() + 1, audio.end(), matched.begin(), [&] (double value) { return value - audio[0]; });
    setTrace (audioTrace, matched, usualError + meanSquareSlope (samplesIn (0, backSamples)) * stride * stride);

    features.setLogRatio (ClickFeatures::filterGain, filterGain, 1.0);
    features.setLogRatio (ClickFeatures::gainOfShortPulse, shortGain, filterGain);
    features.setLogRatio (ClickFeatures::gainOfLongPulse, longGain, filterGain);
}

/// Correlates the two-sided errors with a pulse. Returns the variance of that, over the errors'.
double ClickSurvey::matchPulse (std::span<const double> filter, int width) noexcept
{
    const auto response = std::span (matched).first (filter.size() + 2 * static_cast<std::size_t> (width));
    std::ranges::fill (response, 0.0);
    std::ranges::copy (filter, response.begin() + width);
    smoothWithPulse (response, width, sums);
    const auto gain = meanSquare (response) * static_cast<double> (response.size());

    const auto result = std::span (matched).first (windowEnd - backSamples);
    std::copy_n (twoSided.begin(), result.size(), result.begin());
    smoothWithPulse (result, width, sums);
    return gain;
}

/// At each point, the signed logarithm of the largest value.
void ClickSurvey::setTrace (int trace, std::span<const double> values, double variance) noexcept
{
    constexpr auto tracePerOctave = 0.125f;
    const auto scale = polarity / std::sqrt (variance);
    for (int point = 0; point < features.points; ++point)
    {
        const auto largest = std::ranges::max (values.subspan (point * stride, stride), {},
                                               [] (double value) { return std::abs (value); });
        const auto value = static_cast<float> (scale * largest);
        const auto size = tracePerOctave * roughLog2 (1.0f + value * value);
        features.traces[point][trace] = std::copysign (size, value);
        if (trace < longPulseTrace)
            features.traces[point][trace + 1] = size;
    }
}

void ClickSurvey::measureContext (const ShortPrior& prior) noexcept
{
    // Without much look-ahead, the end of the window stands for what comes later.
    const auto laterStart = std::min (windowEnd, errorCount - (windowEnd - backSamples) / 4);
    const auto earlier = samplesIn (0, backSamples), later = samplesIn (laterStart, errorCount);
    const auto held =
        std::transform_reduce (earlier.begin() + 1, earlier.end(), earlier.begin(), 0, std::plus(),
                               [] (double sample, double previous) { return sample == previous ? 1 : 0; });
    power = meanSquare (earlier);

    using enum ClickFeatures::Name;
    features.setLogRatio (suddenness, peakError, usualError);
    features.setLogRatio (predictionGain, power + usualError, usualError);
    features.setLogRatio (priorOverUsual, prior.errorVariance(), usualError);
    features.setLogRatio (errorsJustBefore, meanSquare (errorsIn (backSamples - nearPoints * stride, backSamples)),
                          usualError);
    features.setLogRatio (earlierErrorPeak, peakSquare (errorsIn (0, backSamples)), usualError);
    features.setLogRatio (laterErrors, meanSquare (errorsIn (laterStart, errorCount)), usualError);
    features.setLogRatio (laterErrorPeak, peakSquare (errorsIn (laterStart, errorCount)), usualError);
    features.setLogRatio (powerChange, meanSquare (later) + usualError, power + usualError);
    features.setLogRatio (slopeChange, meanSquareSlope (later) + usualError, meanSquareSlope (earlier) + usualError);
    features.values[heldShare] = static_cast<float> (held) / static_cast<float> (backSamples);
    features.setLogRatio (lookAhead, aheadSamples, samplesPerMs);
    features.setLogRatio (sampleRate, samplesPerMs, pointRateHz / 1000.0);
}

void ClickSurvey::compareWith (const Ring<float>& partner, const ShortPrior& prior) noexcept
{
    const auto start = backSamples - usualSamples;
    const auto audio = std::span (partnerSamples).first (order + windowEnd - start);
    readAsDouble (partner, origin + start - order, audio);
    prior.findErrors (audio, partnerErrors);
    const auto before = std::span (partnerErrors).first (usualSamples);
    const auto during = std::span (partnerErrors).subspan (usualSamples, windowEnd - backSamples);
    const auto usual = std::max (usualVarianceOf (before), leastPartnerShare * usualError);

    // By signs alone, as the partner's earlier clicks are still in it.
    const auto agreement = std::transform_reduce (before.begin(), before.end(), errors.begin() + start, 0, std::plus(),
                                                  [] (double a, double b) { return (a * b > 0.0) - (a * b < 0.0); });

    using enum ClickFeatures::Name;
    features.values[hasPartner] = 1.0f;
    features.setLogRatio (partnerBalance, usual, usualError);
    features.setLogRatio (partnerRise, (peakSquare (during) + usual) / usual, (peakError + usualError) / usualError);
    features.values[suspectCorrelation] = correlationOf (windowErrors(), during);
    features.values[errorCorrelation] = static_cast<float> (agreement) / static_cast<float> (usualSamples);
    features.values[audioCorrelation] =
        correlationOf (samplesIn (start, backSamples), audio.subspan (order, usualSamples));
}

void ClickSurvey::remove (const Click& click, const ShortPrior& prior) noexcept
{
    const auto start = static_cast<int> (click.range().start - origin),
               end = static_cast<int> (click.range().end - origin);
    const auto reached = errorsIn (start, end + order);
    const auto count = static_cast<double> (reached.size()), errorBefore = count * meanSquare (reached);
    const auto top = peakSquare (samplesIn (start, end));
    const auto atTop =
        std::ranges::count_if (samplesIn (start, end), [top] (double sample) { return sample * sample == top; });
    const auto first = samples[order + start - 1], last = samples[order + std::min (end, errorCount - 1)];

    double energy = 0.0, peak = 0.0, swing = 0.0, swingLeft = 0.0;
    for (int i = 0; i < click.size(); ++i)
    {
        auto& sample = samples[order + click.positionOf (i) - origin];
        const auto excess = click.excess[i], offset = sample - (first + last) / 2.0;
        sample -= excess;
        energy += excess * excess;
        peak = std::max (peak, excess * excess);
        swing += offset * offset;
        swingLeft += (offset - excess) * (offset - excess);
    }
    prior.findErrors (std::span (samples).subspan (start, order + reached.size()), std::span (errors).subspan (start));

    const auto errorLeft = count * meanSquare (reached);
    const auto afterStart = std::min (end, errorCount - leadInSamples);
    using enum ClickFeatures::Name;
    features.setLogRatio (length, click.size(), stride);
    features.setLogRatio (explained, std::max (errorBefore - errorLeft, usualError), usualError);
    features.setLogRatio (removed, energy / stride, usualError);
    features.setLogRatio (excessPeak, peak, usualError);
    features.setLogRatio (residual, errorLeft / count, usualError);
    features.setLogRatio (errorsJustAfter, meanSquare (errorsIn (afterStart, end + nearPoints * stride)), usualError);
    features.setLogRatio (energyRemoved, swing, swingLeft + energy);
    features.setLogRatio (levelShift, (last - first) * (last - first) + usualError, peak);
    features.setLogRatio (flatTop, static_cast<double> (atTop), 1.0);
    features.setLogRatio (overEarlierAudio, peak, peakSquare (samplesIn (0, start)) + usualError);
    features.setLogRatio (overLaterAudio, peak, peakSquare (samplesIn (start, errorCount)) + usualError);
    features.setLogRatio (laterPowerChange, meanSquare (samplesIn (start, errorCount)) + usualError,
                          power + usualError);
    if (errorCount >= windowEnd + usualSamples)
        features.setLogRatio (laterUsualError, usualVarianceOf (errorsIn (windowEnd, windowEnd + usualSamples)),
                              usualError);
    measureShape (click, end);
}

/// `end` is the click's, among the errors.
void ClickSurvey::measureShape (const Click& click, int end) noexcept
{
    // Without much look-ahead, what there is stands for what comes soon after.
    const auto soonStart = std::min (end + nearPoints * stride, errorCount - leadInSamples);
    const auto soon = samplesIn (soonStart, soonStart + longestSamples);
    const auto earlier = samplesIn (backSamples - longestSamples, backSamples);
    features.setLogRatio (ClickFeatures::errorsSoonAfter, meanSquare (errorsIn (soonStart, soonStart + longestSamples)),
                          usualError);
    features.setLogRatio (ClickFeatures::slopeSoonAfter, meanSquareSlope (soon) + usualError,
                          meanSquareSlope (earlier) + usualError);
    features.setLogRatio (ClickFeatures::roomAfter, stride + windowEnd - end, stride);

    const auto excess = std::span (matched).first (windowEnd - backSamples);
    std::ranges::fill (excess, 0.0);
    for (int i = 0; i < click.size(); ++i)
        excess[click.offsets[i]] = click.excess[i];
    shape.measure (excess, earlier, soon, features);
}

ClickSurvey::Transient ClickSurvey::transientWithin (int mostSamples) const noexcept
{
    const auto all = windowErrors().first (std::min (leadInSamples + mostSamples, windowEnd - backSamples));
    const auto onset = all.first (std::min<std::size_t> (leadInSamples + onsetPoints * stride, all.size()));
    const auto next = std::find_if (all.begin() + std::ssize (onset), all.end(),
                                    [least = nextOverOnsetError * peakSquare (onset)] (double error)
                                    { return error * error > least; });
    return { static_cast<int> (next - all.begin()) - leadInSamples, peakSquare ({ all.begin(), next }) };
}

bool ClickSurvey::isInSilence() const noexcept
{
    const auto quarter = (windowEnd - backSamples) / 4;
    return peakSquare (samplesIn (backSamples - quarter, backSamples)) == 0.0
           && peakSquare (samplesIn (windowEnd - quarter, windowEnd)) == 0.0;
}

bool ClickSurvey::isWhite() const noexcept
{
    // White noise brings the filter's gain times its own energy into the errors.
    constexpr auto leastLogShareOfWhite = -0.8;
    const auto& values = features.values;
    return values[ClickFeatures::explained] - values[ClickFeatures::removed] - std::log10 (stride * filterGain)
           > leastLogShareOfWhite;
}

void ClickSurvey::compareWithCycles (const Ring<float>& observed, const Ring<float>& audio) noexcept
{
    // Slopes, in units that keep their squares within a float's range.
    constexpr int mostComparedPoints = 64;
    const auto scale = 1.0 / std::sqrt (peakError + power);
    const auto all = std::span (slopes).first (errorCount / stride);
    for (std::int64_t n = 0, position = origin; n < std::ssize (all); ++n, position += stride)
        all[n] = static_cast<float> (scale * (observed[position] - observed[position - stride]));

    const auto count = std::min (mostComparedPoints, features.points);
    const auto loudest = std::ranges::max_element (twoSided.begin(), twoSided.begin() + windowEnd - backSamples, {},
                                                   [] (double value) { return std::abs (value); });
    const auto first =
        backSamples / stride
        + std::clamp (static_cast<int> (loudest - twoSided.begin()) / stride - count / 4, 0, features.points - count);
    std::array<float, mostComparedPoints> before {}, after {};
    double energy = 0.0;
    for (int n = 0; n < count; ++n)
    {
        const auto at = (first + n) * stride;
        before[n] = static_cast<float> (scale * (audio[origin + at] - audio[origin + at - stride]));
        after[n] = static_cast<float> (scale * (samples[order + at] - samples[order + at - stride]));
        energy += before[n] * before[n];
    }

    const auto mismatchOf = [&] (std::span<const float> waveform)
    {
        return std::min (leastDifference (waveform.first (count), all.first (first)),
                         leastDifference (waveform.first (count), all.subspan (first + count)));
    };
    features.setLogRatio (ClickFeatures::cycleMismatch, mismatchOf (before) + leastCycleMismatch * energy, energy);
    features.setLogRatio (ClickFeatures::cycleMismatchRepaired, mismatchOf (after) + leastCycleMismatch * energy,
                          energy);
}
} // namespace sincere
