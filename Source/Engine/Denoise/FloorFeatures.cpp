#include "Engine/Denoise/FloorFeatures.h"

#include "Engine/Denoise/FramePowers.h"
#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
// clang-format off
/// Rows by bin. The first few are carried from frame to frame, and the rest are averaged over bands.
enum FloorRow { phasorReRow, phasorImRow, turnReRow, turnImRow, steadyRow, smoothedRow, reRow, imRow, powerRow,
                logPowerRow, logSmoothedRow, logSteadyRow, inverseRow, fluxRow, lineRow, lineFluxRow,
                steadinessRow, weightedSteadinessRow, bulgeRow, slopeRow, rippleRow, floorRowCount };
// clang-format on

/// After each row, so that a bin's neighbours can be read without a test.
constexpr int floorRowMargin = binsPerVector;

/// Added to every level: -250 dBFS. Input beyond +100 dBFS is not audio, and would overflow the sums.
constexpr float leastLevel = 1e-25f, greatestLevel = 1e10f;

/// Dither for 16 bits lies at -96 dBFS, and lower below 4 kHz if it is shaped. A frame is silence if it is under
/// -91 dBFS there and also 25 dB under the loudest frame, so that a recording that is faint throughout is not.
constexpr float loudestDither = 8e-10f, silenceRatio = 300.0f;
constexpr int firstMidBin = 8, endOfMidBins = 300;

/// Per frame: the newest one's share in smoothed values, the steady spectrum's rise of 6 dB a second, and in doublings
/// the 0.5 dB and 1 dB a second by which the lowest and the highest values are forgotten.
constexpr float newestShare = 0.3f, steadyRise = 1.06f, lowestRise = 0.007f, highestFall = 0.014f;

/// A reference's fall is remembered for about 0.3 s.
constexpr float fallRetained = 0.87f;

/// A higher floor that shows for this many frames in a row is a new take.
constexpr int framesToStartTake = 2;

/// A line stands 6 dB over the bins just outside the taper's main lobe.
constexpr int lineReach = 3;
constexpr float lineRatio = 4.0f;

/// 60 dB, in doublings. Greater ratios all mean the same.
constexpr float largestFeature = 20.0f;

constexpr Vectorised splitParts = [] (const float* parts, float* rows, std::ptrdiff_t width) noexcept
{
    const auto stride = width + floorRowMargin;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto re = rows[reRow * stride + bin] = parts[2 * bin];
        const auto im = rows[imRow * stride + bin] = parts[2 * bin + 1];
        rows[powerRow * stride + bin] = re * re + im * im + leastLevel;
    }
};

/// `steadyStart` is 1 while the steady spectrum has too few frames behind it to be a minimum, and then 0.
constexpr Vectorised followBins = [] (float* rows, std::ptrdiff_t width, float share, float steadyStart) noexcept
{
    const auto stride = width + floorRowMargin;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto at = [&] (FloorRow row, int offset = 0) -> float& { return rows[row * stride + bin + offset]; };
        const auto re = at (reRow), im = at (imRow), power = at (powerRow);

        const auto smoothed = at (smoothedRow) = (1.0f - share) * at (smoothedRow) + share * power;
        const auto risen = steadyRise * at (steadyRow) + steadyStart * smoothed;
        const auto steady = at (steadyRow) = risen < smoothed ? risen : smoothed;
        const auto logPower = at (logPowerRow) = roughLog2 (power), logSmoothed = roughLog2 (smoothed);
        at (fluxRow) = std::abs (logPower - logSmoothed);
        at (logSmoothedRow) = logSmoothed;
        at (logSteadyRow) = roughLog2 (steady);
        at (inverseRow) = 1.0f / smoothed;

        // A partial turns by the same angle in every hop.
        const auto scale = roughExp2 (-0.5f * logPower), phasorRe = scale * re, phasorIm = scale * im;
        const auto turnRe = phasorRe * at (phasorReRow) + phasorIm * at (phasorImRow);
        const auto turnIm = phasorIm * at (phasorReRow) - phasorRe * at (phasorImRow);
        const auto steadiness = at (steadinessRow) = turnRe * at (turnReRow) + turnIm * at (turnImRow);
        at (weightedSteadinessRow) = steadiness * power;
        at (phasorReRow) = phasorRe;
        at (phasorImRow) = phasorIm;
        at (turnReRow) = turnRe;
        at (turnImRow) = turnIm;

        // Products of bins d apart add up to harmonic d of the power's course within the frame.
        at (bulgeRow) = re * at (reRow, 1) + im * at (imRow, 1);
        at (slopeRow) = im * at (reRow, 1) - re * at (imRow, 1);
        at (rippleRow) = re * at (reRow, 2) + im * at (imRow, 2);
    }
};

constexpr Vectorised findLines = [] (float* rows, std::ptrdiff_t width, int bins) noexcept
{
    const auto stride = width + floorRowMargin;
#pragma omp simd
    for (std::ptrdiff_t bin = lineReach; bin < bins - lineReach; ++bin)
    {
        const auto at = [&] (FloorRow row, int offset = 0) -> float& { return rows[row * stride + bin + offset]; };
        const auto excess =
            at (steadyRow) - 0.5f * lineRatio * (at (steadyRow, -lineReach) + at (steadyRow, lineReach));
        const auto line = at (lineRow) = excess > 0.0f ? excess : 0.0f;
        at (lineFluxRow) = line * std::abs (at (logPowerRow) - at (logSteadyRow));
    }
};

/// The sums of `count` rows over the same bins.
constexpr Vectorised sumRows = [] (const float* rows, std::ptrdiff_t stride, int bins, float* sums, int count) noexcept
{
    for (int row = 0; row < count; ++row)
    {
        float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
        for (int bin = 0; bin < bins; ++bin)
            sum += rows[row * stride + bin];
        sums[row] = sum;
    }
};
} // namespace

FloorFeatures::FloorFeatures (const Timing& timing)
    : fft (8 * denoisingShapes (timing).back().size), width (paddedBinCount (bins())), taper (hannTaper (fft.size())),
      frame (taper.size()), tapered (frame), spectrum (width),
      binRows (floorRowCount * (width + floorRowMargin)), edges { 0 }
{
    const auto scale = 1.0f / std::sqrt (energyOf (taper));
    for (auto& value : taper)
        value *= scale;

    while (edges.back() < bins())
    {
        const auto first = edges.back(), wanted = std::max (2, first / 4);
        edges.push_back (first + 3 * wanted / 2 > bins() ? bins() : first + wanted);
    }
    bands.resize (bandCount());
    bandReferences.resize (paddedBinCount (bandCount()));
    features.resize (featureCount * bandReferences.size());
}

void FloorFeatures::reset() noexcept
{
    loudestMidLevel = lastMidLevel = 0.0f;
    framesHeard = 0;
    wasSilent = false;
}

std::span<const float> FloorFeatures::lines() const noexcept
{
    return std::span (binRows).subspan (lineRow * (width + floorRowMargin), bins());
}

bool FloorFeatures::measure (const Ring<float>& input, std::int64_t end) noexcept
{
    if (! transform (input, end) || ! isProgramme())
    {
        framesSinceGap = 0;
        return false;
    }

    // The network is slow to give up a floor that it has heard, and quick to find one afresh.
    if (framesHeard == 0 || framesRisen == framesToStartTake)
    {
        std::fill_n (binRows.begin(), reRow * (width + floorRowMargin), 0.0f);
        framesHeard = framesSinceGap = 0;
    }

    // Long after the counts have ceased to matter they wrap, by a multiple of every period that is taken from them.
    constexpr int wrap = 3 * referenceFrames * 1024;
    framesHeard = framesHeard < 2 * wrap ? framesHeard + 1 : wrap + 1;
    framesSinceGap = std::min (framesSinceGap + 1, wrap);

    const auto share = std::max (newestShare, 1.0f / static_cast<float> (framesHeard));
    followBins (binRows.data(), width, share, share > newestShare ? 1.0f : 0.0f);
    findLines (binRows.data(), width, bins());
    if (framesHeard == 1)
        loudestPower = roughLog2 (std::exchange (earlierPeak, 0.0f) * static_cast<float> (bins()) + leastLevel);
    loudestPower = std::max (framePower, loudestPower - highestFall);

    for (int band = 0; band < bandCount(); ++band)
        describeBand (band);
    for (int band = 0; band < bandCount(); ++band)
    {
        const auto stepTo = [&] (int other)
        { return bandReferences[std::clamp (other, 0, bandCount() - 1)] - bandReferences[band]; };
        features[referenceBelow * bandReferences.size() + band] = stepTo (band - 1);
        features[referenceAbove * bandReferences.size() + band] = stepTo (band + 1);
    }
    for (auto& feature : features)
        feature = std::clamp (feature, -largestFeature, largestFeature);
    framesRisen = hasRisen() ? framesRisen + 1 : 0;
    return true;
}

/// Whether many bands now rest on noise that is well above their past, as after a cut to a noisier take.
bool FloorFeatures::hasRisen() const noexcept
{
    // In doublings. Gaussian noise has a peakiness of 0.83, and a dying sound's reference is still falling.
    constexpr float nearness = 0.8f, greatestPeakiness = 1.5f, greatestFall = 0.2f, leastRise = 1.5f;

    // Narrower bands scatter too much to tell.
    constexpr int firstWideBand = 11;
    constexpr float leastShare = 0.2f;
    int resting = 0;
    for (int band = firstWideBand; band < bandCount(); ++band)
    {
        const auto value = [&] (Feature feature) { return row (feature)[band]; };
        resting += std::abs (value (levelNow)) < nearness && value (peakiness) < greatestPeakiness
                   && bands[band].recentFall < greatestFall && value (lowestLevel) < -leastRise;
    }
    return static_cast<float> (resting) > leastShare * static_cast<float> (bandCount() - firstWideBand);
}

bool FloorFeatures::transform (const Ring<float>& input, std::int64_t end) noexcept
{
    // A frame that is partly zeros would understate the noise.
    input.read (end - fft.size(), frame);
    if (std::search_n (frame.begin(), frame.end(), fft.size() / 8, 0.0f) != frame.end())
        return false;

    multiplyEach (frame, taper, tapered);
    fft.forward (tapered.data(), spectrum.data());
    splitParts (reinterpret_cast<const float*> (spectrum.data()), binRows.data(), width);
    const auto meanLevel = meanOver (powerRow, 0, bins());
    framePower = roughLog2 (meanLevel * static_cast<float> (bins()));
    return meanLevel > 2.0f * leastLevel && meanLevel < greatestLevel;
}

bool FloorFeatures::isProgramme() noexcept
{
    const auto level = meanOver (powerRow, firstMidBin, std::min (endOfMidBins, bins()));
    const auto isSilence = [] (float faint, float loud)
    { return faint < loudestDither && silenceRatio * faint < loud; };

    // The last frame is left out of the comparison, since the edge of its taper may have touched a new take.
    const auto allWasSilence = loudestMidLevel > 0.0f && isSilence (loudestMidLevel, level);
    const auto followsSilence = allWasSilence ? lastMidLevel < 2.0f * loudestMidLevel : wasSilent;
    if (allWasSilence)
        framesHeard = 0;
    loudestMidLevel = std::max (loudestMidLevel, allWasSilence ? level : lastMidLevel);
    lastMidLevel = level;
    wasSilent = isSilence (level, loudestMidLevel);

    // The frame after silence is still mostly silence.
    return ! wasSilent && ! followsSilence;
}

float FloorFeatures::meanOver (int binRow, int firstBin, int endBin) const noexcept
{
    float sum = 0.0f;
    sumRows (&binRows[binRow * (width + floorRowMargin) + firstBin], 0, endBin - firstBin, &sum, 1);
    return sum / static_cast<float> (endBin - firstBin);
}

void FloorFeatures::describeBand (int band) noexcept
{
    const auto stride = width + floorRowMargin, binCount = edges[band + 1] - edges[band];
    const auto logBinCount = roughLog2 (static_cast<float> (binCount)), perBin = 1.0f / static_cast<float> (binCount);
    std::array<float, floorRowCount> sums {};
    sumRows (&binRows[powerRow * stride + edges[band]], stride, binCount, &sums[powerRow], floorRowCount - powerRow);

    const auto level = perBin * sums[logPowerRow], power = roughLog2 (perBin * sums[powerRow]);
    auto& memory = bands[band];
    if (framesHeard == 1)
    {
        memory = { {}, level, level, level, power, power, 0.0f, 0.0f };
        memory.recentLevels.fill (level);
    }

    // The first few smoothed levels are too noisy to be kept as minima.
    const auto share = std::max (newestShare, 1.0f / static_cast<float> (framesHeard));
    memory.smoothed += share * (level - memory.smoothed);
    if (share > newestShare)
        memory.recentLevels.fill (memory.lowest = memory.smoothed);
    memory.recentLevels[framesHeard % referenceFrames] = memory.smoothed;
    const auto reference = *std::min_element (memory.recentLevels.begin(), memory.recentLevels.end());
    const auto fall = std::exchange (bandReferences[band], reference) - reference;
    memory.recentFall = fallRetained * memory.recentFall + std::max (0.0f, fall);
    memory.lowest = std::min (memory.lowest + lowestRise, reference);
    memory.highestPower = std::max (memory.highestPower - highestFall, power);

    const auto lineSum = sums[lineRow] + roughExp2 (reference), lineLevel = roughLog2 (lineSum);
    const auto note = [&] (Feature feature, float value) { features[feature * bandReferences.size() + band] = value; };
    note (levelNow, level - reference);
    note (levelSmoothed, memory.smoothed - reference);
    note (levelInValleys, -roughLog2 (perBin * sums[inverseRow]) - reference);
    note (levelOfSteady, perBin * sums[logSteadyRow] - reference);
    note (levelOfLines, lineLevel - reference);
    note (lowestLevel, memory.lowest - reference);
    note (highestPower, memory.highestPower - reference);

    note (peakiness, power - level);
    note (smoothedPeakiness, perBin * sums[logSmoothedRow] - memory.smoothed);
    note (flux, perBin * sums[fluxRow]);
    note (lineFlux, sums[lineFluxRow] / lineSum);
    note (phaseSteadiness, perBin * sums[steadinessRow]);
    note (weightedPhaseSteadiness, sums[weightedSteadinessRow] / sums[powerRow]);

    note (levelChange, level - std::exchange (memory.level, level));
    note (powerChange, power - std::exchange (memory.power, power));
    note (lineChange, framesHeard == 1 ? 0.0f : lineLevel - memory.lines);
    memory.lines = lineLevel;

    // Beside a strong partial in the next band, these products can exceed the band's own power.
    const auto shareOfPower = [&] (FloorRow row) { return std::clamp (sums[row] / sums[powerRow], -2.0f, 2.0f); };
    note (envelopeBulge, shareOfPower (bulgeRow));
    note (envelopeSlope, shareOfPower (slopeRow));
    note (envelopeRipple, shareOfPower (rippleRow));

    note (referenceUnderLoudest, reference + logBinCount - loudestPower);
    note (linesUnderLoudest, lineLevel - loudestPower);
    note (frameUnderLoudest, framePower - loudestPower);

    // The network was fitted up to 24 kHz. It takes the bands above for more of the last.
    constexpr int lastFittedBand = 29;
    constexpr float framesOfYouth = 16.0f;
    note (bandNumber, static_cast<float> (std::min (band, lastFittedBand)) / lastFittedBand);
    note (depth, roughExp2 (-static_cast<float> (band) / 3.0f));
    note (narrowness, std::sqrt (perBin));
    note (youth, roughExp2 (-std::min (static_cast<float> (framesHeard) / framesOfYouth, largestFeature)));
    note (nearnessToGap, 1.0f / static_cast<float> (framesSinceGap));
}
} // namespace sincere
