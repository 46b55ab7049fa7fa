#include "Engine/Repair/Detectors/Clicks/ClickJudge.h"

#include <numeric>

namespace sincere
{
namespace
{
/// How far before the sample that raised the alarm a click may begin, and how soon it must be at full strength.
constexpr int leadInSamples = 3, riseSamples = 6;

/// So many ordinary samples in a row may lie between two clicks, and seldom inside one.
constexpr int shortestLull = 12;

/// A squared error this many times the usual is taken to belong to the click.
constexpr double outlierRatio = 7.0;

/// The longest click, and how much of the audio before it is compared with it.
constexpr double longestClickMs = 2.6, lookBackMs = 12.0, nearMs = 1.0;
constexpr int leastBackSamples = 96, leastNearSamples = 24;

/// A pop that reached a rail is still a click if the audio under it lies below this share of the rail.
constexpr float popShareOfRail = 0.6f;

/// The two rails of integer audio differ by a step.
constexpr float railShareOfPeak = 0.999f;

double meanSquare (std::span<const double> values) noexcept
{
    const auto energy = std::transform_reduce (values.begin(), values.end(), values.begin(), 0.0);
    return values.empty() ? 0.0 : energy / static_cast<double> (values.size());
}

double peakSquare (std::span<const double> values) noexcept
{
    double peak = 0.0;
    for (const auto value : values)
        peak = std::max (peak, value * value);
    return peak;
}

double meanSquareSlope (std::span<const double> values) noexcept
{
    double energy = 0.0;
    for (std::size_t n = 1; n < values.size(); ++n)
        energy += (values[n] - values[n - 1]) * (values[n] - values[n - 1]);
    return values.empty() ? 0.0 : energy / static_cast<double> (values.size());
}

int wholeSamples (double samples) noexcept
{
    return static_cast<int> (std::lround (samples));
}
} // namespace

ClickJudge::ClickJudge (double sampleRateHz, int availableLookAheadSamples, int stepSamples, int filterOrder)
    : samplesPerMs (sampleRateHz / 1000.0), order (filterOrder),
      longestClick (wholeSamples (longestClickMs * samplesPerMs)),
      backSamples (std::max (wholeSamples (lookBackMs * samplesPerMs), leastBackSamples)),
      aheadSamples (std::min (wholeSamples (clickLookAheadMs * samplesPerMs), availableLookAheadSamples)),
      nearSamples (std::max (wholeSamples (nearMs * samplesPerMs), leastNearSamples)),
      findsLulls (aheadSamples == availableLookAheadSamples), posterior (longestClick),
      samples (order + backSamples + aheadSamples + stepSamples), errors (samples.size()), blockLevels (samples.size()),
      unknowns (longestClick)
{
    std::iota (unknowns.begin(), unknowns.end(), 0);
}

std::optional<ClickSuspect> ClickJudge::examine (const Scan& scan, const Ring<float>& audio, const ShortPrior& prior,
                                                 std::int64_t onset) noexcept
{
    origin = onset - backSamples;
    errorCount = static_cast<int> (scan.end - origin);
    for (int n = 0; n < errorCount + order; ++n)
        samples[n] = audio[origin - order + n];
    prior.findErrors (std::span (samples).first (errorCount + order), errors);

    const auto before = typicalError (backSamples - 4 * nearSamples, backSamples);
    auto start = backSamples;
    for (auto n = backSamples - 1; n >= backSamples - leadInSamples && origin + n >= scan.pending.start; --n)
        start = errors[n] * errors[n] > outlierRatio * before ? n : start;

    // Every corner of clipping raises the alarm. Where the top began earlier, or outlasts any click, it is no pop, and
    // the costly part can be spared.
    const auto first = origin + start;
    const auto top = scan.damage.findRun ({ first - order, scan.end }, Damage::clipped);
    if (! top.isEmpty() && (top.start < first || (top.start <= first + order && top.end > first + longestClick)))
        return {};

    const auto longest = std::min (longestClick, errorCount - start - order / 2);
    const auto farStart = start + longest + order;
    const auto far = errorCount - farStart >= nearSamples ? typicalError (farStart, errorCount) : before;
    posterior.factor (prior.filter(), errorsIn (start, errorCount), std::span (unknowns).first (longest));
    const auto usualError = std::max (before, far);

    const SampleRange click { first, first + findLength (longest, usualError) };
    if (click.isEmpty())
        return {};

    ClickSuspect suspect { click, findLull (click, usualError) };
    remove (prior, suspect, usualError);
    if (touchesOtherDamage (scan, click) || isCorner (audio, click))
        return {};

    measureSurroundings (suspect, before);
    suspect.features.setLogRatio (ClickFeatures::errorsLongAfter, far, before);
    return suspect;
}

std::span<const double> ClickJudge::errorsIn (int start, int end) const noexcept
{
    return std::span (errors).subspan (start, std::min (end, errorCount) - start);
}

std::span<const double> ClickJudge::samplesIn (int start, int end) const noexcept
{
    return std::span (samples).subspan (order + start, std::min (end, errorCount) - start);
}

/// The variance of the errors in a range, from its quieter blocks, so that other clicks there do not raise it.
double ClickJudge::typicalError (int start, int end) noexcept
{
    constexpr auto lowerTercileOfBlocks = 0.75, leastVariance = 1e-40;
    const auto blocks = std::max (1, (end - start) / 16), block = (end - start) / blocks;
    for (int n = 0; n < blocks; ++n)
        blockLevels[n] = meanSquare (errorsIn (end - (n + 1) * block, end - n * block));
    const auto tercile = blockLevels.begin() + blocks / 3;
    std::nth_element (blockLevels.begin(), tercile, blockLevels.begin() + blocks);
    return std::max (*tercile / lowerTercileOfBlocks, leastVariance);
}

int ClickJudge::findLength (int longest, double level) const noexcept
{
    // A second click may run past the longest span: then the first lull ends this one.
    for (const auto lull : { longest, shortestLull })
        if (const auto length = bestLength (longest, level, lull); length < longest - 2)
            return length;

    // It has no end, so the programme got rougher here. A click may still stand out from that.
    const auto tail = longest / 3;
    double roughness = 0.0;
    for (auto n = longest - tail; n < longest; ++n)
        roughness += posterior.energyExplainedBy (n) / tail;
    return bestLength (longest, roughness, longest);
}

/// Each sample that is set free must pay for itself in error explained. The search ends at a lull this long.
int ClickJudge::bestLength (int longest, double level, int lull) const noexcept
{
    int length = 0;
    double score = 0.0, best = 0.0;
    for (int n = 0; n < longest && n < length + lull; ++n)
    {
        score += posterior.energyExplainedBy (n) - outlierRatio * level;
        length = score > best ? n + 1 : length;
        best = std::max (best, score);
    }
    return length;
}

/// The longest stretch inside a click whose samples explain no more error than ordinary ones, if it is long enough.
SampleRange ClickJudge::findLull (SampleRange click, double level) const noexcept
{
    SampleRange longest { click.end, click.end };
    for (auto start = click.start, position = start; findsLulls && position < click.end; ++position)
    {
        if (posterior.energyExplainedBy (static_cast<int> (position - click.start)) <= outlierRatio * level)
            continue;
        if (start > click.start && position - start >= std::max<std::int64_t> (shortestLull, longest.length()))
            longest = { start, position };
        start = position + 1;
    }
    return longest;
}

/// Takes the excess out of the samples and their errors, and measures it.
void ClickJudge::remove (const ShortPrior& prior, ClickSuspect& suspect, double usualError) noexcept
{
    const auto start = static_cast<int> (suspect.range.start - origin),
               end = static_cast<int> (suspect.range.end - origin);
    const auto count = end - start;
    const auto rise = peakSquare (errorsIn (start, start + riseSamples));
    const auto first = samples[order + start - 1], last = samples[order + end];
    const auto top = peakSquare (samplesIn (start, end));
    const auto atTop =
        std::ranges::count_if (samplesIn (start, end), [top] (double sample) { return sample * sample == top; });
    posterior.solve (count);

    double removed = 0.0, peak = 0.0, moment = 0.0, uncertainty = 0.0, swing = 0.0, swingLeft = 0.0;
    for (int n = 0; n < count; ++n)
    {
        auto& sample = samples[order + start + n];
        const auto excess = posterior.excess (n), offset = sample - (first + last) / 2.0;
        sample -= excess;
        removed += excess * excess;
        peak = std::max (peak, excess * excess);
        moment += (n + 0.5) * excess * excess;
        swing += offset * offset;
        swingLeft += (offset - excess) * (offset - excess);
        uncertainty += posterior.variance (n) * usualError;
        suspect.explained += posterior.energyExplainedBy (n);
    }
    prior.findErrors (std::span (samples).subspan (start, std::min (count + order, errorCount - start) + order),
                      std::span (errors).subspan (start));

    using enum ClickFeatures::Name;
    auto& features = suspect.features;
    const auto residuals = errorsIn (start, end + order);
    const auto residual = meanSquare (residuals) * static_cast<double> (residuals.size());
    features.setLogRatio (suddenness, rise, std::max (usualError, meanSquare (errorsIn (end, end + nearSamples))));
    features.setLogRatio (length, count, 1.0);
    features.setLogRatio (brightness, suspect.explained, removed);
    features.setLogRatio (excessCentroid, moment, count * removed);
    features.setLogRatio (excessOverUncertainty, removed, uncertainty);
    features.setLogRatio (riseOverExplained, rise, suspect.explained);
    features.setLogRatio (flatTop, static_cast<double> (atTop), 1.0);
    features.setLogRatio (residualOverExplained, residual, suspect.explained);
    features.setLogRatio (residualOverUsual, residual, order * usualError);
    features.setLogRatio (energyRemoved, swing, swingLeft + removed);
    features.setLogRatio (levelShift, (last - first) * (last - first) + usualError, peak);
    features.setLogRatio (overEarlierAudio, peak, peakSquare (samplesIn (0, start)));
    features.setLogRatio (overLaterAudio, peak, peakSquare (samplesIn (end, errorCount)));
}

void ClickJudge::measureSurroundings (ClickSuspect& suspect, double usualError) const noexcept
{
    const auto start = static_cast<int> (suspect.range.start - origin),
               end = static_cast<int> (suspect.range.end - origin);
    const auto earlier = samplesIn (0, start), later = samplesIn (end, errorCount);
    const auto power = meanSquare (earlier);
    const auto held =
        std::transform_reduce (earlier.begin() + 1, earlier.end(), earlier.begin(), 0, std::plus(),
                               [] (double sample, double previous) { return sample == previous ? 1 : 0; });

    using enum ClickFeatures::Name;
    auto& features = suspect.features;
    features.setLogRatio (overEarlierErrors, suspect.explained, peakSquare (errorsIn (0, start - leadInSamples)));
    features.setLogRatio (overLaterErrors, suspect.explained, peakSquare (errorsIn (end, errorCount)));
    features.setLogRatio (errorsJustBefore, meanSquare (errorsIn (start - 2 * riseSamples, start)), usualError);
    features.setLogRatio (errorsJustAfter, meanSquare (errorsIn (end, end + nearSamples)), usualError);
    features.setLogRatio (powerChange, meanSquare (later), power);
    features.setLogRatio (slopeChange, meanSquareSlope (later), meanSquareSlope (earlier));
    features.setLogRatio (predictionGain, power, usualError);
    features.values[heldShare] = static_cast<float> (held) / static_cast<float> (start);
    features.setLogRatio (lookAhead, aheadSamples, samplesPerMs);
    features.setLogRatio (sampleRate, samplesPerMs, 1.0);
}

bool ClickJudge::touchesOtherDamage (const Scan& scan, SampleRange click) const noexcept
{
    const SampleRange around { click.start - order, std::min (click.end + order, scan.end) };
    for (auto position = scan.damage.find (around, Damage::clipped); position < around.end;
         position = scan.damage.find ({ position + 1, around.end }, Damage::clipped))
        if (std::abs (repairedAt (position)) > popShareOfRail * std::abs (scan.audio[position]))
            return true;
    return scan.damage.has (around, Damage::missing | Damage::dropout);
}

/// Where audio meets a rail or falls silent, it bends as sharply as at a click.
bool ClickJudge::isCorner (const Ring<float>& audio, SampleRange click) const noexcept
{
    constexpr int margin = 10;
    const SampleRange around { click.start - margin, std::min (click.end + margin, origin + errorCount) };
    const auto peak = extremesOf (audio, { around.start - margin, around.end }).peak;
    int held = 0;
    for (auto position = around.start; position < around.end; ++position)
    {
        held = audio[position] == audio[position - 1] ? held + 1 : 0;
        const auto isTop = peak > 0.0f && std::abs (audio[position]) >= railShareOfPeak * peak;
        if (isTop ? held > 0 && std::abs (repairedAt (position)) > popShareOfRail * peak : held >= margin - 2)
            return true;
    }
    return false;
}
} // namespace sincere
