#include "Gp/RandomWalkTail.h"

#include "Gp/LevelPenalty.h"
#include "Gp/Maximise.h"
#include "Gp/Rank.h"

namespace sincere::gp
{
namespace
{
enum class Peaks
{
    dropped,
    kept
};

struct TailFit
{
    Model model;
    double logLikelihood;
};

/// Nothing, unless the tail explains the data as well as the rectangles that it replaces.
std::optional<TailFit> climbTail (const Model& learnt, Band band, Peaks peaks, const TrainingData& data,
                                  Optimiser optimiser)
{
    constexpr double startingNoiseShare = 0.25;
    const double freedDensity = (1.0 - startingNoiseShare) * learnt.noiseVariance / data.meanNyquist;
    Model model { randomWalkTail (band), startingNoiseShare * learnt.noiseVariance, learnt.trendDegree };

    // The level is read from the tail's first two octaves, by a median that peaks do not move.
    std::vector<double> ratios;
    Freedom level { .lowest = -10.0, .highest = 3.0, .scale = data.levelScale (band.width()) };
    for (const auto& [variance, part] : model.kernel.rectangles)
    {
        level.direction.emplace_back (3 * level.direction.size(), 1.0);
        if (part.low < 4.0 * band.low)
            ratios.push_back ((learnt.kernel.variance (part) + freedDensity * part.width()) / variance);
    }
    const double gain = valueAtRank (ratios, ratios.size() / 2);
    for (auto& rectangle : model.kernel.rectangles)
        rectangle.variance *= gain;

    const auto tail = model.kernel;
    size_t replaced = 0;
    for (const auto& [variance, whole] : learnt.kernel.rectangles)
    {
        if (const auto part = whole.overlap ({ 0.0, band.low }); ! part.isEmpty())
            model.kernel.rectangles.push_back ({ (variance / whole.width() + freedDensity) * part.width(), part });
        if (const auto part = whole.overlap (band); ! part.isEmpty())
        {
            const double excess = (variance / whole.width() + freedDensity) * part.width() - tail.variance (part);
            const double error = data.levelScale (part.width());
            if (peaks == Peaks::kept && excess > 3.0 * error * (1.0 + error) * tail.variance (part))
                model.kernel.rectangles.push_back ({ excess, part });
            else
                ++replaced;
        }
    }

    // A start that loses this much a reading is no random walk, and not worth the climb.
    constexpr double hopelessLoss = 0.1;
    const double needed = data.likelihood (learnt).value - earnedByChance (replaced);
    if (data.likelihood (model).value < needed - hopelessLoss * data.readingCount)
        return {};

    // The limits are logarithms of factors. The noise, so hard to tell from the tail, is learnt only to about 30%.
    const Freedom noise { { { 3 * model.kernel.rectangles.size(), 1.0 } }, -8.0, 3.0, 0.3 };
    const auto objective = [&] (const Model& trial, bool withGradient)
    {
        return data.likelihood (trial,
                                withGradient ? Likelihood::Derivatives::exceptEdges : Likelihood::Derivatives::none);
    };
    model = maximise (objective, model, { level, noise }, optimiser);

    const double value = data.likelihood (model).value;
    const auto first = model.kernel.rectangles.front();
    const bool isAboveNoise = first.variance / first.band.width() > model.noiseVariance / data.meanNyquist;
    std::ranges::sort (model.kernel.rectangles, {}, [] (const Rectangle& rectangle) { return rectangle.band.low; });
    return value > needed && isAboveNoise ? std::optional (TailFit { model, value }) : std::nullopt;
}
} // namespace

Kernel randomWalkTail (Band band)
{
    // Steps of this ratio cost under 0.002 in log likelihood a value.
    constexpr double rectanglesPerOctave = 5.0;
    const auto count = static_cast<int> (std::ceil (rectanglesPerOctave * std::log2 (band.high / band.low)));
    const auto edge = [&] (int i)
    { return i == count ? band.high : band.low * std::pow (band.high / band.low, static_cast<double> (i) / count); };
    const auto varianceAbove = [&] (double frequency)
    { return 1.0 / (2.0 * twoPi * band.high * std::tan (twoPi / 4.0 * frequency / band.high)); };

    Kernel kernel;
    for (int i = 0; i < count; ++i)
        kernel.rectangles.push_back (
            { varianceAbove (edge (i)) - varianceAbove (edge (i + 1)), { edge (i), edge (i + 1) } });
    return kernel;
}

std::optional<Model> withRandomWalkTail (const Model& learnt, TrainingData& data, const Training& training)
{
    // The top three octaves. The signal must stand above the noise just below them.
    const double start = std::min (data.meanNyquist, data.resolvable) / 8.0;
    const double noiseDensity = learnt.noiseVariance / data.meanNyquist;
    const Band below { start / 2.0, start };
    if (training.noiseVariance || training.signalVariance || training.bandOfInterest
        || learnt.kernel.variance (below) < noiseDensity * below.width())
        return {};
    if (data.frequencyLimit < data.resolvable)
        data.focusOn ({ 0.0, data.resolvable });

    const auto tailUpTo = [&] (double top, Peaks peaks) {
        return climbTail (learnt, { start, top }, peaks, data, training.optimiser);
    };

    // A walk's spectrum has peaks by chance, which would leave too little to the tail.
    auto peaks = Peaks::dropped;
    auto best = tailUpTo (data.resolvable, peaks);
    if (! best)
    {
        peaks = Peaks::kept;
        best = tailUpTo (data.resolvable, peaks);
    }
    if (! best)
        return {};

    // Uneven times have pairs close enough to see the walk's finer steps.
    constexpr double finerRate = 4.0, clearGain = 4.0;
    const auto finer = tailUpTo (finerRate * data.resolvable, peaks);
    return finer && finer->logLikelihood > best->logLikelihood + clearGain ? finer->model : best->model;
}
} // namespace sincere::gp
