#include "Engine/Repair/Clicks/ClickJudge.h"

#include "Engine/Repair/Gaps/Overshoot.h"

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
} // namespace

ClickJudge::ClickJudge (const Timing& timing, int filterOrder)
    : order (filterOrder), longestClick (timing.samplesIn (2.6)), backSamples (std::max (timing.samplesIn (12.0), 96)),
      aheadSamples (timing.window == Window::live ? timing.repairSamples : timing.samplesIn (9.0)),
      nearSamples (std::max (timing.samplesIn (1.0), 24)), evidenceNeeded (timing.window == Window::live ? 10.5 : 8.6),
      findsLulls (timing.window == Window::live), posterior (longestClick),
      samples (order + backSamples + aheadSamples + timing.tickSamples), errors (samples.size()),
      blockLevels (samples.size()), unknowns (longestClick)
{
    std::iota (unknowns.begin(), unknowns.end(), 0);
}

ClickJudge::Verdict ClickJudge::examine (const Track& track, const Ring<float>& audio, const ShortPrior& prior,
                                         std::int64_t onset) noexcept
{
    origin = onset - backSamples;
    errorCount = static_cast<int> (track.end() - origin);
    for (int n = 0; n < errorCount + order; ++n)
        samples[n] = audio[origin - order + n];
    prior.findErrors (std::span (samples).first (errorCount + order), errors);

    const auto before = typicalError (backSamples - 4 * nearSamples, backSamples);
    auto start = backSamples;
    for (auto n = backSamples - 1; n >= backSamples - leadInSamples && origin + n >= track.pending().start; --n)
        start = errors[n] * errors[n] > outlierRatio * before ? n : start;

    const auto longest = std::min (longestClick, errorCount - start - order / 2);
    const auto farStart = start + longest + order;
    const auto far = errorCount - farStart >= nearSamples ? typicalError (farStart, errorCount) : before;
    posterior.factor (prior.filter(), errorsIn (start, errorCount), std::span (unknowns).first (longest));
    const auto length = findLength (longest, std::max (before, far));

    const SampleRange click { origin + start, origin + start + length };
    constexpr auto otherDamage = Damage::missing | Damage::dropout | Damage::clipped;
    if (click.isEmpty() || track.hasDamage ({ click.start - order, click.end + order }, otherDamage))
        return {};

    const auto evidence = removeAndWeigh (prior, start, length, std::max (before, far));
    return isCorner (audio, click) ? Verdict {} : Verdict { click, evidence, findLull (click, std::max (before, far)) };
}

std::span<const double> ClickJudge::errorsIn (int start, int end) const noexcept
{
    return std::span (errors).subspan (start, std::min (end, errorCount) - start);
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

double ClickJudge::removeAndWeigh (const ShortPrior& prior, int start, int length, double level) noexcept
{
    const auto end = start + length;
    const auto rise = peakSquare (errorsIn (start, start + riseSamples));
    posterior.solve (length);
    double removed = 0.0, explained = 0.0;
    for (int n = 0; n < length; ++n)
    {
        samples[order + start + n] -= posterior.excess (n);
        removed += posterior.excess (n) * posterior.excess (n);
        explained += posterior.energyExplainedBy (n);
    }
    prior.findErrors (std::span (samples).subspan (start, std::min (length + order, errorCount - start) + order),
                      std::span (errors).subspan (start));

    level = std::max ({ level, meanSquare (errorsIn (start - 2 * riseSamples, start)),
                        meanSquare (errorsIn (end, end + nearSamples)) });
    const auto suddenness = std::log10 (rise / level);
    const auto aboveEarlier = std::log10 (explained / (level + peakSquare (errorsIn (0, start - leadInSamples))));
    const auto aboveLater = std::log10 (explained / (level + peakSquare (errorsIn (end, errorCount))));
    const auto brightness = std::min (std::log10 (explained / removed), 1.0);
    const auto roughening = std::clamp (std::log10 (level / typicalError (0, start)), 0.0, 4.0);

    // A logistic regression on clean speech, music and percussion against the same with clicks of several shapes.
    return 3.0 * suddenness + 0.8 * aboveEarlier + 0.7 * aboveLater + 0.9 * brightness - 2.3 * std::log10 (length)
           - 0.7 * roughening - evidenceNeeded;
}

/// Where audio meets a rail or falls silent, it bends as sharply as at a click.
bool ClickJudge::isCorner (const Ring<float>& audio, SampleRange click) const noexcept
{
    constexpr int margin = 10;
    const SampleRange around { click.start - margin, std::min (click.end + margin, origin + errorCount) };
    const auto peak = peakIn (audio, { around.start - margin, around.end });
    int held = 0;
    for (auto position = around.start; position < around.end; ++position)
    {
        held = audio[position] == audio[position - 1] ? held + 1 : 0;
        const auto isRail =
            held > 0 && std::abs (audio[position]) >= peak && std::abs (repairedAt (position)) > 0.8f * peak;
        if (isRail || held >= margin - 2)
            return true;
    }
    return false;
}
} // namespace sincere
