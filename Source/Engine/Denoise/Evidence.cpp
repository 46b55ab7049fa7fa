#include "Engine/Denoise/Evidence.h"

#include "Engine/Denoise/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>

namespace sincere
{
namespace
{
// clang-format off
enum RatioRow { noisyRow, cappedRow, pilotRow, unexplainedRow, threesRow, nearRow, wideRow, ratioRowCount };
enum MemoryRow { previousRow, recentRow, sustainedRow, lastingRow, regionRow, decidedRow, pilotMeanRow, memoryRowCount };
// clang-format on

/// Beyond 50 dB there is nothing left to decide, and a higher ratio would linger in the running means.
constexpr float largestRatio = 1e5f;

/// The wide means count any one bin only this far, so that they say how many bins hold signal.
constexpr float cappedRatio = 6.0f;

/// Ratios far below these all mean the same, and their logarithms would only add noise.
constexpr float noisyFloor = 0.1f, estimateFloor = 0.01f;

SINCERE_VECTORISED void divideByNoise (const FramePowers& powers, float* noisy, float* capped, float* pilot,
                                       float* unexplained) noexcept
{
    const auto *y = powers.noisy.data(), *z = powers.pilot.data(), *cross = powers.cross.data();
    const auto* noise = powers.noise.data();
    const auto count = powers.noisy.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < count; ++bin)
    {
        const auto loudest = y[bin] > z[bin] ? y[bin] : z[bin];
        const auto least = loudest * (1.0f / largestRatio) + 1e-30f;
        const auto scale = 1.0f / (noise[bin] + least);
        const auto ratio = y[bin] * scale, rest = (y[bin] + z[bin] - 2.0f * cross[bin]) * scale;
        noisy[bin] = ratio;
        capped[bin] = ratio < cappedRatio ? ratio : cappedRatio;
        pilot[bin] = z[bin] * scale;
        unexplained[bin] = rest > 0.0f ? rest : 0.0f;
    }
}

SINCERE_VECTORISED void addSpacedNeighbours (const float* row, int spacing, float* sums, int count) noexcept
{
#pragma omp simd
    for (int bin = 0; bin < count; ++bin)
        sums[bin] = row[bin - spacing] + row[bin] + row[bin + spacing];
}

SINCERE_VECTORISED void noisyClues (const float* noisy, const float* nearSums, const float* wideSums, float* memory,
                                    float* logs, std::ptrdiff_t width) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto note = [&] (Evidence::Clue clue, float ratio) { logs[clue * width + bin] = roughLog2 (ratio); };
        const auto follow = [&] (MemoryRow row, float ratio, float share)
        {
            auto& mean = memory[row * width + bin];
            return mean += share * (ratio - mean);
        };
        const auto ratio = noisy[bin], wide = wideSums[bin] * (1.0f / 27.0f);
        note (Evidence::now, noisyFloor + ratio);
        note (Evidence::beside, noisyFloor + 0.5f * (noisy[bin - 1] + noisy[bin + 1]));
        note (Evidence::nearby, noisyFloor + nearSums[bin] * (1.0f / 9.0f));
        note (Evidence::region, noisyFloor + wide);
        note (Evidence::previous, noisyFloor + memory[previousRow * width + bin]);
        note (Evidence::recent, noisyFloor + follow (recentRow, ratio, 0.3f));
        note (Evidence::sustained, noisyFloor + follow (sustainedRow, ratio, 0.05f));
        note (Evidence::lasting, noisyFloor + follow (lastingRow, ratio < cappedRatio ? ratio : cappedRatio, 0.01f));
        note (Evidence::recentRegion, noisyFloor + follow (regionRow, wide, 0.2f));
        memory[previousRow * width + bin] = ratio;

        // Ephraim and Malah's decision-directed estimate of S / N.
        const auto decided = 0.9f * memory[decidedRow * width + bin] + (ratio > 1.0f ? 0.1f * (ratio - 1.0f) : 0.0f);
        const auto gain = decided / (1.0f + decided);
        note (Evidence::decided, estimateFloor + decided);
        memory[decidedRow * width + bin] = gain * gain * ratio;
    }
}

SINCERE_VECTORISED void pilotClues (const float* pilot, const float* pilotSums, const float* unexplained,
                                    const float* unexplainedSums, float* mean, float* logs,
                                    std::ptrdiff_t width) noexcept
{
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto note = [&] (Evidence::Clue clue, float ratio) { logs[clue * width + bin] = roughLog2 (ratio); };
        mean[bin] += 0.2f * (pilot[bin] - mean[bin]);
        note (Evidence::pilotNow, estimateFloor + pilot[bin]);
        note (Evidence::pilotNearby, estimateFloor + pilotSums[bin] * (1.0f / 9.0f));
        note (Evidence::pilotRecent, estimateFloor + mean[bin]);
        note (Evidence::unexplained, noisyFloor + unexplained[bin]);
        note (Evidence::unexplainedNearby, noisyFloor + unexplainedSums[bin] * (1.0f / 9.0f));
    }
}
} // namespace

Evidence::Memory::Memory (int bins) : rows (memoryRowCount * paddedBinCount (bins))
{
    reset();
}

void Evidence::Memory::reset() noexcept
{
    // As if there had been only noise.
    const auto estimates = rows.begin() + std::ssize (rows) / memoryRowCount * decidedRow;
    std::fill (rows.begin(), estimates, 1.0f);
    std::fill (estimates, rows.end(), 0.0f);
}

Evidence::Evidence (int binCount, bool withPilot)
    : bins (binCount), width (paddedBinCount (bins)), hasPilot (withPilot),
      ratioRows (ratioRowCount * (width + 2 * binsPerVector)), logs (clues() * width)
{
}

void Evidence::gather (const FramePowers& powers, Memory& memory) noexcept
{
    divideByNoise (powers, ratios (noisyRow), ratios (cappedRow), ratios (pilotRow), ratios (unexplainedRow));

    sumOfNine (ratios (cappedRow), ratios (nearRow));
    sumOfThree (ratios (nearRow), 9, ratios (wideRow));
    sumOfNine (ratios (noisyRow), ratios (nearRow));
    noisyClues (ratios (noisyRow), ratios (nearRow), ratios (wideRow), memory.rows.data(), logs.data(), width);
    if (! hasPilot)
        return;

    sumOfNine (ratios (pilotRow), ratios (nearRow));
    sumOfNine (ratios (unexplainedRow), ratios (wideRow));
    pilotClues (ratios (pilotRow), ratios (nearRow), ratios (unexplainedRow), ratios (wideRow),
                &memory.rows[pilotMeanRow * width], logs.data(), width);
}

float* Evidence::ratios (int row) noexcept
{
    return &ratioRows[row * (width + 2 * binsPerVector) + binsPerVector];
}

void Evidence::sumOfThree (float* row, int spacing, float* sums) const noexcept
{
    // A real signal's spectrum is mirrored at both ends.
    for (int beyond = 1; beyond <= spacing; ++beyond)
    {
        row[-beyond] = row[beyond];
        row[bins - 1 + beyond] = row[bins - 1 - beyond];
    }
    addSpacedNeighbours (row, spacing, sums, width);
}

void Evidence::sumOfNine (float* row, float* sums) noexcept
{
    sumOfThree (row, 1, ratios (threesRow));
    sumOfThree (ratios (threesRow), 3, sums);
}
} // namespace sincere
