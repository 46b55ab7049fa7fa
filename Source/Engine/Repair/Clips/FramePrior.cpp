#include "Engine/Repair/Clips/FramePrior.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Periodogram.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sincere
{
namespace
{
// FoldedFft's fold, with the taper merged in. With t = pi (n + 1/2) / length, the sine taper is sin t on a frame's
// first half and cos t on its second, and the fold turns by t, so together they need only sin^2 t and sin t cos t.
// The bins come out of order, which does not matter, since each is treated alone.

SINCERE_VECTORISED void foldFrame (const float* frame, const float* sineSquared, const float* sineCosine, int hop,
                                   float* folded) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < hop; ++n)
    {
        const auto second = frame[n + hop], difference = frame[n] - second;
        folded[2 * n] = sineCosine[n] * difference;
        folded[2 * n + 1] = -second - sineSquared[n] * difference;
    }
}

SINCERE_VECTORISED void addUnfolded (const float* folded, const float* sineSquared, const float* sineCosine, int hop,
                                     float* frame) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < hop; ++n)
    {
        const auto first = sineCosine[n] * folded[2 * n] - sineSquared[n] * folded[2 * n + 1];
        frame[n] += first;
        frame[n + hop] -= first + folded[2 * n + 1];
    }
}

/// Rows of bins for the frame before, the frame itself and the frame after.
struct AdjacentRows
{
    float *before, *own, *after;
};

/// A frame's power enters its neighbours' spectra too, so their shares enter its gain.
SINCERE_VECTORISED void keepNoisePart (AdjacentRows powers, AdjacentRows shares, float lean, float noiseVariance,
                                       float weight, int bins, float* spectrum) noexcept
{
    const auto noise = 3.0f * noiseVariance;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < bins; ++bin)
    {
        const auto neighbours = (1.0f - lean) * powers.before[bin] + (1.0f + lean) * powers.after[bin];
        const auto share = noise / (noise + powers.own[bin] + neighbours);
        shares.own[bin] = share;
        const auto gain = 0.25f * weight * (shares.before[bin] + 2.0f * share + shares.after[bin]);
        spectrum[2 * bin] *= gain;
        spectrum[2 * bin + 1] *= gain;
    }
}

SINCERE_VECTORISED bool anyDiffer (const float* first, const float* second, int count) noexcept
{
    int differing = 0;
    for (int n = 0; n < count; ++n)
        differing += first[n] != second[n] ? 1 : 0;
    return differing > 0;
}

float* partsOf (Buffer<std::complex<float>>& values) noexcept
{
    return reinterpret_cast<float*> (values.data());
}
} // namespace

FramePrior::FramePrior (int frameSamples, int stretchSamples, float leanAhead)
    : hopSamples (frameSamples / 2), frameCount (stretchSamples / hopSamples - 1), lean (leanAhead), fft (hopSamples),
      sineSquared (hopSamples), sineCosine (hopSamples), powers (frameCount * hopSamples), noiseShares (powers),
      folded (hopSamples), spectrum (hopSamples), hopHasUnknown (frameCount + 1)
{
    for (int n = 0; n < hopSamples; ++n)
    {
        const auto doubledAngle = std::numbers::pi * (n + 0.5) / hopSamples;
        sineSquared[n] = static_cast<float> (0.5 - 0.5 * std::cos (doubledAngle));
        sineCosine[n] = static_cast<float> (0.5 * std::sin (doubledAngle));
    }
}

void FramePrior::start (std::span<const float> samples, std::span<const float> lower,
                        std::span<const float> upper) noexcept
{
    for (int hop = 0; hop <= frameCount; ++hop)
        hopHasUnknown[hop] = anyDiffer (&lower[hop * hopSamples], &upper[hop * hopSamples], hopSamples);
    for (int frame = 0; frame < frameCount; ++frame)
        if (holdsUnknown (frame - 1) || (holdsUnknown (frame + 1) && ! holdsUnknown (frame)))
            analyse (samples, frame);
    hasShares = false;
}

void FramePrior::addNoisePart (std::span<const float> samples, float noiseVariance, float weight,
                               std::span<float> sum) noexcept
{
    for (int frame = 0; frame < frameCount; ++frame)
    {
        if (! holdsUnknown (frame))
            continue;

        analyse (samples, frame);
        auto* share = &noiseShares[frame * hopSamples];
        keepNoisePart ({ powerOf (frame - 1), powerOf (frame), powerOf (frame + 1) },
                       { holdsUnknown (frame - 1) ? share - hopSamples : share, share,
                         hasShares && holdsUnknown (frame + 1) ? share + hopSamples : share },
                       lean, noiseVariance, weight / static_cast<float> (hopSamples), hopSamples, partsOf (spectrum));
        fft.inverse (spectrum.data(), folded.data());
        addUnfolded (partsOf (folded), sineSquared.data(), sineCosine.data(), hopSamples, &sum[frame * hopSamples]);
    }
    hasShares = true;
}

bool FramePrior::holdsUnknown (int frame) const noexcept
{
    return frame >= 0 && frame < frameCount && (hopHasUnknown[frame] || hopHasUnknown[frame + 1]);
}

void FramePrior::analyse (std::span<const float> samples, int frame) noexcept
{
    foldFrame (&samples[frame * hopSamples], sineSquared.data(), sineCosine.data(), hopSamples, partsOf (folded));
    fft.forward (folded.data(), spectrum.data());
    setPower (spectrum, 1.0f / static_cast<float> (hopSamples), { powerOf (frame), spectrum.size() });
}

float* FramePrior::powerOf (int frame) noexcept
{
    return &powers[std::clamp (frame, 0, frameCount - 1) * hopSamples];
}
} // namespace sincere
