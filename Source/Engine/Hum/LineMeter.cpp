#include "Engine/Hum/LineMeter.h"

#include "Engine/Denoise/FramePowers.h"
#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace sincere
{
namespace
{
/// The weight of each of a frame's two neighbours in its level.
constexpr float neighbourWeight = 0.6f;

/// Frames overlap and their levels are only estimates, so they are worth less than if they were independent.
constexpr float frameWorth = 0.5f;

/// No frame is taken to fit a line more closely than this share of its power.
constexpr float closestFit = 3e-4f;
constexpr float faintestLevel = 1e-16f;

/// Sums over two blocks of this many frames pass about 1.5 Hz on each side of the line.
constexpr std::size_t colourBlockFrames = 4;
/// The belief that the noise is white counts as this many of those sums.
constexpr float whiteBlocks = 2.0f;

/// The log of how much likelier a run of frames must be without a line, beyond an allowance for each, to show it
/// absent.
constexpr float absentEvidence = 6.0f;
constexpr float absenceAllowance = 0.05f;

inline float withNeighbours (const float* value) noexcept
{
    return value[0] + neighbourWeight * (value[-1] + value[1]);
}
} // namespace

LineMeter::LineMeter (int frameCount)
    : frames (frameCount), real (paddedBinCount (frameCount)), imaginary (real), trusted (real), normalisers (real),
      levels (real), precisions (real), ratios (real), padded (real.size() + 2 * margin), squares (padded),
      blockShares (real.size() / colourBlockFrames + 2), blockReal (blockShares), blockImaginary (blockShares)
{
}

NarrowBand::Observations LineMeter::observations() const noexcept
{
    return { std::span (real).first (frames), std::span (imaginary).first (frames),
             std::span (precisions).first (frames) };
}

void LineMeter::prepare() noexcept
{
    for (std::size_t n = 0; n < normalisers.size(); ++n)
        normalisers[n] = 1.0f / std::max (withNeighbours (&padded[margin + n]), 1.0f);
}

void LineMeter::measureLevels (std::complex<float> centre, std::span<float> result) noexcept
{
    runVectorised (
        [=, this]() noexcept
        {
#pragma omp simd
            for (std::size_t n = 0; n < result.size(); ++n)
            {
                const auto x = real[n] - centre.real(), y = imaginary[n] - centre.imag();
                squares[margin + n] = padded[margin + n] * (x * x + y * y);
            }
#pragma omp simd
            for (std::size_t n = 0; n < result.size(); ++n)
                result[n] = normalisers[n] * withNeighbours (&squares[margin + n]) + levelFloor;
        });
}

float LineMeter::colourAround (std::complex<float> mean, float totalPrecision) noexcept
{
    const auto scale = 1.0f / totalPrecision;
    const auto *weights = precisions.data(), *re = real.data(), *im = imaginary.data();
    auto *shares = blockShares.data(), *errorsRe = blockReal.data(), *errorsIm = blockImaginary.data();
    const auto count = real.size() / colourBlockFrames;
#pragma omp simd
    for (std::size_t block = 0; block < count; ++block)
    {
        auto share = 0.0f, errorRe = 0.0f, errorIm = 0.0f;
#pragma GCC unroll 4
        for (std::size_t member = 0; member < colourBlockFrames; ++member)
        {
            const auto n = block * colourBlockFrames + member;
            share += weights[n];
            errorRe += weights[n] * (re[n] - mean.real());
            errorIm += weights[n] * (im[n] - mean.imag());
        }
        shares[block + 1] = scale * share;
        errorsRe[block + 1] = scale * errorRe;
        errorsIm[block + 1] = scale * errorIm;
    }

    auto scatter = 0.0f, squaredShares = 1e-9f;
#pragma omp simd reduction(+ : scatter, squaredShares)
    for (std::size_t block = 0; block <= count; ++block)
    {
        const auto pairSquared = [block] (const float* sums)
        { return 0.5f * (sums[block] + sums[block + 1]) * (sums[block] + sums[block + 1]); };
        scatter += pairSquared (errorsRe) + pairSquared (errorsIm);
        squaredShares += pairSquared (shares);
    }

    // One degree of freedom went to the mean.
    const auto blocks = 1.0f / squaredShares;
    return (whiteBlocks + blocks * scatter * totalPrecision) / (whiteBlocks + std::max (blocks - 1.0f, 0.0f));
}

LineMeter::Line LineMeter::measure (FrameSeries observed, FrameSeries carrier, std::complex<float> guess) noexcept
{
    return runVectorised (
        [=, this]() noexcept -> LineMeter::Line
        {
#pragma omp simd
            for (std::size_t n = 0; n < frames; ++n)
            {
                real[n] = observed.real[n] * carrier.real[n] + observed.imaginary[n] * carrier.imaginary[n];
                imaginary[n] = observed.imaginary[n] * carrier.real[n] - observed.real[n] * carrier.imaginary[n];
            }
            levelFloor = closestFit * Line { guess }.power() + faintestLevel;
            measureLevels (guess, levels);

            const auto *counts = &padded[margin], *trust = trusted.data(), *level = levels.data();
            const auto *re = real.data(), *im = imaginary.data();
            auto* weights = precisions.data();
            auto precision = 1e-30f, x = 0.0f, y = 0.0f;
#pragma omp simd reduction(+ : precision, x, y)
            for (std::size_t n = 0; n < real.size(); ++n)
            {
                const auto weight = frameWorth * counts[n] * trust[n] / level[n];
                weights[n] = weight;
                precision += weight;
                x += weight * re[n];
                y += weight * im[n];
            }
            const std::complex mean (x / precision, y / precision);
            const auto colour = colourAround (mean, precision);
            for (const auto scale = 1.0f / colour; auto& framePrecision : precisions)
                framePrecision *= scale;
            return { mean, colour / precision };
        });
}

LineMeter::Trend LineMeter::trend (const Line& line) const noexcept
{
    return runVectorised (
        [=, this, &line]() noexcept -> LineMeter::Trend
        {
            const auto count = static_cast<int> (real.size());
            auto centre = 0.0f;
#pragma omp simd reduction(+ : centre)
            for (int n = 0; n < count; ++n)
                centre += precisions[n] * static_cast<float> (n);
            centre *= line.variance;

            auto precision = 1e-30f, x = 0.0f, y = 0.0f;
#pragma omp simd reduction(+ : precision, x, y)
            for (int n = 0; n < count; ++n)
            {
                const auto time = static_cast<float> (n) - centre, weight = precisions[n] * time;
                precision += weight * time;
                x += weight * real[n];
                y += weight * imaginary[n];
            }
            const auto scale = 1.0f / (precision * line.power());
            return { std::complex (x, y) * std::conj (line.mean) * scale, scale };
        });
}

std::span<const float> LineMeter::logRatios() noexcept
{
    return runVectorised (
        [=, this]() noexcept -> std::span<const float>
        {
            measureLevels ({}, ratios);
#pragma omp simd
            for (std::size_t n = 0; n < ratios.size(); ++n)
                ratios[n] = frameWorth * std::numbers::ln2_v<float> * padded[margin + n]
                            * (roughLog2 (ratios[n]) - roughLog2 (levels[n]));
            return std::span (ratios).first (frames);
        });
}

float LineMeter::lastSounding (int frame) noexcept
{
    // Page's cumulative sum.
    const auto forLine = logRatios();
    const auto count = static_cast<int> (frames);
    auto against = 0.0f;
    auto last = -1;
    auto isAbsent = false;
    for (int n = 0; n < count; ++n)
    {
        against = std::clamp (against - forLine[n] - absenceAllowance, 0.0f, absentEvidence);
        isAbsent = against == absentEvidence || (isAbsent && against > 0.0f);
        if (against == 0.0f)
            last = n;
        if (isAbsent && n >= std::min (frame, count - 1))
            return static_cast<float> (last);
    }
    return std::numeric_limits<float>::max();
}

void LineMeter::addPhaseErrors (const Line& line, int harmonic, float weight, std::span<float> phasePrecisions,
                                std::span<float> weightedErrors) const noexcept
{
    runVectorised (
        [=, this, &line]() noexcept
        {
            const auto order = static_cast<float> (harmonic);
            const auto scaled = 2.0f * weight * order * line.mean;
            const auto curvature = 2.0f * weight * order * order * line.power();
#pragma omp simd
            for (std::size_t n = 0; n < frames; ++n)
            {
                phasePrecisions[n] += precisions[n] * curvature;
                weightedErrors[n] += precisions[n] * (scaled.real() * imaginary[n] - scaled.imag() * real[n]);
            }
        });
}
} // namespace sincere
