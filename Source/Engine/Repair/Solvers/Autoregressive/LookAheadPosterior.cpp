#include "Engine/Repair/Solvers/Autoregressive/LookAheadPosterior.h"

#include "Engine/Dsp/Products.h"

#include <limits>

namespace sincere
{
namespace
{
/// Clipped samples that were just answered are solved again, or their errors would be taken for signal.
constexpr int lookBackSamples = 32;

/// Unknowns further beyond the target would cost much and say little.
constexpr int unknownsAhead = 32;

/// Keeps the bounds meaningful under a model of digital silence.
constexpr double leastInnovationVariance = 1e-60;

/// Real audio often brings this many times the innovations' energy that a fitted model expects.
constexpr double ordinaryMisfit = 30.0;

float curvatureAt (const Ring<float>& samples, std::int64_t position) noexcept
{
    return std::abs (samples[position - 1] - 2.0f * samples[position] + samples[position + 1]);
}

/// How sharply the audio may bend and still be taken as undamaged, from how it did just before `end`.
float largestUsualCurvature (const Region::Channel& channel, std::int64_t end) noexcept
{
    // A forecast is smoother than the audio that will end it, so mostly forecast says nothing.
    constexpr int recentSamples = 256;
    if (channel.damage.findRun ({ end - recentSamples / 2, end }, Damage::gap).length() == recentSamples / 2)
        return std::numeric_limits<float>::infinity();

    // Clipping often comes with an attack, which bends sharply too.
    constexpr float sharpestInAttack = 40.0f, sharpestElsewhere = 20.0f;
    const auto sharpestOverMean = channel.damage.is (end, Damage::clipped) ? sharpestInAttack : sharpestElsewhere;
    auto sum = 0.0f;
    for (auto position = end - recentSamples; position < end; ++position)
        sum += curvatureAt (channel.mean, position - 1);
    return sharpestOverMean * sum / recentSamples;
}

/// Clicks are marked only as they leave the look-ahead, and some never. Taken as undamaged, one would be magnified.
bool mayBeClick (const Region::Channel& channel, std::int64_t position, std::int64_t end,
                 float largestCurvature) noexcept
{
    for (auto centre = position - 1; centre <= position + 1 && centre + 1 < end; ++centre)
        if (curvatureAt (channel.observed, centre) > largestCurvature
            && ! channel.damage.has ({ centre - 1, centre + 2 }, Damage::any))
            return true;
    return false;
}

double sideOf (Damage kind) noexcept
{
    return isAmong (kind, Damage::clipped) ? (kind == Damage::clippedHigh ? 1.0 : -1.0) : 0.0;
}
} // namespace

LookAheadPosterior::LookAheadPosterior (int targetSamples, int lookAheadSamples, int highestOrder)
    : longestSamples (std::min (lookBackSamples + targetSamples + lookAheadSamples, highestOrder)),
      mostUnknowns (lookBackSamples + std::max (targetSamples, unknownsAhead) + unknownsAhead),
      samples (highestOrder + longestSamples), innovations (longestSamples), information (mostUnknowns),
      gaussian (mostUnknowns)
{
    offsets.reserve (mostUnknowns);
    bounds.reserve (mostUnknowns);
}

void LookAheadPosterior::solve (const Region& region, const Job& job, const Autoregression& model, SampleRange gap,
                                const Ring<float>& forecasts) noexcept
{
    const auto& channel = region.channels[job.channel];
    findUnknowns (region, job);

    const auto order = model.order();
    const SampleRange read { start - order, start + length };
    for (auto position = read.start; position < read.end; ++position)
        samples[position - read.start] = channel.mean[position];
    for (auto position = gap.within (read).start; position < gap.within (read).end; ++position)
        samples[position - read.start] = forecasts[position];
    for (const auto offset : offsets)
        samples[order + offset] = 0.0;

    const auto known = std::span (innovations).first (length);
    model.whiten (samples, known);
    model.condition (offsets, known, gaussian, information);
    gaussian.solve (std::span (information).first (offsets.size()), bounds,
                    std::max (model.innovationVariance(), leastInnovationVariance));
    const auto unexplained = dotProduct (known.data(), known.data(), length) - gaussian.energyExplained();
    misfit = std::max (0.0, unexplained - ordinaryMisfit * length * model.innovationVariance());
}

double LookAheadPosterior::innovationAt (std::int64_t position, const Autoregression& model) const noexcept
{
    const auto offset = position - start;
    if (offset >= length)
        return 0.0;

    auto innovation = innovations[offset];
    for (int i = 0; i < size() && offsets[i] <= offset; ++i)
        innovation += model.whitener()[offset - offsets[i]] * meanOf (i);
    return innovation;
}

void LookAheadPosterior::findUnknowns (const Region& region, const Job& job) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto silence = region.findSilence (job.channel, { job.target.start, job.context.end });
    viewEnd = channel.damage.has ({ silence.start, job.target.end }, Damage::any) ? job.context.end : silence.start;
    const SampleRange pending { job.target.start, viewEnd };
    start = channel.damage.find ({ pending.start - lookBackSamples, pending.start }, Damage::clipped);
    if (start == pending.start)
        start = channel.damage.find (pending, Damage::any);

    const auto largestCurvature = largestUsualCurvature (channel, start);
    const auto reach = static_cast<int> (std::min<std::int64_t> (pending.end - start, longestSamples));
    offsets.clear();
    bounds.clear();

    // Missing samples after the last that says anything would only cost time, unless they are wanted.
    length = static_cast<int> (std::min (job.target.end, viewEnd) - start);
    for (int offset = 0; offset < reach; ++offset)
    {
        auto kind = channel.damage[start + offset];
        const auto isSuspect =
            kind == Damage::none && mayBeClick (channel, start + offset, pending.end, largestCurvature);
        kind = isSuspect ? Damage::untrusted : kind == Damage::click ? Damage::none : kind;
        if (isSuspect || isAmong (kind, start + offset < pending.start ? Damage::clipped : Damage::any))
        {
            if (size() == mostUnknowns)
                break;
            offsets.push_back (offset);
            bounds.push_back ({ channel.observed[start + offset], sideOf (kind) });
        }
        if (! isAmong (kind, Damage::gap | Damage::thinned))
            length = std::max (length, offset + 1);
    }

    while (offsets.back() >= length)
    {
        offsets.pop_back();
        bounds.pop_back();
    }
}
} // namespace sincere
