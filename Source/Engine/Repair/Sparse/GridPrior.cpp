#include "Engine/Repair/Sparse/GridPrior.h"

#include "Engine/Prior/Rebin.h"
#include "Engine/Repair/Sparse/Assumptions.h"

#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// With noise off, the white part still lies this far below the signal, so that the recursion stays well conditioned.
constexpr double conditioningFloor = 1e-10;

/// A notch leaves at least this much of the white part, and its process is blunted so that no ripple takes the rest.
constexpr double deepestNotch = 0.2, notchWhiteShare = 0.05;

/// Silence has a tiny variance rather than none.
constexpr double leastVariance = 1e-30;

double meanLevel (std::span<const float> levels) noexcept
{
    return std::reduce (levels.begin(), levels.end(), 0.0) / static_cast<double> (levels.size());
}
} // namespace

GridPrior::GridPrior (const Timing& timing, int highestOrder)
    : sampleRateHz (timing.sampleRateHz), spectrum (timing), smoothFit (static_cast<int> (spectrum.levels().size())),
      gridProcess (highestOrder), binLevels (spectrum.levels().size()), edgesHz (GridProcess::mostRectangles + 2),
      heights (GridProcess::mostRectangles + 1)
{
}

void GridPrior::reset() noexcept
{
    spectrum.reset();
    flatDesign = {};
    isNotch = false;
    white = 0.0;
    scale = 1.0;
}

Band GridPrior::gridBandOf (const Model& model, double sampleRateHz) noexcept
{
    return model.settings.prior == Prior::flat ? model.band : supportOf (model, sampleRateHz);
}

bool GridPrior::update (const Track& track, const Model& model, const NyquistGrid& grid, int order,
                        std::int64_t position, std::int64_t repairedEnd) noexcept
{
    const auto keepsKind = std::exchange (kind, model.settings.prior) == model.settings.prior;
    band = gridBandOf (model, sampleRateHz);
    noise = whiteNoiseOf (model);
    if (kind == Prior::adaptive)
        spectrum.measureRepaired (track, repairedEnd);
    else
        spectrum.measureUndamaged (track, std::min (track.end(), position + spectrum.frameSamples() / 2));

    learnt = kind == Prior::adaptive && band.isFull (sampleRateHz) ? Learnt::scale : Learnt::white;
    if (learnt == Learnt::scale)
        white = noise;
    else
    {
        scale = 1.0;
        white = white > leastVariance && keepsKind ? white : 1e-3 * spectrum.power();
        white = std::max (noise, std::min (white, 2.0 * spectrum.power()));
    }

    if (kind == Prior::flat)
        return updateFlat (model, grid, order) && keepsKind;

    flatDesign = {};
    isNotch = false;
    whiteShare = 0.0;
    if (kind == Prior::smooth)
        updateSmooth (grid, order);
    else
        updateAdaptive (grid, order);
    return keepsKind;
}

bool GridPrior::updateFlat (const Model& model, const NyquistGrid& grid, int order) noexcept
{
    whiteShare = std::max (2.0 * band.widthHz() / sampleRateHz, 1e-6);
    const auto isConfined = model.settings.mode == Mode::reconstruct, wasNotch = isNotch;
    auto inside = spectrum.power();
    if (model.fixedLevels)
    {
        learnt = Learnt::nothing;
        inside = model.fixedLevels->inside + noise;
        white = (isConfined ? 0.0 : model.fixedLevels->outside) + noise;
        isNotch = inside < white;
    }
    else if (isConfined)
    {
        inside = (spectrum.power() - (1.0 - whiteShare) * white) / whiteShare;
        isNotch = false;
    }
    else
    {
        // A thinned spectrum cannot show a level below its own scatter.
        const auto levels = spectrum.levelsIn (band);
        const auto scatter = spectrum.aliasLevel() * std::sqrt (2.0 / static_cast<double> (levels.size()));
        inside = std::max (meanLevel (levels) - spectrum.aliasLevel(), scatter);
        isNotch = inside < (isNotch ? 1.2 : 0.5) * spectrum.power();
    }

    bandPower = whiteShare * inside;
    if (band.isFull (sampleRateHz))
    {
        learnt = Learnt::nothing;
        white = std::max (inside, noise);
        bandPower = whiteShare * white;
        isNotch = false;
    }

    const std::array design { grid.cyclesPerVariable (band.lowHz), grid.cyclesPerVariable (band.highHz),
                              isNotch ? notchWhiteShare : conditioningFloor, double (order) };
    if (std::exchange (flatDesign, design) != design)
        gridProcess.design (std::array { 1.0f }, design[0], design[1], design[2], order);
    return isNotch == wasNotch;
}

void GridPrior::updateSmooth (const NyquistGrid& grid, int order) noexcept
{
    const auto floor = spectrum.aliasLevel() + noise;
    std::fill (binLevels.begin(), binLevels.end(), static_cast<float> (floor));
    const auto kernel = smoothFit.fit (spectrum.levels(), binLevels);
    kernel.fillLevels (binLevels);

    // By 1.1 cycles per length the spectrum has fallen by 100 dB.
    const auto reachHz = band.lowHz + 1.1 * sampleRateHz / kernel.lengthSamples;
    designFromBins (grid, order, std::min (band.highHz, reachHz), 256);
}

void GridPrior::updateAdaptive (const NyquistGrid& grid, int order) noexcept
{
    // Adding back part of the repairs' variance keeps the prior from trusting its own guesses.
    const auto uncertainty = static_cast<float> (0.3 * spectrum.aliasLevel() + 1e-7 * spectrum.power());
    const auto noiseLevel = static_cast<float> (white * spectrum.undamagedShare());
    std::transform (spectrum.levels().begin(), spectrum.levels().end(), binLevels.begin(),
                    [=] (float level) { return std::max (level - noiseLevel, 0.1f * level) + uncertainty; });
    designFromBins (grid, order, band.highHz, GridProcess::mostRectangles);
}

void GridPrior::designFromBins (const NyquistGrid& grid, int order, double highHz, int mostRectangles) noexcept
{
    const auto binHz = sampleRateHz / spectrum.frameSamples(), widthHz = highHz - band.lowHz;
    const auto count = std::clamp (static_cast<int> (widthHz / binHz), 1, mostRectangles);

    // The first cell, from 0 Hz to the band, is not used.
    for (int edge = 0; edge <= count; ++edge)
        edgesHz[edge + 1] = static_cast<float> (band.lowHz + widthHz * edge / count);
    meanOverCells (binLevels, binHz, edgesHz, std::span (heights).first (count + 1));
    const auto rectangles = std::span (heights).subspan (1, count);

    bandPower = meanLevel (rectangles) * 2.0 * widthHz / sampleRateHz;
    gridProcess.design (rectangles, grid.cyclesPerVariable (band.lowHz), grid.cyclesPerVariable (highHz),
                        10.0 * conditioningFloor, order);
}

void GridPrior::learnFrom (double relativeSurprise) noexcept
{
    surprises = std::min (surprises + 1, 256);
    const auto rate = std::min (0.125, 4.0 / surprises);
    const auto factor = 1.0 + rate * (relativeSurprise - 1.0);
    if (learnt == Learnt::white)
        white = std::max (noise, std::min (whiteVariance() * factor, 2.0 * spectrum.power()));
    else if (learnt == Learnt::scale)
        scale = std::clamp (scale * factor, 1e-2, 1e6);
}

double GridPrior::level() const noexcept
{
    const auto excess = scale * (bandPower - whiteShare * white);
    if (isNotch)
        return std::clamp (excess, (deepestNotch - 1.0) * whiteShare * white, 0.0);
    return std::max (excess, 0.0);
}

double GridPrior::whiteVariance() const noexcept
{
    return std::max ({ white, conditioningFloor * level(), leastVariance });
}
} // namespace sincere
