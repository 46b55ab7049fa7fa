#include "Gp/TrainingData.h"

#include "Gp/Cells.h"
#include "Gp/Rank.h"

#include <random>

namespace sincere::gp
{
namespace
{
/// A few very precise readings pin the signal where they lie, but say little of its spectrum. Left to outweigh the
/// rest, they would fill the periodogram with leakage and make every faint band seem measurable.
Observations withWeightsCapped (Observations data)
{
    const double cap = valueAtRank (data.weights, (data.size() - 1) * 4 / 5);
    for (auto& weight : data.weights)
        weight = std::min (weight, cap);
    return data;
}

double varianceOf (const Observations& residual, double offset)
{
    double squares = residual.scatter;
    for (size_t i = 0; i < residual.size(); ++i)
        squares += residual.weights[i] * residual.values[i] * residual.values[i];

    // A constant series still needs some scale.
    return std::max ({ squares / residual.totalWeight(), 1.0e-24 * offset * offset, 1.0e-220 });
}

/// A band of interest stops at what the times resolve: beyond, its aliases would claim what lies outside it.
double highestNamedFrequency (const Observations& data, const Training& training)
{
    const double carrier = training.carrier.value_or (0.0);
    const double ofBand = ! training.bandwidth ? 1.25 * carrier
                          : training.carrier   ? carrier + *training.bandwidth / 2.0
                                               : *training.bandwidth;
    const double ofInterest =
        training.bandOfInterest ? std::min (training.bandOfInterest->high, highestResolvableFrequency (data)) : 0.0;
    return std::max (ofBand, ofInterest);
}

bool hasFixedBand (const Training& training)
{
    return training.carrier && training.bandwidth
           && (training.family == Family::sinc || training.family == Family::generalisedSinc);
}

bool fitsInBlocks (const Observations& data, const Training& training)
{
    return data.size() <= training.mostTimesUsed();
}

double frequencyLimitOf (const Observations& data, const Training& training, Band occupied)
{
    const double named = highestNamedFrequency (data, training), resolvable = highestResolvableFrequency (data);
    if (hasFixedBand (training))
        return named;
    return std::max (named, fitsInBlocks (data, training) ? resolvable : std::min (resolvable, 3.0 * occupied.high));
}

/// A short record's periodogram has a high floor, under which the signal may lie anywhere.
Band trustedBand (const Observations& data, const Training& training, Band occupied)
{
    return hasFixedBand (training) || ! fitsInBlocks (data, training) ? occupied : Band();
}

/// Cuts the record into stretches long enough to resolve the band's edges, and deals each at random into blocks.
std::vector<Observations> blocksOf (const Observations& data, size_t exactLimit, double bandwidth)
{
    if (data.size() <= exactLimit)
        return { data };

    const auto count = (data.size() - 1) / (exactLimit / 2) + 1;
    const double perStretch = 24.0 / bandwidth / data.duration() * count;
    const auto stretches = std::max<size_t> (1, static_cast<size_t> (count / std::max (1.0, perStretch)));

    std::mt19937 random (1);
    std::vector<Observations> blocks;
    for (size_t b = 0, wanted = std::min (count, Training::mostBlocks); b < wanted; ++b)
    {
        const auto block = (2 * b + 1) * count / (2 * wanted), stretch = block * stretches / count;
        const auto firstOf = [&] (size_t s) { return (s * count + stretches - 1) / stretches; };
        const auto hands = firstOf (stretch + 1) - firstOf (stretch);

        random.seed (static_cast<unsigned> (stretch));
        auto& dealt = blocks.emplace_back();
        for (auto i = firstOf (stretch) * data.size() / count; i < firstOf (stretch + 1) * data.size() / count; ++i)
            if (random() % hands == block - firstOf (stretch))
                dealt.append (data.times[i], data.values[i], data.weights[i]);

        dealt.scatter = data.scatter / count;
        dealt.scatterCount = data.scatterCount / count;
    }
    std::erase_if (blocks, [] (const Observations& block) { return block.size() == 0; });
    return blocks;
}

std::vector<Observations> trainingBlocks (const Observations& data, const Training& training, Band band, double limit)
{
    const bool condenses = hasFixedBand (training) || ! fitsInBlocks (data, training);
    return blocksOf (condenses ? condense (data, limit) : data, training.exactLimit, band.width());
}
} // namespace

TrainingData::TrainingData (const Observations& data, const Training& wanted)
    : TrainingData (data, withWeightsCapped (data), wanted)
{
}

TrainingData::TrainingData (const Observations& data, const Observations& capped, const Training& wanted)
    : trendDegree (wanted.trendDegree ? *wanted.trendDegree : detectTrendDegree (capped)), training (wanted),
      trend (capped, trendDegree + 1), residual (trend.subtractedFrom (data)),
      cappedShare (capped.totalWeight() / data.totalWeight()),
      variance (varianceOf (trend.subtractedFrom (capped), data.values.front())),
      resolvable (highestResolvableFrequency (data)),
      periodogram (trend.subtractedFrom (capped), std::max (resolvable, highestNamedFrequency (data, training))),
      occupied (hasFixedBand (training) ? Band::around (*training.carrier, *training.bandwidth)
                                        : periodogram.occupiedBand()),
      frequencyLimit (frequencyLimitOf (data, training, occupied)),
      likelihood (trainingBlocks (residual, training, trustedBand (data, training, occupied), frequencyLimit), trend),
      recordDuration (data.duration()), meanNyquist (0.5 * capped.totalWeight() / data.duration())
{
    for (size_t i = 1; i < data.size(); ++i)
        longestGap = std::max (longestGap, data.times[i] - data.times[i - 1]);
    measureBlocks();
}

void TrainingData::focusOn (Band band)
{
    if (hasFixedBand (training))
        return;
    if (! fitsInBlocks (residual, training))
        frequencyLimit = std::max (band.high, highestNamedFrequency (residual, training));
    likelihood = { trainingBlocks (residual, training, band, frequencyLimit), trend };
    measureBlocks();
}

double TrainingData::levelScale (double width) const
{
    return 1.0 / std::sqrt (std::clamp (width * totalDuration, 1.0, std::max (1.0, readingCount / 2.0)));
}

void TrainingData::measureBlocks()
{
    blockDuration = totalDuration = readingCount = 0.0;
    for (const auto& block : likelihood.blocks())
    {
        blockDuration = std::max (blockDuration, block.duration());
        totalDuration += block.duration();
        readingCount += cappedShare * block.totalWeight();
    }
    totalDuration = std::min (totalDuration, recordDuration);
}
} // namespace sincere::gp
