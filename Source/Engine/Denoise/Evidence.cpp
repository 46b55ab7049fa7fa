#include "Engine/Denoise/Evidence.h"

#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <cstring>

namespace sincere
{
namespace
{
// clang-format off
enum RatioRow { noisyRow, cappedRow, pilotRow, crossRow, threesRow,
                noisyNines, cappedNines, pilotNines, crossNines, cappedWide, pilotWide, crossWide, ratioRowCount };
enum MemoryRow { previousRow, recentRow, sustainedRow, lastingRow, regionRow, decidedRow, pilotMeanRow,
                 noiseRow, memoryRowCount };
// clang-format on

/// Beyond 50 dB there is nothing left to decide, and a higher ratio would linger in the running means.
constexpr float largestRatio = 1e5f;

/// The wide means count any one bin only this far, so that they say how many bins hold signal.
constexpr float cappedRatio = 6.0f;

/// Ratios far below these all mean the same, and their logarithms would only add noise.
constexpr float noisyFloor = 0.1f, estimateFloor = 0.01f;

constexpr std::ptrdiff_t ratioMargins = 2 * binsPerVector;

inline float positivePart (float value) noexcept
{
    return value > 0.0f ? value : 0.0f;
}

constexpr Vectorised divideByNoise = [] (const FramePowers& powers, float* ratios, std::ptrdiff_t width) noexcept
{
    const auto *y = powers.noisy.data(), *z = powers.pilot.data(), *cross = powers.cross.data();
    const auto* noise = powers.noise.data();
    const auto stride = width + ratioMargins;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto scale = 1.0f / (noise[bin] + (y[bin] + z[bin]) * (1.0f / largestRatio) + 1e-30f);
        const auto ratio = y[bin] * scale;
        ratios[noisyRow * stride + bin] = ratio;
        ratios[cappedRow * stride + bin] = ratio < cappedRatio ? ratio : cappedRatio;
        ratios[pilotRow * stride + bin] = z[bin] * scale;
        ratios[crossRow * stride + bin] = cross[bin] * scale;
    }
};

/// Makes the remembered ratios relative to a new noise. Otherwise a floor that has risen would be taken for signal
/// for seconds. Where the last noise is unknown they stay.
constexpr Vectorised restateMemory = [] (const float* noise, float* memory, std::ptrdiff_t width) noexcept
{
    auto* changes = memory + noiseRow * width;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
        changes[bin] = changes[bin] / (noise[bin] + 1e-30f) + (changes[bin] > 0.0f ? 0.0f : 1.0f);

    for (int row = 0; row < noiseRow; ++row)
    {
        // A capped ratio may have been far higher, so none of the input's is brought below that of noise alone.
        const auto least = row < decidedRow ? 1.0f : 0.0f;
        const auto most = row == lastingRow || row == regionRow ? cappedRatio : largestRatio;
        auto* ratios = memory + row * width;
#pragma omp simd
        for (std::ptrdiff_t bin = 0; bin < width; ++bin)
        {
            const auto scaled = changes[bin] * ratios[bin], bottom = ratios[bin] < least ? ratios[bin] : least;
            const auto raised = scaled > bottom ? scaled : bottom;
            ratios[bin] = raised < most ? raised : most;
        }
    }
    std::copy_n (noise, width, changes);
};

constexpr Vectorised addSpacedNeighbours = [] (const float* row, int spacing, float* sums, int count) noexcept
{
#pragma omp simd
    for (int bin = 0; bin < count; ++bin)
        sums[bin] = row[bin - spacing] + row[bin] + row[bin + spacing];
};

constexpr Vectorised noteFeatures = [] (const float* ratios, float* memory, float* logs, std::ptrdiff_t width) noexcept
{
    constexpr auto ninth = 1.0f / 9.0f, twentySeventh = 1.0f / 27.0f;
    const auto stride = width + ratioMargins;
#pragma omp simd
    for (std::ptrdiff_t bin = 0; bin < width; ++bin)
    {
        const auto at = [&] (RatioRow row) { return ratios[row * stride + bin]; };
        const auto remembered = [&] (MemoryRow row) -> float& { return memory[row * width + bin]; };
        const auto follow = [&] (MemoryRow row, float ratio, float share)
        { return remembered (row) += share * (ratio - remembered (row)); };
        const auto note = [&] (Evidence::Feature feature, float ratio)
        { logs[feature * width + bin] = roughLog2 (ratio); };

        const auto ratio = at (noisyRow), region = twentySeventh * at (cappedWide);
        note (Evidence::now, noisyFloor + ratio);
        note (Evidence::beside, noisyFloor + 0.5f * (ratios[bin - 1] + ratios[bin + 1]));
        note (Evidence::nearby, noisyFloor + ninth * at (noisyNines));
        note (Evidence::region, noisyFloor + region);
        note (Evidence::previous, noisyFloor + remembered (previousRow));
        note (Evidence::recent, noisyFloor + follow (recentRow, ratio, 0.3f));
        note (Evidence::sustained, noisyFloor + follow (sustainedRow, ratio, 0.05f));
        note (Evidence::lasting, noisyFloor + follow (lastingRow, at (cappedRow), 0.01f));
        note (Evidence::recentRegion, noisyFloor + follow (regionRow, region, 0.2f));
        remembered (previousRow) = ratio;

        // Ephraim and Malah's decision-directed estimate of S / N.
        const auto decided = 0.9f * remembered (decidedRow) + 0.1f * positivePart (ratio - 1.0f);
        const auto gain = decided / (1.0f + decided);
        note (Evidence::decided, estimateFloor + decided);
        remembered (decidedRow) = gain * gain * ratio;

        note (Evidence::pilotNow, estimateFloor + at (pilotRow));
        note (Evidence::pilotNearby, estimateFloor + ninth * at (pilotNines));
        note (Evidence::pilotRecent, estimateFloor + follow (pilotMeanRow, at (pilotRow), 0.2f));
        note (Evidence::unexplained, noisyFloor + positivePart (ratio + at (pilotRow) - 2.0f * at (crossRow)));
        note (Evidence::unexplainedNearby,
              noisyFloor + ninth * positivePart (at (noisyNines) + at (pilotNines) - 2.0f * at (crossNines)));
        note (Evidence::agreementNearby,
              (noisyFloor + positivePart (at (crossNines))) / (noisyFloor + at (pilotNines)));
        note (Evidence::agreementInRegion,
              (noisyFloor + positivePart (at (crossWide))) / (noisyFloor + at (pilotWide)));
    }
};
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

Evidence::Evidence (const BinGroups& groups)
    : bins (groups.count()), width (paddedBinCount (bins)), ratioRows (ratioRowCount * (width + ratioMargins)),
      logs (featureCount * width)
{
    std::fill_n (logs.begin() + shared * width + groups.loneBins, groups.sharedGroups, 1.0f);
}

void Evidence::gather (const FramePowers& powers, Memory& memory) noexcept
{
    if (std::memcmp (powers.noise.data(), &memory.rows[noiseRow * width], width * sizeof (float)) != 0)
        restateMemory (powers.noise.data(), memory.rows.data(), width);

    divideByNoise (powers, row (0), width);
    for (int ratio = noisyRow; ratio <= crossRow; ++ratio)
    {
        sumOfThree (ratio, 1, threesRow);
        sumOfThree (threesRow, 3, noisyNines + ratio);
    }
    for (int nines = cappedNines; nines <= crossNines; ++nines)
        sumOfThree (nines, 9, cappedWide + nines - cappedNines);
    noteFeatures (row (0), memory.rows.data(), logs.data(), width);
}

float* Evidence::row (int index) noexcept
{
    return &ratioRows[index * (width + ratioMargins) + ratioMargins / 2];
}

void Evidence::sumOfThree (int from, int spacing, int to) noexcept
{
    // A real signal's spectrum is mirrored at both ends.
    auto* values = row (from);
    for (int beyond = 1; beyond <= spacing; ++beyond)
    {
        values[-beyond] = values[beyond];
        values[bins - 1 + beyond] = values[bins - 1 - beyond];
    }
    addSpacedNeighbours (values, spacing, row (to), width);
}
} // namespace sincere
