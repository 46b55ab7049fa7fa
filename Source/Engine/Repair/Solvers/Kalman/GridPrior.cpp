#include "Engine/Repair/Solvers/Kalman/GridPrior.h"

#include "Engine/Prior/Rebin.h"

#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// With noise off, the white part still lies this far below the signal, so that the recursion stays well conditioned.
constexpr double conditioningFloor = 1e-10;

/// A notch leaves at least this much of the white part, and its process gets a floor so that no ripple takes the rest.
constexpr double deepestNotch = 0.2, notchWhiteShare = 0.05;

/// No running mean is over fewer than eight samples.
constexpr double fastestLearning = 0.125;

/// Silence has a tiny variance rather than none.
constexpr double leastVariance = 1e-30;

/// The white part starts at this share of the power, and can take at most these. If it could take all of a confined
/// signal's power, the band would never win any of it back.
constexpr double firstWhiteShare = 1e-3, mostConfinedWhiteShare = 0.3, mostWhiteShare = 2.0;

/// A band becomes a notch below the first of these shares of the mean level, and stays one up to the second.
constexpr double notchBeginsAt = 0.5, notchEndsAt = 1.2;

/// No plausible sample is 18 dB above the recent peak, which is forgotten by this share at each update.
constexpr double largestSquareOverPeak = 64.0, peakRetained = 0.95;

double meanLevel (std::span<const float> levels) noexcept
{
    return std::reduce (levels.begin(), levels.end(), 0.0) / static_cast<double> (levels.size());
}
} // namespace

GridPrior::GridPrior (SampleRate rate, RecentSpectrum::Config frames, int highestOrder)
    : sampleRateHz (rate.hz), spectrum (rate, frames), smoothFit (static_cast<int> (spectrum.levels().size())),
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

Band GridPrior::chooseBand (const Region& region, const Job& job, std::int64_t position) noexcept
{
    const auto support = job.assumptions.supportNear (region, job.channel, position);
    isConfined = ! support.isFull (sampleRateHz);
    band = job.assumptions.prior == Prior::flat ? job.assumptions.band : support;
    return band;
}

bool GridPrior::update (const Region& region, const Job& job, const NyquistGrid& grid, int order, std::int64_t position,
                        std::int64_t repairedEnd) noexcept
{
    const auto keepsKind = std::exchange (kind, job.assumptions.prior) == job.assumptions.prior;
    noise = job.assumptions.noiseVariance;
    attack = 1.0;
    peakSquare *= peakRetained;
    if (kind == Prior::adaptive)
        spectrum.measureRepaired (region.channels[job.channel], repairedEnd);
    else
        spectrum.measureUndamaged (region.channels[job.channel],
                                   std::min (job.context.end, position + spectrum.frameSamples() / 2));

    learnt = kind == Prior::adaptive && band.isFull (sampleRateHz) ? Learnt::scale : Learnt::white;
    if (learnt == Learnt::scale)
        white = noise;
    else
    {
        scale = 1.0;
        setWhite (white > leastVariance && keepsKind ? white : firstWhiteShare * power());
    }

    if (kind == Prior::flat)
        return updateFlat (job.assumptions.fixedLevels, grid, order) && keepsKind;

    flatDesign = {};
    isNotch = false;
    whiteShare = 0.0;
    if (kind == Prior::smooth)
        updateSmooth (grid, order);
    else
        updateAdaptive (grid, order);
    return keepsKind;
}

bool GridPrior::updateFlat (const std::optional<FlatLevels>& fixedLevels, const NyquistGrid& grid, int order) noexcept
{
    constexpr double leastBandShare = 1e-6;
    whiteShare = std::max (2.0 * band.widthHz() / sampleRateHz, leastBandShare);
    const auto wasNotch = isNotch;
    auto inside = power();
    if (fixedLevels)
    {
        learnt = Learnt::nothing;
        inside = fixedLevels->inside + noise;
        white = (isConfined ? 0.0 : fixedLevels->outside) + noise;
        isNotch = inside < white;
    }
    else if (isConfined)
    {
        // A signal below the scatter of the measured power is not known to be absent.
        constexpr double samplesPerDegreeOfFreedom = 4.0;
        const auto knownSamples = spectrum.undamagedShare() * spectrum.frameSamples();
        const auto scatter = white / std::sqrt (std::max (1.0, knownSamples / samplesPerDegreeOfFreedom));
        inside = white + std::max (power() - white, scatter) / whiteShare;
        isNotch = false;
    }
    else
    {
        // A thinned spectrum cannot show a level below its own scatter.
        const auto levels = spectrum.levelsIn (band);
        const auto scatter = spectrum.aliasLevel() * std::sqrt (2.0 / static_cast<double> (levels.size()));
        inside = std::max (meanLevel (levels) - spectrum.aliasLevel(), scatter);
        isNotch = inside < (isNotch ? notchEndsAt : notchBeginsAt) * spectrum.power();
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

    // By this many cycles per length the spectrum has fallen by 100 dB, and so smoothly that few rectangles do.
    constexpr double reachCycles = 1.1;
    constexpr int smoothRectangles = 256;
    const auto reachHz = band.lowHz + reachCycles * sampleRateHz / kernel.lengthSamples;
    designFromBins (grid, order, std::min (band.highHz, reachHz), smoothRectangles);
    bandPower = variance + leastVariance;
}

void GridPrior::updateAdaptive (const NyquistGrid& grid, int order) noexcept
{
    // The frame holds this prior's own guesses, so it would come to trust them. Against that, it gets a floor that
    // follows their variance: a little at all frequencies, and more where sound usually is, below about 1 kHz.
    struct Floor
    {
        double perVariance, perPower;
    };
    constexpr Floor whiteFloor { 0.03, 1e-7 }, lowFloor { 3.0, 0.003 };
    constexpr double fullLowFloorRateHz = 48000.0, leastLevel = 1e-25;
    constexpr float leastShareOverNoise = 0.1f;
    const auto levelOf = [this] (Floor floor)
    { return floor.perVariance * spectrum.aliasLevel() + floor.perPower * spectrum.power(); };

    const auto everywhere = static_cast<float> (levelOf (whiteFloor));
    const auto atZeroHz =
        static_cast<float> (std::min (1.0, sampleRateHz / fullLowFloorRateHz) * levelOf (lowFloor) + leastLevel);
    const auto noiseLevel = static_cast<float> (white * spectrum.undamagedShare());
    const auto binKhz = static_cast<float> (1e-3 * sampleRateHz / spectrum.frameSamples());
    const auto levels = spectrum.levels();
    for (int bin = 0; bin < std::ssize (levels); ++bin)
    {
        const auto kilohertz = float (bin) * binKhz;
        binLevels[bin] = std::max (levels[bin] - noiseLevel, leastShareOverNoise * levels[bin]) + everywhere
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

    constexpr double mostOverPower = 4.0;
    bandPower =
        std::clamp (meanLevel (rectangles) * 2.0 * widthHz / sampleRateHz, leastVariance, mostOverPower * power());

    // A process that changes must not be sharper than the white part calls for: where its spectrum has just fallen,
    // its predictor would amplify what the posterior still holds there. So its covariance gets diagonal loading.
    constexpr double loadingPerWhite = 0.2, leastLoading = 10.0 * conditioningFloor, mostLoading = 0.1;
    const auto loading = std::clamp (loadingPerWhite * white / bandPower, leastLoading, mostLoading);
    gridProcess.design (rectangles, grid.cyclesPerVariable (band.lowHz), grid.cyclesPerVariable (highHz), loading,
                        order);
}

double GridPrior::power() const noexcept
{
    return attack * std::max (spectrum.power(), leastVariance);
}

void GridPrior::setWhite (double variance) noexcept
{
    white = std::max (noise, std::min (variance, (isConfined ? mostConfinedWhiteShare : mostWhiteShare) * power()));
}

void GridPrior::followLevel (double sample) noexcept
{
    constexpr double attackRateHz = 300.0;
    const auto rate = std::min (fastestLearning, attackRateHz / (sampleRateHz * spectrum.undamagedShare()));
    latestPower += rate * (sample * sample - latestPower);
    peakSquare = std::max (peakSquare, sample * sample);
    if (learnt != Learnt::nothing)
        attack = std::max (attack, latestPower / std::max (spectrum.power(), leastVariance));
}

void GridPrior::learnFrom (double normalisedInnovation) noexcept
{
    // One large innovation raises the variance at once; small ones lower it by at most the rate.
    constexpr int innovationsToSettle = 256;
    constexpr double learningGain = 4.0, leastScale = 1e-2, mostScale = 1e6;
    innovationsSeen = std::min (innovationsSeen + 1, innovationsToSettle);
    const auto rate = std::min (fastestLearning, learningGain / innovationsSeen);
    const auto factor = 1.0 + rate * (normalisedInnovation - 1.0);
    if (learnt == Learnt::white)
        setWhite (whiteVariance() * factor);
    else if (learnt == Learnt::scale)
        scale = std::clamp (scale * factor, leastScale, mostScale);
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
    return largestSquareOverPeak
           * std::max ({ peakSquare, spectrum.power(), learnt == Learnt::nothing ? level() : 0.0 });
}

double GridPrior::whiteVariance() const noexcept
{
    return std::max ({ white, conditioningFloor * level(), leastVariance });
}
} // namespace sincere
