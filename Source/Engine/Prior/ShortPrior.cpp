#include "Engine/Prior/ShortPrior.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

namespace sincere
{
namespace
{
/// Far below any audio, and keeps digital silence solvable.
constexpr double leastShortPriorPower = 1e-40;

/// Short enough to follow speech. The limits hold the scatter of the fit at low rates, and its cost at high ones.
constexpr double shortFitMs = 20.0;
constexpr int fewestFitSamples = 256, mostFitSamples = 4096;

Buffer<float> recentTaper (int length)
{
    Buffer<float> taper (length);
    fillAsymmetricTaper (taper, length / 5);
    return taper;
}

/// The frame has room for the lags after its `length` samples, and holds zeros there.
constexpr Vectorised taperAndCorrelate =
    [] (const float* samples, const float* taper, int length, double* frame, std::span<double> lags) noexcept
{
    for (int n = 0; n < length; ++n)
        frame[n] = static_cast<double> (samples[n]) * taper[n];

    for (std::size_t lag = 0; lag < lags.size(); lag += 2)
    {
        double even = 0.0, odd = 0.0;
#pragma omp simd reduction(+ : even, odd)
        for (int n = 0; n < length; ++n)
        {
            even += frame[n] * frame[n + lag];
            odd += frame[n] * frame[n + lag + 1];
        }
        lags[std::min (lag + 1, lags.size() - 1)] = odd;
        lags[lag] = even;
    }
};

constexpr Vectorised convolveValid =
    [] (std::span<const double> taps, const double* samples, double* output, int length) noexcept
{
    std::fill_n (output, length, 0.0);
    for (std::size_t k = 0; k < taps.size(); ++k)
    {
        const auto* delayed = samples + (taps.size() - 1 - k);
        const auto tap = taps[k];
#pragma omp simd
        for (int n = 0; n < length; ++n)
            output[n] += tap * delayed[n];
    }
};
} // namespace

ShortPrior::ShortPrior (SampleRate rate, int filterOrder, double floorDb)
    : floorShare (powerFromDb (floorDb)),
      taper (recentTaper (std::clamp (rate.samplesIn (shortFitMs), fewestFitSamples, mostFitSamples))),
      recent (taper.size()), taperEnergy (energyOf (taper)), frame (taper.size() + mostTaps + 1),
      lags (filterOrder + 1), levinson (filterOrder)
{
}

void ShortPrior::fit (const Ring<float>& samples, std::int64_t end) noexcept
{
    samples.read (end - fitSamples(), recent);
    taperAndCorrelate (recent.data(), taper.data(), fitSamples(), frame.data(), lags);
    for (auto& lag : lags)
        lag /= taperEnergy;
    lags.front() = lags.front() * (1.0 + floorShare) + leastShortPriorPower;
    levinson.start (lags);
    levinson.advance (order());
}

void ShortPrior::findErrors (std::span<const double> samples, std::span<double> errors) const noexcept
{
    convolveValid (filter(), samples.data(), errors.data(), static_cast<int> (samples.size()) - order());
}
} // namespace sincere
