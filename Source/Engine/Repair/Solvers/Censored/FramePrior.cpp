#include "Engine/Repair/Solvers/Censored/FramePrior.h"

#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// Two transforms, and the work on their bins.
constexpr Cost costPerHopSample = 2.7;

/// A tone at a band's edge spreads this far beyond it.
constexpr double leakageBins = 6.0;

/// Rows of bins for the frame before, the frame itself and the frame after.
struct AdjacentRows
{
    float *before, *own, *after;
};

/// Rows are padded with empty bins to whole cache lines, so that each is aligned and no loop has a remainder.
constexpr int binsInCacheLine = 16;

inline float powerInBin (const float* spectrum, std::ptrdiff_t bin) noexcept
{
    return spectrum[2 * bin] * spectrum[2 * bin] + spectrum[2 * bin + 1] * spectrum[2 * bin + 1];
}

constexpr Vectorised setWeightedPower =
    [] (const float* spectrum, std::span<const float> binWeights, float* power) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < std::ssize (binWeights); ++bin)
        power[bin] = binWeights[bin] * powerInBin (spectrum, bin);
};

/// Sets the frame's power on the way. That enters its neighbours' spectra too, so their shares enter its gain.
constexpr Vectorised keepNoisePart = [] (AdjacentRows powers, AdjacentRows shares, float lean,
                                         FramePrior::Weighting weighting, std::span<const float> binWeights,
                                         float* spectrum) noexcept
{
    const auto noise = 3.0f * weighting.noiseVariance, weight = weighting.weight, offset = weighting.offset;
    const auto bins = std::ssize (binWeights);
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < bins; ++bin)
    {
        const auto own = powers.own[bin] = binWeights[bin] * powerInBin (spectrum, bin);
        const auto neighbours = (1.0f - lean) * powers.before[bin] + (1.0f + lean) * powers.after[bin];
        const auto share = noise / (noise + own + neighbours);
        shares.own[bin] = share;
        const auto gain = weight * (0.25f * (shares.before[bin] + 2.0f * share + shares.after[bin]) - offset);
        spectrum[2 * bin] *= gain;
        spectrum[2 * bin + 1] *= gain;
    }
};

/// Of 1 + power / floor.
constexpr Vectorised sumOfRoughLog2 = [] (std::span<const float> powers, float floor) noexcept -> float
{
    const auto count = powers.size();
    auto sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (std::size_t bin = 0; bin < count; ++bin)
        sum += roughLog2 (powers[bin] + floor) - roughLog2 (floor);
    return sum;
};

float* partsOf (Buffer<std::complex<float>>& values) noexcept
{
    return reinterpret_cast<float*> (values.data());
}
} // namespace

FramePrior::FramePrior (int frameSamples, int stretchSamples)
    : hopSamples (frameSamples / 2), bins (hopSamples + 1),
      rowStride ((bins + binsInCacheLine - 1) / binsInCacheLine * binsInCacheLine),
      frameCount (stretchSamples / hopSamples - 1), stft ({ frameSamples, frameSamples, hopSamples }),
      binWeights (rowStride, 1.0f), powers (frameCount * rowStride), noiseShares (powers), spectrum (rowStride),
      hopHasUnknown (frameCount + 1)
{
}

double FramePrior::leakage() const noexcept
{
    return leakageBins / (2.0 * hopSamples);
}

void FramePrior::choose (std::span<const SampleRange> unknowns) noexcept
{
    std::fill (hopHasUnknown.begin(), hopHasUnknown.end(), false);
    for (const auto range : unknowns)
        for (auto hop = range.start / hopSamples; hop * hopSamples < range.end && hop <= frameCount; ++hop)
            hopHasUnknown[hop] = true;
    framesWithUnknowns = 0;
    for (int frame = 0; frame < frameCount; ++frame)
        framesWithUnknowns += holdsUnknown (frame) ? 1 : 0;
}

void FramePrior::setSupport (Support wanted) noexcept
{
    if (std::exchange (support, wanted) == wanted)
        return;
    for (int bin = 0; bin < bins; ++bin)
    {
        const auto cycles = bin / (2.0 * hopSamples);
        const auto isBetween = cycles >= support.low - leakage() && cycles <= support.high + leakage();
        binWeights[bin] = (isBetween ? support.inside : support.outside)
                          / static_cast<float> (1.0 + std::pow (cycles / support.corner, 2.0));
    }
}

Cost FramePrior::cost() const noexcept
{
    return costPerHopSample * framesWithUnknowns * hopSamples;
}

float FramePrior::meanGainAt (std::int64_t n) const noexcept
{
    const auto frame = std::clamp<std::int64_t> ((n - hopSamples / 2) / hopSamples, 0, frameCount - 1);
    const auto shares = std::span (noiseShares).subspan (frame * rowStride, bins);
    return std::max (0.0f, 1.0f - std::reduce (shares.begin(), shares.end()) / static_cast<float> (bins));
}

float FramePrior::meanLogPower (std::span<const float> samples, SampleRange range, float noiseVariance) noexcept
{
    auto sum = 0.0f;
    for (int frame = 0; frame < frameCount; ++frame)
    {
        const auto middle =
            range.within ({ frame * hopSamples + hopSamples / 2, frame * hopSamples + 3 * hopSamples / 2 });
        if (middle.isEmpty())
            continue;
        measurePower (samples, frame);
        sum +=
            static_cast<float> (middle.length()) * sumOfRoughLog2 ({ powerOf (frame), spectrum.size() }, noiseVariance);
    }
    return sum / static_cast<float> (range.length() * bins);
}

void FramePrior::start (std::span<const float> samples, float leanAhead) noexcept
{
    lean = leanAhead;
    for (int frame = 0; frame < frameCount; ++frame)
        if (holdsUnknown (frame - 1) || (holdsUnknown (frame + 1) && ! holdsUnknown (frame)))
            measurePower (samples, frame);
    hasShares = false;
}

void FramePrior::addPart (std::span<const float> samples, Weighting weighting, std::span<float> sum) noexcept
{
    for (int frame = 0; frame < frameCount; ++frame)
    {
        if (! holdsUnknown (frame))
            continue;

        stft.analyse (samples.subspan (frame * hopSamples), spectrum);
        auto* share = &noiseShares[frame * rowStride];
        keepNoisePart ({ powerOf (frame - 1), powerOf (frame), powerOf (frame + 1) },
                       { holdsUnknown (frame - 1) ? share - rowStride : share, share,
                         hasShares && holdsUnknown (frame + 1) ? share + rowStride : share },
                       lean, weighting, binWeights, partsOf (spectrum));
        stft.synthesise (spectrum, sum.subspan (frame * hopSamples));
    }
    hasShares = true;
}

bool FramePrior::holdsUnknown (int frame) const noexcept
{
    return frame >= 0 && frame < frameCount && (hopHasUnknown[frame] || hopHasUnknown[frame + 1]);
}

void FramePrior::measurePower (std::span<const float> samples, int frame) noexcept
{
    stft.analyse (samples.subspan (frame * hopSamples), spectrum);
    setWeightedPower (partsOf (spectrum), binWeights, powerOf (frame));
}

float* FramePrior::powerOf (int frame) noexcept
{
    return &powers[std::clamp (frame, 0, frameCount - 1) * rowStride];
}
} // namespace sincere
