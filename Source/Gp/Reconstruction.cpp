#include "Gp/Reconstruction.h"

#include "Gp/Periodogram.h"
#include "Gp/Rank.h"

#include <random>
#include <stdexcept>

namespace sincere::gp
{
namespace
{
/// More than this share of the observations are not spikes, but noise with long tails, such as that of counts.
constexpr double mostSpikeShare = 0.05;

/// A spike drags its neighbours' residuals with it, and hides smaller ones. Both clear once the model is rid of it.
constexpr int mostRefits = 3;

constexpr double medianOfNormalMagnitude = 0.6745, deviationsIn95Band = 1.96;

/// The last observation at or before a time, or the first of all.
size_t indexAtOrBefore (const Observations& data, double time)
{
    return static_cast<size_t> (std::upper_bound (data.times.begin() + 1, data.times.end(), time) - data.times.begin())
           - 1;
}
} // namespace

Reconstruction::Reconstruction (Observations observations, const Training& training, const SolverOptions& solver)
    : data (std::move (observations)), isSpike (data.size())
{
    fit (training, solver);
    for (int refit = 0;; ++refit)
    {
        auto [found, areTooMany] = findSpikes();
        const bool givesUp = areTooMany && refit > 0;
        if (givesUp)
            found.assign (data.size(), false);
        else if (refit == mostRefits)
            for (size_t i = 0; i < data.size(); ++i)
                found[i] = isSpike[i] = isSpike[i] || found[i];
        if (found == isSpike)
            break;

        isSpike = std::move (found);
        fit (training, solver);
        if (givesUp)
            break;
    }
    if (! training.noiseVariance)
        measureDoubt (training);
}

void Reconstruction::fit (const Training& training, const SolverOptions& solver)
{
    withoutSpikes = {};
    withoutSpikes.scatter = data.scatter;
    withoutSpikes.scatterCount = data.scatterCount;
    for (size_t i = 0; i < data.size(); ++i)
        if (! isSpike[i])
            withoutSpikes.append (data.times[i], data.values[i], data.weights[i]);

    fitted = train (withoutSpikes, training);
    atData = gp::estimate (withoutSpikes, fitted, { .times = data.times, .solver = solver });
}

/// Scores each observation by how far it lies from what the others predict.
Reconstruction::Spikes Reconstruction::findSpikes() const
{
    // Below this, a residual is the solver's own error on data that has no noise.
    const double negligible = 1.0e-3 * std::sqrt (fitted.kernel.variance() + fitted.noiseVariance);

    std::vector<double> scores (data.size());
    for (size_t i = 0; i < data.size(); ++i)
    {
        const double noise = fitted.noiseVariance / data.weights[i];
        const double variance = std::pow (atData.channels[0].deviation[i], 2);
        scores[i] = std::abs (residual (i))
                    / std::sqrt (isSpike[i] ? noise + variance : std::max (noise - variance, 1.0e-4 * noise));
    }

    // Spikes inflate the learnt noise, but not the median. Gaussian noise passes this limit in about one series of 200.
    const auto count = static_cast<double> (data.size());
    const double scale = valueAtRank (scores, scores.size() / 2) / medianOfNormalMagnitude;
    const double limit = scale * (std::sqrt (2.0 * std::log (count)) + 1.0) * (1.0 + 2.0 / std::sqrt (count));
    for (size_t i = 0; i < data.size(); ++i)
        if (std::abs (residual (i)) < negligible)
            scores[i] = 0.0;

    const auto most = static_cast<size_t> (std::round (mostSpikeShare * count));
    const double firstLeftOut = valueAtRank (scores, scores.size() - 1 - most);
    Spikes spikes { {}, firstLeftOut > limit };
    for (const double score : scores)
        spikes.found.push_back (score > std::max (limit, firstLeftOut));
    return spikes;
}

/// Where the signal's spectrum reaches the highest frequency, only its slope tells it from noise. Taking away more than
/// twice the true noise leaves a series worse than it was, so only the noise's lower bound is taken.
void Reconstruction::measureDoubt (const Training& training)
{
    const double top = highestResolvableFrequency (withoutSpikes), noise = fitted.noiseVariance;
    const double signalFloor = fitted.kernel.density (0.99 * top) * top;
    if (signalFloor == 0.0)
        return;

    // The standard error of the noise variance beside a random walk, from the Fisher information of their two levels.
    const auto trainedOn = static_cast<double> (std::min (withoutSpikes.size(), training.mostTimesUsed()));
    double error = (4.0 * signalFloor + 2.0 * noise) / std::sqrt (trainedOn);
    if (data.scatterCount > 0.0)
        error = std::min (error, noise * std::sqrt (2.0 / data.scatterCount));

    doubtfulShare = std::min (1.0, std::min (3.0 * error, 2.0 * signalFloor) / noise);

    // Spikes show that the series is no even walk. A jump can pass for one, and then all of the floor may be noise.
    hiddenNoiseVariance = std::max (0.0, (spikeCount() > 0 ? signalFloor : error / 2.0) - noise);
}

Estimate Reconstruction::modelEstimate (const Request& request) const
{
    Estimate known { { {} }, atData.windowCount, atData.inducingCount };
    for (const double time : request.times)
    {
        const auto i = indexAtOrBefore (data, time);
        if (data.times[i] != time || request.pathCount != 0)
            return gp::estimate (withoutSpikes, fitted, request);
        known.channels[0].mean.push_back (atData.channels[0].mean[i]);
        known.channels[0].deviation.push_back (atData.channels[0].deviation[i]);
    }
    return known;
}

Estimate Reconstruction::estimate (const Request& request) const
{
    if (request.quantities.size() != 1 || request.quantities[0].band != Band() || ! request.quantities[0].isUnshifted())
        throw std::invalid_argument ("A reconstruction estimates only the signal itself");

    auto result = modelEstimate (request);
    auto& [mean, deviation, paths] = result.channels[0];
    std::mt19937 random (~request.seed);
    std::normal_distribution<double> normal;

    // What an observation gets back fades towards its neighbours, and does not reach far into a gap.
    const double longestFade = 2.0 / highestResolvableFrequency (data);
    for (size_t row = 0; row < mean.size(); ++row)
    {
        const double time = request.times[row];
        const auto before = indexAtOrBefore (data, time);
        const bool isBetween = before + 1 < data.size() && time >= data.times[before];
        const double fade =
            isBetween ? std::min (longestFade, data.times[before + 1] - data.times[before]) : longestFade;

        double kept = 0.0, keptOfSpikes = 0.0;
        for (auto i = before; i <= before + (isBetween ? 1 : 0); ++i)
        {
            const double part = std::max (0.0, 1.0 - std::abs (time - data.times[i]) / fade) * residual (i);
            kept += isSpike[i] ? part : doubtfulShare * part;
            keptOfSpikes += isSpike[i] ? std::abs (part) : 0.0;
        }

        const double doubt = std::hypot (keptOfSpikes / deviationsIn95Band, std::sqrt (hiddenNoiseVariance));
        mean[row] += kept;
        deviation[row] = std::hypot (deviation[row], doubt);
        for (auto& path : paths)
            path[row] += kept + doubt * normal (random);
    }
    return result;
}
} // namespace sincere::gp
