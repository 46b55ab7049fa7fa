#include "Gp/Training.h"

#include "Gp/LevelPenalty.h"
#include "Gp/LongGaps.h"
#include "Gp/Maximise.h"
#include "Gp/RandomWalkTail.h"

#include <stdexcept>
#include <utility>

namespace sincere::gp
{
namespace
{
using Derivatives = Likelihood::Derivatives;

/// Of the noise's density. A rectangle below it is lost in the noise.
constexpr double faintest = 0.1;

std::vector<Kernel> sincShapes (const std::vector<Band>& bands)
{
    std::vector<Kernel> shapes;
    for (auto band = bands.begin(); band != bands.end(); ++band)
        if (std::find (bands.begin(), band, *band) == band)
            shapes.push_back ({ .rectangles = { { 1.0, *band } } });
    return shapes;
}

class Trainer
{
public:
    Trainer (const Observations& observations, const Training& wanted) : training (wanted), data (observations, wanted)
    {
    }

    Model learnSinc()
    {
        const auto rough = data.periodogram.strongestBand (training.carrier, training.bandwidth);
        std::vector<Band> bands { rough, allowed ({ 0.0, rough.high }), allowed (data.occupied) };

        // The periodogram's floor hides the weaker part of a spectrum, so a ladder of wider bands is tried too.
        constexpr int rungs = 14;
        const double ratio = std::max (1.25, std::pow (2.0 * data.frequencyLimit / rough.width(), 1.0 / rungs));
        for (int rung = -1; rung <= rungs; ++rung)
            bands.push_back (widened (rough, std::pow (ratio, rung)));

        const auto coarse = bestStart (sincShapes (bands)).kernel.rectangles[0].band;
        data.focusOn (widened (coarse, 1.1 * ratio));
        bands = { allowed ({ rough.low, coarse.high }), allowed ({ coarse.low, rough.high }) };
        for (int quarter = -3; quarter <= 3; ++quarter)
            bands.push_back (widened (coarse, std::pow (ratio, quarter / 4.0)));
        auto model = climbSinc (bestStart (sincShapes (bands)));

        // The likelihood ripples as an edge crosses the series' spectral lines, so look over the next few ridges.
        for (int round = 0; round < 3 && ! (training.carrier && training.bandwidth); ++round)
        {
            const auto neighbour = mostLikely (withEdgesMoved (model));
            if (neighbour.kernel.rectangles[0].band == model.kernel.rectangles[0].band)
                break;
            model = climbSinc (neighbour);
        }
        return model;
    }

    Model learnThreeLevels()
    {
        const auto whole = learnSinc().kernel.rectangles[0].band;
        const auto inside = training.bandOfInterest->overlap ({ 0.0, data.frequencyLimit });
        return learnRectangles ({ std::min (whole.low, inside.low), std::max (whole.high, inside.high) }, {});
    }

    Model learnGeneralisedSinc()
    {
        const bool isBounded = training.carrier || training.bandwidth;
        const auto range = training.carrier && training.bandwidth ? data.occupied
                           : isBounded                            ? learnSinc().kernel.rectangles[0].band
                                                                  : Band { 0.0, data.frequencyLimit };

        // Edges where the periodogram changes, evenly over what it shows, and sparsely above and below.
        auto edges = ! isBounded && data.hasLongGap() ? edgesAroundLines (data) : std::vector<double>();
        for (const double edge : data.periodogram.changePoints (20))
            edges.push_back (edge);
        const auto shown = isBounded ? range : Band::around (data.occupied.centre(), 1.5 * data.occupied.width());
        constexpr int evenCount = 20;
        for (int i = 0; i <= evenCount; ++i)
            edges.push_back (std::lerp (shown.low, shown.high, static_cast<double> (i) / evenCount));
        for (int i = 1; i <= 16; ++i)
            edges.push_back (shown.high * std::pow (1.4, i));
        for (int i = 1; i <= 12; ++i)
            edges.push_back (shown.high / evenCount * std::pow (0.5, i));
        auto model = learnRectangles (range, edges);

        // A long record is first learnt below where its periodogram sinks into the floor. Signal at that limit goes on.
        while (! isBounded && data.frequencyLimit < data.resolvable
               && model.kernel.rectangles.back().band.high == data.frequencyLimit
               && signalToNoise (model.kernel.rectangles.back(), model, data) > faintest)
        {
            data.focusOn ({ 0.0, std::min (data.resolvable, 8.0 * data.frequencyLimit) });
            model = learnRectangles ({ 0.0, data.frequencyLimit }, edges);
        }
        if (isBounded)
            return model;
        if (const auto rough = withRandomWalkTail (model, data, training))
            return *rough;
        if (! data.hasLongGap())
            return model;

        // A bell may leave a band of interest no variance.
        return cautiousAcrossGaps (model, training.bandOfInterest ? std::nullopt : std::optional (learnBells()), data,
                                   training);
    }

    Model learnBells() const
    {
        const bool isCentred = training.family != Family::spectralMixture;
        const int count = isCentred ? 1 : training.mixtureComponents;
        const auto band =
            count > 1 ? data.occupied : data.periodogram.strongestBand (isCentred ? 0.0 : training.carrier, {});

        std::vector<Kernel> shapes;
        for (int octave = 1 - 2 * std::min (count, 2); octave < 8; ++octave)
        {
            auto& bells = shapes.emplace_back().bells;
            for (int q = 0; q < count; ++q)
            {
                const auto at = [&] (double share) { return data.periodogram.quantile ((q + share) / count, band); };
                const double centre = isCentred ? 0.0 : training.carrier.value_or (at (0.5));
                const double spread = std::max ({ at (0.84) - centre, centre - at (0.16), 0.5 / data.recordDuration })
                                      * std::exp2 (octave);
                bells.push_back ({ 1.0 / count, centre, std::min (spread, widestSpread()) });
            }
            if (bells[0].spread == widestSpread())
                break;
        }

        // The steps' scales depend on the spreads, so a mixture climbs again from where they have settled.
        const auto model = climbBells (bestStart (shapes));
        return isCentred ? model : climbBells (model);
    }

private:
    double widestSpread() const { return data.frequencyLimit / 2.0; }

    Model climbBells (const Model& start) const
    {
        auto freedoms = levelFreedoms (start);
        for (size_t q = 0; q < start.kernel.bells.size(); ++q)
        {
            const auto [variance, centre, spread] = start.kernel.bells[q];
            const double scale = data.levelScale (4.0 * spread);
            freedoms.push_back ({ { { 3 * q + 2, 1.0 } },
                                  std::log (narrowestBand() / spread),
                                  std::log (widestSpread() / spread),
                                  scale / 3.0 });
            if (training.family == Family::spectralMixture && ! training.carrier)
                freedoms.push_back ({ { { 3 * q + 1, 1.0 } }, -centre, data.frequencyLimit - centre, spread * scale });
        }
        return climb (start, freedoms, Derivatives::all);
    }

    /// The nearest band that respects what was given.
    Band allowed (Band band) const
    {
        band.high = std::min (band.high, data.frequencyLimit);
        band.low = std::max (0.0, std::min (band.low, band.high - narrowestBand()));
        if (! training.carrier)
            return training.bandwidth ? Band { band.low, band.low + *training.bandwidth } : band;

        const double carrier = *training.carrier, reach = std::max (band.high - carrier, carrier - band.low);
        return Band::around (carrier,
                             training.bandwidth.value_or (2.0 * (carrier > 0.0 ? std::min (reach, carrier) : reach)));
    }

    Band widened (Band band, double factor) const
    {
        return allowed (band.low > 0.0 ? Band::around (band.centre(), factor * band.width())
                                       : Band { 0.0, factor * band.high });
    }

    double narrowestBand() const { return 0.05 / data.recordDuration; }

    Model modelWith (Kernel kernel, double variance, double noiseVariance) const
    {
        const double gain = training.signalVariance.value_or (variance) / kernel.variance();
        for (auto& rectangle : kernel.rectangles)
            rectangle.variance *= gain;
        for (auto& bell : kernel.bells)
            bell.variance *= gain;
        return { std::move (kernel), std::max (training.noiseVariance.value_or (noiseVariance), quietestNoise()),
                 data.trendDegree };
    }

    double quietestNoise() const { return 1.0e-9 * data.variance; }

    struct Start
    {
        Model model;
        double logLikelihood = -std::numeric_limits<double>::infinity();
    };

    Start startWith (const Kernel& shape, double logNoiseToSignal) const
    {
        const double ratio = std::exp (logNoiseToSignal), signal = data.variance / (1.0 + ratio);
        const auto model = modelWith (shape, signal, ratio * signal);
        auto result = data.likelihood (model);
        if (shape.rectangles.size() > 1)
            penaliseLevels (result, model, data);
        if (training.signalVariance || training.noiseVariance)
            return { model, result.value };
        return { modelWith (shape, result.bestGain * signal, result.bestGain * model.noiseVariance),
                 result.value + result.gainInValue };
    }

    /// Shapes are compared at their own best noise level, found by stepping uphill and then from a parabola.
    Model bestStart (const std::vector<Kernel>& shapes) const
    {
        constexpr double step = 2.0;
        double logRatio = -3.0;
        Start best;
        for (const auto& shape : shapes)
        {
            auto start = startWith (shape, logRatio);
            if (! training.noiseVariance)
            {
                auto below = startWith (shape, logRatio - step), above = startWith (shape, logRatio + step);
                while (below.logLikelihood > start.logLikelihood && logRatio > -16.0)
                    above = std::exchange (start, std::exchange (below, startWith (shape, (logRatio -= step) - step)));
                while (above.logLikelihood > start.logLikelihood && logRatio < 4.0)
                    below = std::exchange (start, std::exchange (above, startWith (shape, (logRatio += step) + step)));

                const double left = start.logLikelihood - below.logLikelihood,
                             right = start.logLikelihood - above.logLikelihood;
                if (left > 0.0 && right > 0.0)
                    start = startWith (shape, logRatio + 0.5 * step * (left - right) / (left + right));
            }
            if (start.logLikelihood > best.logLikelihood || &shape == shapes.data())
                best = start;
        }
        return best.model;
    }

    Model mostLikely (const std::vector<Model>& models) const
    {
        std::vector<double> values;
        values.reserve (models.size());
        for (const auto& model : models)
            values.push_back (data.likelihood (model).value);
        return models[std::max_element (values.begin(), values.end()) - values.begin()];
    }

    std::vector<Model> withEdgesMoved (const Model& model) const
    {
        std::vector<Model> models { model };
        const auto band = model.kernel.rectangles[0].band;
        const double step = std::max (1.0 / data.blockDuration, band.width() / 40.0);
        for (const double steps : { -6.0, -4.0, -2.0, -1.0, 1.0, 2.0, 4.0, 6.0 })
            for (const auto moved :
                 { Band { band.low, band.high + steps * step }, { band.low + steps * step, band.high } })
                if (! moved.isEmpty() && moved.low >= 0.0)
                    models.emplace_back (model).kernel.rectangles[0].band = allowed (moved);
        return models;
    }

    /// The variance of each component, and of the noise.
    std::vector<Freedom> levelFreedoms (const Model& start) const
    {
        const auto parameters = parametersOf (start);
        std::vector<Freedom> freedoms;
        const auto add = [&] (size_t index, double lowest, double scale)
        {
            freedoms.push_back ({ { { index, 1.0 } },
                                  std::log (lowest) - parameters[index],
                                  std::log (1.0e3 * data.variance) - parameters[index],
                                  scale });
        };

        const auto& kernel = start.kernel;
        for (size_t i = 0, count = parameters.size() / 3; i < count && ! (training.signalVariance && count == 1); ++i)
            add (3 * i, 1.0e-12 * data.variance,
                 data.levelScale (kernel.bells.empty() ? kernel.rectangles[i].band.width()
                                                       : 4.0 * kernel.bells[i].spread));

        double count = 0.0;
        for (const auto& block : data.likelihood.blocks())
            count += block.size() + block.scatterCount;
        if (! training.noiseVariance)
            add (parameters.size() - 1, quietestNoise(), std::sqrt (2.0 / count));
        return freedoms;
    }

    Model climb (const Model& start, const std::vector<Freedom>& freedoms, Derivatives derivatives) const
    {
        const auto objective = [&] (const Model& model, bool withGradient)
        { return data.likelihood (model, withGradient ? derivatives : Derivatives::none); };
        return maximise (objective, start, freedoms, training.optimiser);
    }

    Model climbSinc (const Model& start) const
    {
        auto freedoms = levelFreedoms (start);
        const auto band = start.kernel.rectangles[0].band;
        const double scale = 0.3 / data.totalDuration, headroom = data.frequencyLimit - band.high;
        const double slack = (narrowestBand() - band.width()) / 2.0;
        constexpr size_t low = 1, high = 2;

        if (! training.bandwidth && training.carrier.value_or (0.0) == 0.0)
            freedoms.push_back ({ { { high, 1.0 } }, slack, headroom, scale });
        if (! training.bandwidth && ! training.carrier)
            freedoms.push_back ({ { { low, 1.0 } }, -band.low, -slack, scale });
        if (! training.bandwidth && training.carrier > 0.0)
            freedoms.push_back ({ { { low, -1.0 }, { high, 1.0 } }, slack, std::min (band.low, headroom), scale });
        if (training.bandwidth && ! training.carrier)
            freedoms.push_back ({ { { low, 1.0 }, { high, 1.0 } }, -band.low, headroom, scale });
        return climb (start, freedoms, Derivatives::all);
    }

    Kernel rectanglesBetween (Band range, const std::vector<double>& edges) const
    {
        std::vector<double> kept { range.low, range.high };
        if (training.bandOfInterest)
            kept.insert (kept.end(), { training.bandOfInterest->low, training.bandOfInterest->high });

        for (const double edge : edges)
            if (std::none_of (kept.begin(), kept.end(),
                              [&] (double other) { return std::abs (edge - other) * data.recordDuration < 0.9; }))
                kept.push_back (edge);
        std::erase_if (kept, [&] (double edge) { return edge < range.low || edge > range.high; });
        std::sort (kept.begin(), kept.end());

        Kernel kernel;
        const double floor = data.periodogram.floor(), least = 1.0e-9 * data.variance;
        for (size_t i = 1; i < kept.size(); ++i)
            if (const Band band { kept[i - 1], kept[i] }; ! band.isEmpty())
            {
                const double excess = data.periodogram.averageDensity (band) - floor;
                const bool standsOut = excess > 2.0 * floor * data.levelScale (band.width());
                kernel.rectangles.push_back ({ least + band.width() * (standsOut ? excess : 1.0e-4 * floor), band });
            }
        return kernel;
    }

    Model learnRectangles (Band range, const std::vector<double>& edges) const
    {
        // Clustered times fill the periodogram with aliases, so a ladder of low-pass shapes is tried beside it.
        std::vector<Kernel> shapes { rectanglesBetween (range, edges) };
        for (int rung = 0; rung < 8 && range.width() * data.blockDuration > std::pow (4.0, rung); ++rung)
        {
            const double corner = 0.5 * range.width() / std::pow (4.0, rung);
            for (auto& [variance, band] : shapes.emplace_back (Kernel (shapes[0])).rectangles)
                variance = band.width() / (1.0 + std::pow ((band.centre() - range.low) / corner, 8));
        }

        // What the periodogram hides first counts as noise, and then starts just under it, from where it can grow.
        auto start = bestStart (shapes);
        for (auto& rectangle : start.kernel.rectangles)
            rectangle.variance *= std::max (1.0, 0.5 / signalToNoise (rectangle, start, data));

        const auto objective = [&] (const Model& model, bool withGradient)
        {
            auto result = data.likelihood (model, withGradient ? Derivatives::exceptEdges : Derivatives::none);
            penaliseLevels (result, model, data);
            return result;
        };
        auto model = maximise (objective, start, levelFreedoms (start), training.optimiser);

        // Dropping what is lost in the noise narrows the support, and with it the sparse solve.
        auto kept = model.kernel;
        std::erase_if (
            kept.rectangles,
            [&] (const Rectangle& rectangle)
            {
                return signalToNoise (rectangle, model, data) < faintest
                       && rectangle.band.overlap (training.bandOfInterest.value_or (Band { 0.0, 0.0 })).isEmpty();
            });
        if (kept.rectangles.empty())
            kept = model.kernel;
        return modelWith (kept, kept.variance(), model.noiseVariance);
    }

    const Training& training;
    TrainingData data;
};
} // namespace

Model train (const Observations& observations, const Training& training)
{
    if (observations.size() < 3)
        throw std::invalid_argument ("Training needs values at three or more different times");
    if (training.carrier.value_or (0.0) < 0.0 || training.bandwidth.value_or (1.0) <= 0.0
        || training.signalVariance.value_or (1.0) <= 0.0 || training.mixtureComponents < 1 || training.exactLimit < 16)
        throw std::invalid_argument ("Training needs a positive bandwidth, variance and size, and no negative carrier");

    Trainer trainer (observations, training);
    if (training.family == Family::sinc)
        return training.bandOfInterest ? trainer.learnThreeLevels() : trainer.learnSinc();
    return training.family == Family::generalisedSinc ? trainer.learnGeneralisedSinc() : trainer.learnBells();
}
} // namespace sincere::gp
