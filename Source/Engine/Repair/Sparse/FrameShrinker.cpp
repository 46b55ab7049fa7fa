#include "Engine/Repair/Sparse/FrameShrinker.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Periodogram.h"
#include "Engine/Prior/Tapers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sincere
{
namespace
{
/// The mean square of the Hann taper.
constexpr float hannPower = 0.375f;

SINCERE_VECTORISED void averageFrames (const float* before, const float* own, const float* after,
                                       std::span<float> mean) noexcept
{
#pragma omp simd
    for (std::size_t bin = 0; bin < mean.size(); ++bin)
        mean[bin] = 0.5f * own[bin] + 0.25f * (before[bin] + after[bin]);
}

/// `power` can be read one bin beyond each end. Returns the sum of the gains.
SINCERE_VECTORISED float applyGains (const float* power, float noiseVariance, float scale,
                                     std::span<std::complex<float>> spectrum) noexcept
{
    // The noise is overstated so that it alone seldom passes.
    const auto count = static_cast<int> (spectrum.size());
    const auto threshold = 1.5f * noiseVariance;
    auto* parts = reinterpret_cast<float*> (spectrum.data());
    float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (int bin = 0; bin < count; ++bin)
    {
        const auto level = 0.7f * power[bin] + 0.15f * (power[bin - 1] + power[bin + 1]) + 1e-30f;
        const auto strong = (level - threshold) / level;
        const auto weak = 0.1f * level / (level + noiseVariance);
        const auto gain = strong > weak ? strong : weak;
        parts[2 * bin] *= scale * gain;
        parts[2 * bin + 1] *= scale * gain;
        sum += gain;
    }
    return sum;
}
} // namespace

FrameShrinker::FrameShrinker (int frameSamples, int framesInFlight, double sampleRateHz)
    : fft (frameSamples), hzPerBin (sampleRateHz / frameSamples), taper (hannTaper (frameSamples)),
      frame (frameSamples), powers ((framesInFlight + 2) * fft.bins()), meanPower (fft.bins() + 2),
      spectrum (fft.bins()), frameIndices (framesInFlight + 2)
{
    reset();
}

void FrameShrinker::reset() noexcept
{
    std::fill (frameIndices.begin(), frameIndices.end(), std::numeric_limits<std::int64_t>::min());
}

std::size_t FrameShrinker::slotOf (std::int64_t frameIndex) const noexcept
{
    const auto slots = std::ssize (frameIndices);
    return static_cast<std::size_t> ((frameIndex % slots + slots) % slots);
}

float* FrameShrinker::powerOf (std::int64_t frameIndex) noexcept
{
    const auto slot = slotOf (frameIndex);
    return frameIndices[slot] == frameIndex ? &powers[slot * fft.bins()] : nullptr;
}

float FrameShrinker::shrink (std::int64_t frameIndex, const float* noisy, float noiseVariance, Support support,
                             float weight, float* sum) noexcept
{
    const auto size = static_cast<float> (fft.size());
    multiplyEach ({ noisy, frame.size() }, taper, frame);
    fft.forward (frame.data(), spectrum.data());

    const auto first =
        std::clamp (static_cast<int> (support.band.lowHz / hzPerBin) + 1 - spreadBins, 0, fft.bins() - 1);
    const auto end = std::clamp (static_cast<int> (support.band.highHz / hzPerBin) + spreadBins, first + 1, fft.bins());
    const auto inBand = std::span (spectrum).subspan (first, end - first);
    std::fill_n (spectrum.begin(), first, 0.0f);
    std::fill (spectrum.begin() + end, spectrum.end(), 0.0f);

    const auto binAbove = [&] (double hz)
    { return std::clamp (static_cast<int> (std::ceil (hz / hzPerBin)), first, end); };
    std::fill (spectrum.begin() + binAbove (support.except.lowHz), spectrum.begin() + binAbove (support.except.highHz),
               0.0f);

    frameIndices[slotOf (frameIndex)] = frameIndex;
    auto* own = powerOf (frameIndex);
    const auto *before = powerOf (frameIndex - 1), *after = powerOf (frameIndex + 1);
    setPower (inBand, 1.0f / (hannPower * size), { own, inBand.size() });
    averageFrames (before != nullptr ? before : own, own, after != nullptr ? after : own,
                   std::span (meanPower).subspan (1, inBand.size()));
    meanPower[0] = meanPower[1];
    meanPower[inBand.size() + 1] = meanPower[inBand.size()];

    const auto gains =
        applyGains (&meanPower[1], noiseVariance, 2.0f * weight / (hopsInFrame * hannPower * size), inBand);
    fft.inverse (spectrum.data(), frame.data());
    addProduct (frame, taper, { sum, frame.size() });
    return gains / float (fft.bins());
}
} // namespace sincere
