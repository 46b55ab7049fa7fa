#include "Engine/Denoise/Extrapolator.h"

#include "Engine/Denoise/FramePowers.h"
#include "Engine/Dsp/Vectorised.h"

#include <cmath>

namespace sincere
{
namespace
{
/// In lengths of a frame's synthesis.
constexpr float meanMemory = 0.9f, turnMemory = 4.0f;

/// The last frame, the coherent mean and the mean turn, each as a real and an imaginary row.
constexpr int extrapolatorRows = 6;

constexpr Vectorised extrapolateBins =
    [] (const float* noisy, float* pilot, float* rows, std::size_t width, float newShare, float retainedTurn) noexcept
{
    auto *lastRe = rows, *lastIm = lastRe + width, *meanRe = lastIm + width, *meanIm = meanRe + width;
    auto *turnRe = meanIm + width, *turnIm = turnRe + width;
#pragma omp simd
    for (std::size_t bin = 0; bin < width; ++bin)
    {
        const auto re = noisy[2 * bin], im = noisy[2 * bin + 1];
        const auto cosine = turnRe[bin], sine = turnIm[bin];
        const auto scale = 1.0f / std::sqrt (cosine * cosine + sine * sine + 1e-37f);
        const auto expectedRe = meanRe[bin] * (scale * cosine) - meanIm[bin] * (scale * sine);
        const auto expectedIm = meanRe[bin] * (scale * sine) + meanIm[bin] * (scale * cosine);
        pilot[2 * bin] = expectedRe;
        pilot[2 * bin + 1] = expectedIm;

        meanRe[bin] = expectedRe + newShare * (re - expectedRe);
        meanIm[bin] = expectedIm + newShare * (im - expectedIm);
        turnRe[bin] = retainedTurn * cosine + re * lastRe[bin] + im * lastIm[bin];
        turnIm[bin] = retainedTurn * sine + im * lastRe[bin] - re * lastIm[bin];
        lastRe[bin] = re;
        lastIm[bin] = im;
    }
};

float retainedOverHop (FrameShape shape, float memoryFrames) noexcept
{
    return std::exp (-static_cast<float> (shape.hop) / (memoryFrames * static_cast<float> (shape.synthesis)));
}
} // namespace

Extrapolator::Extrapolator (FrameShape shape)
    : newShare (1.0f - retainedOverHop (shape, meanMemory)), retainedTurn (retainedOverHop (shape, turnMemory)),
      rows (extrapolatorRows * paddedBinCount (shape.bins()))
{
}

void Extrapolator::reset() noexcept
{
    std::fill (rows.begin(), rows.end(), 0.0f);
}

void Extrapolator::extrapolate (const Stft::Spectrum& noisy, Stft::Spectrum& pilot) noexcept
{
    extrapolateBins (reinterpret_cast<const float*> (noisy.data()), reinterpret_cast<float*> (pilot.data()),
                     rows.data(), noisy.size(), newShare, retainedTurn);
}
} // namespace sincere
