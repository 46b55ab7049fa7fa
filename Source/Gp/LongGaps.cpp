#include "Gp/LongGaps.h"

#include "Gp/LevelPenalty.h"

#include <utility>

namespace sincere::gp
{
namespace
{
/// The shape in place of a model's kernel, turned down no more than it takes to reach the log likelihood. Sharp
/// edges that fit by chance do so at too high a level.
std::optional<Model> atHighestLevel (const Kernel& shape, const Model& model, double needed, int mostHalvings,
                                     const TrainingData& data)
{
    double previous = -std::numeric_limits<double>::infinity();
    for (int halvings = 0; halvings <= mostHalvings; ++halvings)
    {
        Model scaled { shape, model.noiseVariance, model.trendDegree };
        const double gain = std::exp2 (-halvings) * model.kernel.variance() / shape.variance();
        for (auto& rectangle : scaled.kernel.rectangles)
            rectangle.variance *= gain;

        const double value = data.likelihood (scaled).value;
        if (value > needed)
            return scaled;
        if (value <= std::exchange (previous, value))
            break;
    }
    return {};
}
} // namespace

std::vector<double> edgesAroundLines (const TrainingData& data)
{
    constexpr size_t lineCount = 16;
    std::vector<double> edges;
    const double halfWidth = 0.75 / data.recordDuration;
    for (const double line : data.periodogram.peaks (lineCount, 3.0 / data.longestGap))
        edges.insert (edges.end(), { line - halfWidth, line + halfWidth });
    return edges;
}

Kernel broadened (const Kernel& kernel, double spread, double highestFrequency)
{
    // Further out, a Gaussian skirt holds under a millionth of a rectangle's variance.
    constexpr int skirtSpreads = 5;
    std::vector<double> edges;
    for (const auto& rectangle : kernel.rectangles)
        for (const double edge : { rectangle.band.low, rectangle.band.high })
            for (int step = -skirtSpreads; step <= skirtSpreads; ++step)
                edges.push_back (std::clamp (edge + step * spread, 0.0, highestFrequency));
    std::sort (edges.begin(), edges.end());

    const auto densityAt = [&] (double frequency)
    {
        const auto shareBelow = [&] (double edge)
        {
            // What spreads below zero folds back.
            const double scale = std::numbers::sqrt2 * spread;
            return 0.5 * (std::erf ((edge - frequency) / scale) + std::erf ((edge + frequency) / scale));
        };
        double sum = 0.0;
        for (const auto& [variance, band] : kernel.rectangles)
            if (frequency > band.low - skirtSpreads * spread && frequency < band.high + skirtSpreads * spread)
                sum += variance / band.width() * (shareBelow (band.high) - shareBelow (band.low));
        return sum;
    };

    Kernel result;
    double low = edges.front();
    for (const double high : edges)
        if (const Band band { low, high }; band.width() > 0.7 * spread || (high == edges.back() && high > low))
        {
            if (const double density = densityAt (band.centre()); density > 0.0)
                result.rectangles.push_back ({ density * band.width(), band });
            low = high;
        }
    return result;
}

Model cautiousAcrossGaps (const Model& learnt, std::optional<Model> smooth, const TrainingData& data,
                          const Training& training)
{
    auto sharp = learnt;
    double needed = data.likelihood (learnt).value - earnedByChance (learnt.kernel.rectangles.size());
    if (smooth)
    {
        constexpr int rectangleCount = 48;
        const auto bell = smooth->kernel;
        const Band band { 0.0, std::min (bell.support().back().high, data.frequencyLimit) };
        smooth->kernel = generalisedSincKernel ([&] (double f) { return bell.density (f); }, band, rectangleCount);
        if (const double value = data.likelihood (*smooth).value; value > needed)
            std::tie (sharp, needed) = std::pair (*smooth, value - earnedByChance (0));
    }

    // These leave 95%, 82%, 45% and 4% of the correlation across the gap.
    auto model = sharp;
    for (const double cyclesInGap : { 0.05, 0.1, 0.2, 0.4 })
    {
        const auto shape = broadened (sharp.kernel, cyclesInGap / data.longestGap, data.frequencyLimit);
        const auto broader = atHighestLevel (shape, sharp, needed, training.signalVariance ? 0 : 6, data);
        if (! broader)
            break;
        model = *broader;
    }
    return model;
}
} // namespace sincere::gp
