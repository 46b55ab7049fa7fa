#include "Engine/Repair/Solvers/Gaps/ContextPrior.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace sincere
{
namespace
{
/// The Gaussian lag window's deviation as a share of the frame, and the bins that it reaches on each side.
constexpr double lagWindowShare = 0.25;
constexpr int smoothingReach = 4;
using SmoothingKernel = std::array<double, 2 * smoothingReach + 1>;

/// Expectation-maximisation would use 1, but the mean has already had its say in the prior that gave its error.
constexpr double missingWeight = 1.5;

/// The white floor: 110 dB below the frame, and never zero.
constexpr double contextFloorShare = 1e-11, leastContextLevel = 1e-60;

/// Some padding keeps the two ends of the frame apart.
int paddedFrameLength (int frameLength) noexcept
{
    return frameLength + frameLength / 8;
}

/// Multiplies by a rise from 0 to 1 (`first` 0, `direction` 1) or a fall (1, -1). It is a quintic, whose ends are
/// smoother than a Hann taper's: less leaks from strong partials into the valleys between them.
constexpr Vectorised applySlope = [] (std::span<double> samples, double first, double direction) noexcept
{
    const auto length = static_cast<int> (samples.size());
    const auto step = direction / std::max (length, 1);
    for (int n = 0; n < length; ++n)
    {
        const auto x = first + step * (n + 0.5);
        samples[n] *= x * x * x * (10.0 + x * (6.0 * x - 15.0));
    }
};

/// Returns the mean. `missing` may be null.
constexpr Vectorised sumPowers = [] (const std::complex<double>* spectrum, const std::complex<double>* missing,
                                     double* powers, int bins) noexcept -> double
{
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < bins; ++k)
    {
        powers[k] = spectrum[k].real() * spectrum[k].real() + spectrum[k].imag() * spectrum[k].imag()
                    + (missing != nullptr ? std::max (missing[k].real(), 0.0) : 0.0);
        sum += powers[k];
    }
    return sum / bins;
};

constexpr Vectorised divideBySmoothed = [] (const double* powers, const SmoothingKernel& kernel, double floor,
                                            double scale, std::complex<double>* inverses,
                                            std::complex<double>* spectrum, int bins) noexcept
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
};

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
    : transforms (paddedFrameLength (longestFrame)), frame (transforms.largest()), scratch (frame), column (frame),
      powers (transforms.largest() / 2 + 1 + 2 * smoothingReach), spectrum (transforms.largest() / 2 + 1),
      levels (spectrum)
{
}

Cost ContextPrior::costOf (int frameLength) noexcept
{
    return stepsInRound * FftSizes::costOf (FftSizes::sizeFor (paddedFrameLength (frameLength)));
}

void ContextPrior::setFrame (std::span<const float> samples, int spanStart, int spanLength) noexcept
{
    frameSize = static_cast<int> (samples.size());
    spanOffset = spanStart;
    spanSize = spanLength;
    fft = &transforms.atLeast (paddedFrameLength (frameSize));

    std::copy (samples.begin(), samples.end(), frame.begin());
    applySlope (std::span (frame).first (spanOffset), 0.0, 1.0);
    applySlope (std::span (frame).first (frameSize).subspan (spanOffset + spanSize), 1.0, -1.0);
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
    else if (stage == Stage::addMissing && errorLags.empty())
        transformSides();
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

void ContextPrior::transformSides() noexcept
{
    std::copy_n (frame.begin(), fft->size(), scratch.begin());
    applySlope (std::span (scratch).first (spanOffset), 1.0, -1.0);
    std::fill_n (scratch.begin() + spanOffset, spanSize, 0.0);
    applySlope (std::span (scratch).first (frameSize).subspan (spanOffset + spanSize), 0.0, 1.0);
    fft->forward (scratch.data(), levels.data());
}

void ContextPrior::transformMissingLags() noexcept
{
    // Only the real part is used, so doubling the positive lags stands for the negative ones.
    std::fill_n (scratch.begin(), fft->size(), 0.0);
    std::transform (errorLags.begin(), errorLags.end(), scratch.begin(),
                    [] (double lag) { return 2.0 * missingWeight * lag; });
    scratch.front() = missingWeight * errorLags.front();
    fft->forward (scratch.data(), levels.data());
}

void ContextPrior::invertLevels() noexcept
{
    const auto bins = fft->bins();
    auto* centred = &powers[smoothingReach];
    const auto meanPower = errorLags.empty() ? sumPowers (levels.data(), nullptr, centred, bins)
                                             : sumPowers (spectrum.data(), levels.data(), centred, bins);
    for (int k = 1; k <= smoothingReach; ++k)
    {
        centred[-k] = centred[k];
        centred[bins - 1 + k] = centred[bins - 1 - k];
    }

    constexpr auto meanSquareOfSlope = 0.392, meanSquareOfBothSlopes = 0.02;
    const auto sides = std::max (frameSize - spanSize, 1);
    const auto taperEnergy = errorLags.empty() ? meanSquareOfBothSlopes * sides : meanSquareOfSlope * sides + spanSize;
    const auto kernel = gaussianKernel (fft->size() / (2.0 * std::numbers::pi * lagWindowShare * frameSize));
    divideBySmoothed (powers.data(), kernel, contextFloorShare * meanPower + leastContextLevel,
                      taperEnergy / fft->size(), levels.data(), spectrum.data(), bins);
}
} // namespace sincere
