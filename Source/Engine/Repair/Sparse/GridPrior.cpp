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
    smoothWeight = smoothWidth = 0.0;
    white = 0.0;
    scale = attack = 1.0;
    latestPower = peakSquare = 0.0;
}

Band GridPrior::chooseBand (const Track& track, const Model& model, std::int64_t position) noexcept
{
    const auto support = supportOf (model, track, position, sampleRateHz);
    isConfined = ! support.isFull (sampleRateHz);
    band = model.settings.prior == Prior::flat ? model.band : support;
    return band;
}

bool GridPrior::update (const Track& track, const Model& model, const NyquistGrid& grid, int order,
                        std::int64_t position, std::int64_t repairedEnd) noexcept
{
    const auto keepsKind = std::exchange (kind, model.settings.prior) == model.settings.prior;
    noise = whiteNoiseOf (model);
    attack = 1.0;
    peakSquare *= 0.95;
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
        setWhite (white > leastVariance && keepsKind ? white : 1e-3 * power());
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
    const auto wasNotch = isNotch;
    auto inside = power();
    if (model.fixedLevels)
    {
        learnt = Learnt::nothing;
        inside = model.fixedLevels->inside + noise;
        white = (isConfined ? 0.0 : model.fixedLevels->outside) + noise;
        isNotch = inside < white;
    }
    else if (isConfined)
    {
        // A signal below the scatter of the measured power is not known to be absent.
        const auto scatter =
            white * std::sqrt (4.0 / std::max (4.0, spectrum.undamagedShare() * spectrum.frameSamples()));
        inside = white + std::max (power() - white, scatter) / whiteShare;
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

    bandPower = std::max (whiteShare * inside, leastVariance);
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
    auto kernel = smoothFit.fit (spectrum.levels(), binLevels);

    // One frame's fit scatters, so the width of the spectrum is a running mean in which loud frames count most.
    constexpr double retained = 0.9;
    const auto variance = std::max (spectrum.power() - noise, 0.0);
    const auto weight = variance * spectrum.undamagedShare() + leastVariance;
    smoothWeight = retained * smoothWeight + weight;
    smoothWidth = retained * smoothWidth + weight / kernel.lengthSamples;
    kernel = { 1.0f, static_cast<float> (smoothWeight / smoothWidth) };
    kernel.fillLevels (binLevels);

    // By 1.1 cycles per length the spectrum has fallen by 100 dB.
    const auto reachHz = band.lowHz + 1.1 * sampleRateHz / kernel.lengthSamples;
    designFromBins (grid, order, std::min (band.highHz, reachHz), 256);
    bandPower = variance + leastVariance;
}

void GridPrior::updateAdaptive (const NyquistGrid& grid, int order) noexcept
{
    // The frame holds this prior's own guesses, so it would come to trust them. Against that, it gets a floor that
    // follows their variance: a little at all frequencies, and more where sound usually is, below about 1 kHz.
    const auto lowWeight = std::min (1.0, sampleRateHz / 48000.0);
    const auto everywhere = static_cast<float> (0.03 * spectrum.aliasLevel() + 1e-7 * spectrum.power());
    const auto atZeroHz =
        static_cast<float> (lowWeight * (3.0 * spectrum.aliasLevel() + 0.003 * spectrum.power()) + 1e-25);
    const auto noiseLevel = static_cast<float> (white * spectrum.undamagedShare());
    const auto binKhz = static_cast<float> (1e-3 * sampleRateHz / spectrum.frameSamples());
    const auto levels = spectrum.levels();
    for (int bin = 0; bin < std::ssize (levels); ++bin)
    {
        const auto kilohertz = float (bin) * binKhz;
        binLevels[bin] = std::max (levels[bin] - noiseLevel, 0.1f * levels[bin]) + everywhere
                         + atZeroHz / (1.0f + kilohertz * kilohertz);
    }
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

    bandPower = std::clamp (meanLevel (rectangles) * 2.0 * widthHz / sampleRateHz, leastVariance, 4.0 * power());

    // A process that changes must not be sharper than the white part calls for: where its spectrum has just fallen,
    // its predictor would amplify what the posterior still holds there.
    const auto blunting = std::clamp (0.2 * white / bandPower, 10.0 * conditioningFloor, 0.1);
    gridProcess.design (rectangles, grid.cyclesPerVariable (band.lowHz), grid.cyclesPerVariable (highHz), blunting,
                        order);
}

double GridPrior::power() const noexcept
{
    return attack * std::max (spectrum.power(), leastVariance);
}

/// If the white part could take all of a confined signal's power, the band would never win any of it back.
void GridPrior::setWhite (double variance) noexcept
{
    white = std::max (noise, std::min (variance, (isConfined ? 0.3 : 2.0) * power()));
}

void GridPrior::hear (double sample) noexcept
{
    // A mean over about 3 ms, and over at least eight samples.
    const auto rate = std::min (0.125, 300.0 / (sampleRateHz * spectrum.undamagedShare()));
    latestPower += rate * (sample * sample - latestPower);
    peakSquare = std::max (peakSquare, sample * sample);
    if (learnt != Learnt::nothing)
        attack = std::max (attack, latestPower / std::max (spectrum.power(), leastVariance));
}

void GridPrior::learnFrom (double relativeSurprise) noexcept
{
    // One large surprise raises the variance at once; small ones lower it by at most the rate.
    surprises = std::min (surprises + 1, 256);
    const auto rate = std::min (0.125, 4.0 / surprises);
    const auto factor = 1.0 + rate * (relativeSurprise - 1.0);
    if (learnt == Learnt::white)
        setWhite (whiteVariance() * factor);
    else if (learnt == Learnt::scale)
        scale = std::clamp (scale * factor, 1e-2, 1e6);
}

double GridPrior::level() const noexcept
{
    const auto excess = scale * (attack * bandPower - whiteShare * white);
    if (isNotch)
        return std::clamp (excess, (deepestNotch - 1.0) * whiteShare * white, 0.0);
    return std::max (excess, 0.0);
}

GridPrior::Levels GridPrior::levels() const noexcept
{
    // An adaptive level comes from short predictions and from its own guesses: neither tells of the depths of a gap.
    const auto inGap = kind == Prior::adaptive ? std::max (power() - white, 0.0) : level();
    return { level(), inGap, whiteVariance() };
}

double GridPrior::largestSquare() const noexcept
{
    return 64.0 * std::max ({ peakSquare, spectrum.power(), learnt == Learnt::nothing ? level() : 0.0 });
}

double GridPrior::whiteVariance() const noexcept
{
    return std::max ({ white, conditioningFloor * level(), leastVariance });
}
} // namespace sincere
