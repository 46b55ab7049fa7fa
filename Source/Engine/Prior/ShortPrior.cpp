#include "Engine/Prior/ShortPrior.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <array>
#include <numeric>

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

/// The frame is padded with `mostTaps` zeros on each side.
constexpr Vectorised taperAndCorrelate =
    [] (const float* samples, const float* taper, int length, double* frame, std::span<double> lags) noexcept
{
    for (int n = 0; n < length; ++n)
        frame[n] = static_cast<double> (samples[n]) * taper[n];

    // Loads that straddle cache lines are the cost, so each serves four lags, whose other factors lie whole lines back.
    constexpr int line = 8;
    static_assert (4 * line == ShortPrior::mostTaps);
    std::array<double, ShortPrior::mostTaps> sums;
    const auto wholeLines = (length + line - 1) / line * line;
    for (int lag = 0; lag < line; lag += 2)
    {
        double even0 = 0.0, even1 = 0.0, even2 = 0.0, even3 = 0.0, odd0 = 0.0, odd1 = 0.0, odd2 = 0.0, odd3 = 0.0;
#pragma omp simd reduction(+ : even0, even1, even2, even3, odd0, odd1, odd2, odd3)
        for (int n = 0; n < wholeLines; ++n)
        {
            const auto even = frame[n + lag], odd = frame[n + lag + 1];
            even0 += even * frame[n];
            odd0 += odd * frame[n];
            even1 += even * frame[n - line];
            odd1 += odd * frame[n - line];
            even2 += even * frame[n - 2 * line];
            odd2 += odd * frame[n - 2 * line];
            even3 += even * frame[n - 3 * line];
            odd3 += odd * frame[n - 3 * line];
        }
        auto at = lag;
        for (const auto& [even, odd] : { std::pair { even0, odd0 }, { even1, odd1 }, { even2, odd2 }, { even3, odd3 } })
        {
            sums[at] = even;
            sums[at + 1] = odd;
            at += line;
        }
    }
    std::copy_n (sums.begin(), lags.size(), lags.begin());
};

constexpr Vectorised convolveValid =
    [] (std::span<const double> taps, const double* samples, double* output, int length) noexcept
{
    // A block's sums stay in registers. The last block overlaps the one before it.
    constexpr int block = 32;
    const auto* newest = samples + (taps.size() - 1);
    for (int n = 0; n < length && length < block; ++n)
        output[n] = std::inner_product (taps.begin(), taps.end(), std::reverse_iterator (newest + n + 1), 0.0);
    for (int next = 0; next < length && length >= block; next += block)
    {
        const auto start = std::min (next, length - block);
        std::array<double, block> sums {};
        for (std::size_t k = 0; k < taps.size(); ++k)
        {
            const auto* delayed = newest + start - k;
#pragma omp simd
            for (int n = 0; n < block; ++n)
                sums[n] += taps[k] * delayed[n];
        }
        std::ranges::copy (sums, output + start);
    }
};
} // namespace

ShortPrior::ShortPrior (SampleRate rate, int filterOrder, double floorDb)
    : floorShare (powerFromDb (floorDb)),
      taper (recentTaper (std::clamp (rate.samplesIn (shortFitMs), fewestFitSamples, mostFitSamples))),
      recent (taper.size()), taperEnergy (energyOf (taper)), frame (taper.size() + 2 * mostTaps),
      lags (filterOrder + 1), levinson (filterOrder)
{
}

void ShortPrior::fit (const Ring<float>& samples, std::int64_t end) noexcept
{
    samples.read (end - fitSamples(), recent);
    taperAndCorrelate (recent.data(), taper.data(), fitSamples(), &frame[mostTaps], lags);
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
