#include "Engine/Repair/Gaps/ContextPrior.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace sincere
{
namespace
{
/// The Gaussian lag window's deviation as a share of the frame, and the bins that it reaches on each side.
constexpr double lagWindowShare = 0.3;
constexpr int smoothingReach = 4;
using SmoothingKernel = std::array<double, 2 * smoothingReach + 1>;

/// The white floor: 110 dB below the frame, and never zero.
constexpr double contextFloorShare = 1e-11, leastContextLevel = 1e-60;

/// Some padding keeps the two ends of the frame apart.
int paddedLength (int frameLength) noexcept
{
    return frameLength + frameLength / 8;
}

/// A cubic that is within 1% of a Hann taper's rise (`first` 0, `direction` 1) or fall (1, -1).
SINCERE_VECTORISED void taperInto (std::span<const float> samples, double first, double direction,
                                   double* frame) noexcept
{
    const auto length = static_cast<int> (samples.size());
    const auto step = direction / std::max (length, 1);
    for (int n = 0; n < length; ++n)
    {
        const auto x = first + step * (n + 0.5);
        frame[n] = samples[n] * x * x * (3.0 - 2.0 * x);
    }
}

/// Returns the mean.
SINCERE_VECTORISED double sumPowers (const std::complex<double>* spectrum, const std::complex<double>* missing,
                                     double* powers, int bins) noexcept
{
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < bins; ++k)
    {
        powers[k] = spectrum[k].real() * spectrum[k].real() + spectrum[k].imag() * spectrum[k].imag()
                    + std::max (missing[k].real(), 0.0);
        sum += powers[k];
    }
    return sum / bins;
}

SINCERE_VECTORISED void divideBySmoothed (const double* powers, const SmoothingKernel& kernel, double floor,
                                          double scale, std::complex<double>* inverses, std::complex<double>* spectrum,
                                          int bins) noexcept
{
#pragma omp simd
    for (int k = 0; k < bins; ++k)
    {
        auto level = floor;
        for (int tap = 0; tap <= 2 * smoothingReach; ++tap)
            level += kernel[tap] * powers[k + tap];
        const auto inverse = scale / level;
        inverses[k].real (inverse);
        inverses[k].imag (0.0);
        spectrum[k].real (spectrum[k].real() * inverse);
        spectrum[k].imag (spectrum[k].imag() * inverse);
    }
}

SmoothingKernel gaussianKernel (double deviationBins) noexcept
{
    SmoothingKernel kernel {};
    double sum = 0.0;
    for (int k = -smoothingReach; k <= smoothingReach; ++k)
        sum += kernel[k + smoothingReach] = std::exp (-0.5 * k * k / (deviationBins * deviationBins));
    for (auto& weight : kernel)
        weight /= sum;
    return kernel;
}
} // namespace

ContextPrior::ContextPrior (int longestFrame)
    : transforms (paddedLength (longestFrame)), frame (transforms.largest()), scratch (frame), column (frame),
      powers (transforms.largest() / 2 + 1 + 2 * smoothingReach), spectrum (transforms.largest() / 2 + 1),
      levels (spectrum)
{
}

double ContextPrior::nanosecondsFor (int frameLength) noexcept
{
    return stepsInRound * FftSizes::nanosecondsFor (FftSizes::sizeFor (paddedLength (frameLength)));
}

void ContextPrior::setFrame (std::span<const float> samples, int spanStart, int spanLength) noexcept
{
    frameSize = static_cast<int> (samples.size());
    spanOffset = spanStart;
    spanSize = spanLength;
    fft = &transforms.atLeast (paddedLength (frameSize));

    constexpr auto meanSquareOfCubic = 13.0 / 35.0;
    taperEnergy = spanSize + meanSquareOfCubic * (frameSize - spanSize);
    taperInto (samples.first (spanOffset), 0.0, 1.0, frame.data());
    std::copy_n (samples.begin() + spanOffset, spanSize, frame.begin() + spanOffset);
    taperInto (samples.subspan (spanOffset + spanSize), 1.0, -1.0, frame.data() + spanOffset + spanSize);
    std::fill (frame.begin() + frameSize, frame.begin() + fft->size(), 0.0);
}

void ContextPrior::start (std::span<const double> missingLags) noexcept
{
    errorLags = missingLags;
    stage = Stage::transform;
}

void ContextPrior::step() noexcept
{
    if (stage == Stage::transform)
        fft->forward (frame.data(), spectrum.data());
    else if (stage == Stage::addMissing)
        transformMissingLags();
    else if (stage == Stage::invert)
        invertLevels();
    else if (stage == Stage::column)
        fft->inverse (levels.data(), column.data());
    else
        fft->inverse (spectrum.data(), scratch.data());
    stage = static_cast<Stage> (static_cast<int> (stage) + 1);
}

void ContextPrior::transformMissingLags() noexcept
{
    if (errorLags.empty())
    {
        std::fill_n (levels.begin(), fft->bins(), 0.0);
        return;
    }

    // Only the real part is used, so doubling the positive lags stands for the negative ones.
    std::fill_n (scratch.begin(), fft->size(), 0.0);
    std::transform (errorLags.begin(), errorLags.end(), scratch.begin(), [] (double lag) { return 2.0 * lag; });
    scratch.front() = errorLags.front();
    fft->forward (scratch.data(), levels.data());
}

void ContextPrior::invertLevels() noexcept
{
    const auto bins = fft->bins();
    auto* centred = &powers[smoothingReach];
    const auto meanPower = sumPowers (spectrum.data(), levels.data(), centred, bins);
    for (int k = 1; k <= smoothingReach; ++k)
    {
        centred[-k] = centred[k];
        centred[bins - 1 + k] = centred[bins - 1 - k];
    }

    const auto kernel = gaussianKernel (fft->size() / (2.0 * std::numbers::pi * lagWindowShare * frameSize));
    divideBySmoothed (powers.data(), kernel, contextFloorShare * meanPower + leastContextLevel,
                      taperEnergy / fft->size(), levels.data(), spectrum.data(), bins);
}
} // namespace sincere
