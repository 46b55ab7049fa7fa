#include "Engine/Repair/Solvers/Autoregressive/LookAheadPosterior.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Solvers/Autoregressive/Products.h"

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

/// A burst's variance is this share of the square of the largest step within this reach.
constexpr double burstVarianceOverStep = 0.06;
constexpr int burstReachSamples = 8;

/// Real audio often brings this many times the innovations' energy that a fitted model expects.
constexpr double ordinaryMisfit = 30.0;

/// With A the whitening filter as a matrix over `length` samples, Q is A' A at the unknowns' rows and columns. The
/// products for a row are those of the row after it and a few more, so the rows are filled from the last.
constexpr Vectorised fillPrecision = [] (const double* whitener, std::span<const int> offsets, int length,
                                         double* lagProducts, CensoredGaussian& gaussian) noexcept
{
    std::fill_n (lagProducts, length, 0.0);
    auto tap = 0;
    for (auto i = static_cast<int> (offsets.size()) - 1; i >= 0; --i)
    {
        for (; tap < length - offsets[i]; ++tap)
            addMultiple (whitener + tap, whitener[tap], offsets[i] + 1, lagProducts);

        auto* row = gaussian.precisionRow (i);
        for (int j = 0; j <= i; ++j)
            row[j] = lagProducts[offsets[i] - offsets[j]];
    }
};

constexpr Vectorised fillInformation = [] (const double* whitener, std::span<const int> offsets,
                                           std::span<const double> innovations, double* information) noexcept
{
    for (const auto offset : offsets)
        *information++ = -dotProduct (whitener, &innovations[offset], std::ssize (innovations) - offset);
};

float bendAt (const Ring<float>& samples, std::int64_t position) noexcept
{
    return std::abs (samples[position - 1] - 2.0f * samples[position] + samples[position + 1]);
}

/// How sharply the audio may bend and still be taken as undamaged, from how it did just before `end`.
float sharpestUsualBend (const Region::Channel& channel, std::int64_t end) noexcept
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
        sum += bendAt (channel.mean, position - 1);
    return sharpestOverMean * sum / recentSamples;
}

/// Clicks are marked only as they leave the look-ahead, and some never. Taken as undamaged, one would be magnified.
bool mayBeClick (const Region::Channel& channel, std::int64_t position, std::int64_t end, float sharpestBend) noexcept
{
    for (auto centre = position - 1; centre <= position + 1 && centre + 1 < end; ++centre)
        if (bendAt (channel.observed, centre) > sharpestBend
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
      lagProducts (longestSamples), gaussian (mostUnknowns)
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
    fillInformation (model.whitener().data(), offsets, known, information.data());
    fillPrecision (model.whitener().data(), offsets, length, lagProducts.data(), gaussian);
    const auto clickEnergy = observeClicks (channel, model.innovationVariance());
    gaussian.solve (std::span (information).first (offsets.size()), bounds,
                    std::max (model.innovationVariance(), leastInnovationVariance));
    const auto unexplained = dotProduct (known.data(), known.data(), length) + clickEnergy - gaussian.energyExplained();
    misfit = std::max (0.0, unexplained - ordinaryMisfit * length * model.innovationVariance());
}

/// A click is added to the audio, so its samples are observations through a burst of noise. That keeps the answer near
/// them in the low frequencies, where the model is least sure. Returns their weighted energy.
double LookAheadPosterior::observeClicks (const Region::Channel& channel, double innovationVariance) noexcept
{
    auto energy = 0.0;
    for (int i = 0; i < size(); ++i)
    {
        const auto position = positionOf (i);
        if (channel.damage[position] != Damage::click)
            continue;

        const SampleRange near { position - burstReachSamples, std::min (position + burstReachSamples + 1, viewEnd) };
        const double step = extremesOf (channel.observed, near).largestStep, sample = channel.observed[position];
        const auto weight =
            innovationVariance / (burstVarianceOverStep * step * step + innovationVariance + leastInnovationVariance);
        gaussian.precisionRow (i)[i] += weight;
        information[i] += weight * sample;
        energy += weight * sample * sample;
    }
    return energy;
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

    const auto sharpestBend = sharpestUsualBend (channel, start);
    const auto reach = static_cast<int> (std::min<std::int64_t> (pending.end - start, longestSamples));
    offsets.clear();
    bounds.clear();

    // Missing samples after the last that says anything would only cost time, unless they are wanted.
    length = static_cast<int> (std::min (job.target.end, viewEnd) - start);
    for (int offset = 0; offset < reach; ++offset)
    {
        auto kind = channel.damage[start + offset];
        const auto isSuspect = kind == Damage::none && mayBeClick (channel, start + offset, pending.end, sharpestBend);
        kind = isSuspect ? Damage::click : kind;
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
