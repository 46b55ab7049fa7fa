#include "Engine/Repair/Solvers/Censored/FramePrior.h"

#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <bit>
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

/// A frame's power enters its neighbours' spectra too, so their shares enter its gain.
constexpr Vectorised keepNoisePart = [] (AdjacentRows powers, AdjacentRows shares, float lean,
                                         FramePrior::Weighting weighting, int bins, float* spectrum) noexcept
{
    const auto noise = 3.0f * weighting.noiseVariance, weight = weighting.weight, offset = weighting.offset;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < bins; ++bin)
    {
        const auto neighbours = (1.0f - lean) * powers.before[bin] + (1.0f + lean) * powers.after[bin];
        const auto share = noise / (noise + powers.own[bin] + neighbours);
        shares.own[bin] = share;
        const auto gain = weight * (0.25f * (shares.before[bin] + 2.0f * share + shares.after[bin]) - offset);
        spectrum[2 * bin] *= gain;
        spectrum[2 * bin + 1] *= gain;
    }
};

/// The bits of a float are its logarithm, to within a constant and 0.09.
constexpr Vectorised sumOfRoughLog2 = [] (std::span<const float> powers, float floor) noexcept -> float
{
    const auto count = powers.size();
    auto sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (std::size_t bin = 0; bin < count; ++bin)
        sum += 0x1p-23f
               * static_cast<float> (std::bit_cast<std::int32_t> (powers[bin] + floor)
                                     - std::bit_cast<std::int32_t> (floor));
    return sum;
};

float* partsOf (Buffer<std::complex<float>>& values) noexcept
{
    return reinterpret_cast<float*> (values.data());
}
} // namespace

FramePrior::FramePrior (int frameSamples, int stretchSamples)
    : hopSamples (frameSamples / 2), bins (hopSamples + 1), frameCount (stretchSamples / hopSamples - 1),
      stft ({ frameSamples, frameSamples, hopSamples }), binWeights (bins, 1.0f), powers (frameCount * bins),
      noiseShares (powers), spectrum (bins), hopHasUnknown (frameCount + 1)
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
    const auto shares = std::span (noiseShares).subspan (frame * bins, bins);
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
        analyse (samples, frame);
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
            analyse (samples, frame);
    hasShares = false;
}

void FramePrior::addPart (std::span<const float> samples, Weighting weighting, std::span<float> sum) noexcept
{
    for (int frame = 0; frame < frameCount; ++frame)
    {
        if (! holdsUnknown (frame))
            continue;

        analyse (samples, frame);
        auto* share = &noiseShares[frame * bins];
        keepNoisePart ({ powerOf (frame - 1), powerOf (frame), powerOf (frame + 1) },
                       { holdsUnknown (frame - 1) ? share - bins : share, share,
                         hasShares && holdsUnknown (frame + 1) ? share + bins : share },
                       lean, weighting, bins, partsOf (spectrum));
        stft.synthesise (spectrum, sum.subspan (frame * hopSamples));
    }
    hasShares = true;
}

bool FramePrior::holdsUnknown (int frame) const noexcept
{
    return frame >= 0 && frame < frameCount && (hopHasUnknown[frame] || hopHasUnknown[frame + 1]);
}

void FramePrior::analyse (std::span<const float> samples, int frame) noexcept
{
    stft.analyse (samples.subspan (frame * hopSamples), spectrum);
    const std::span power (powerOf (frame), spectrum.size());
    setPower (spectrum, 1.0f, power);
    if (support != Support {})
        std::transform (power.begin(), power.end(), binWeights.begin(), power.begin(), std::multiplies {});
}

float* FramePrior::powerOf (int frame) noexcept
{
    return &powers[std::clamp (frame, 0, frameCount - 1) * bins];
}
} // namespace sincere
