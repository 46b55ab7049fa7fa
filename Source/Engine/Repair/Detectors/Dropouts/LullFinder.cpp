#include "Engine/Repair/Detectors/Dropouts/LullFinder.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Detectors/Dropouts/Activity.h"

#include <utility>

namespace sincere
{
namespace
{
constexpr int blocksInStep = 2, mostWaitingLulls = 16;
constexpr double lullWindowMs = 2.0, programmeMemoryMs = 10.0, loudestMemoryMs = 600.0;

/// A high-pass leaves an offset in a dropout, which must count for little. The crest of a bass note must count enough.
constexpr float offsetWeight = 0.02f;

/// A lull begins 12 dB below the programme. It ends halfway up from its lowest level in decibels, but no lower than
/// 22 dB below the programme, as a codec's noise can rise that far towards a dropout's edges.
constexpr float shallowestShare = 0.063f, deepestThresholdShare = 0.0063f;

/// Both sides must be 8 dB louder. A low voice or note has a lull in every cycle, so one that is not 30 dB deep must
/// also be quieter than any moment of its sides.
constexpr float mostShareOfSide = 0.16f, deepShareOfSide = 1e-3f;

constexpr Vectorised sumBlocks = [] (const float* samples, int blockSamples, float* sums, float* energies) noexcept
{
    for (int block = 0; block < blocksInStep; ++block, samples += blockSamples)
    {
        auto sum = 0.0f, energy = 0.0f;
#pragma omp simd reduction(+ : sum, energy)
        for (int n = 0; n < blockSamples; ++n)
        {
            sum += samples[n];
            energy += samples[n] * samples[n];
        }
        sums[block] = sum;
        energies[block] = energy;
    }
};
} // namespace

LullFinder::LullFinder (ScanFormat format)
    : blockSamples (format.stepSamples / blocksInStep),
      windowBlocks ((format.rate.samplesIn (lullWindowMs) + blockSamples / 2) / blockSamples),
      windowSamples (windowBlocks * blockSamples),
      longestBlocks (format.rate.samplesIn (longestDropoutMs) / blockSamples),
      sideSamples (format.rate.samplesIn (sideMs)),
      programmeShare (static_cast<float> (blockSamples)
                      / static_cast<float> (format.rate.samplesIn (programmeMemoryMs))),
      loudestDecay (1.0f - static_cast<float> (format.stepSamples / (1e-3 * loudestMemoryMs * format.rate.hz))),
      moments (windowBlocks),
      levels (format.rate.samplesIn (memoryMs + longestDropoutMs + 3.0 * sideMs) / blockSamples),
      waiting (mostWaitingLulls)
{
}

void LullFinder::reset() noexcept
{
    moments.clear();
    levels.clear();
    programme = loudestProgramme = 0.0f;
    wasQuiet = true;
    openedAt.reset();
    closedCount = handedCount = 0;
}

std::optional<LullFinder::Lull> LullFinder::next (const Scan& scan) noexcept
{
    if (std::exchange (heardEnd, scan.end) != scan.newest.start)
        reset();

    std::array<float, blocksInStep> sums {}, energies {};
    sumBlocks (scan.newestSamples().data(), blockSamples, sums.data(), energies.data());
    const auto firstBlock = scan.newest.start >> std::countr_zero (static_cast<unsigned> (blockSamples));
    for (int n = 0; n < blocksInStep; ++n)
    {
        moments[firstBlock + n] = { sums[n], energies[n] };
        follow (firstBlock + n);
    }
    loudestProgramme = std::max (programme, loudestDecay * loudestProgramme);

    while (handedCount < closedCount && waiting[handedCount].range.end + sideSamples <= scan.end)
        if (const auto& lull = waiting[handedCount++]; standsOut (lull))
            return lull;
    return std::nullopt;
}

void LullFinder::follow (std::int64_t block) noexcept
{
    auto sum = 0.0f, energy = 0.0f;
    for (int back = 0; back < windowBlocks; ++back)
    {
        sum += moments[block - back].sum;
        energy += moments[block - back].energy;
    }
    const auto perSample = 1.0f / static_cast<float> (windowSamples), mean = sum * perSample;
    const auto level = levels[block] = energy * perSample - (1.0f - offsetWeight) * mean * mean;

    const auto isQuiet = level < shallowestShare * programme;
    if (openedAt)
    {
        quietestAt = level < levels[quietestAt] ? block : quietestAt;
        const auto threshold = std::clamp (std::sqrt (levels[quietestAt]) * std::sqrt (programmeBefore),
                                           deepestThresholdShare * programmeBefore, shallowestShare * programmeBefore);
        if (level > threshold)
            close (block, threshold);
        else if (block - *openedAt > longestBlocks)
            openedAt.reset();
    }
    else if (isQuiet && ! wasQuiet)
    {
        openedAt = quietestAt = block;
        programmeBefore = programme;
    }
    wasQuiet = isQuiet;
    programme += programmeShare * (energy * perSample - programme);
}

void LullFinder::close (std::int64_t block, float threshold) noexcept
{
    auto first = quietestAt;
    while (first > *openedAt && levels[first - 1] <= threshold)
        --first;
    openedAt.reset();
    if (closedCount - handedCount == waiting.capacity())
        return;

    const auto firstEnd = (first + 1) * blockSamples, end = block * blockSamples;
    waiting[closedCount++] = { { firstEnd - windowSamples, end },
                               levelsIn ({ firstEnd - 1, end }, 0.0f).mean,
                               threshold };
}

bool LullFinder::standsOut (const Lull& lull) const noexcept
{
    const auto [start, end] = lull.range;
    const auto before = levelsIn ({ start - sideSamples, start }, 0.0f);
    const auto after = levelsIn ({ end + windowSamples, end + sideSamples }, 0.0f);
    const auto side = std::min (before.mean, after.mean);
    return lull.level < mostShareOfSide * side
           && (lull.level < deepShareOfSide * side
               || levelsIn ({ start + windowSamples - 1, end }, 0.0f).lowest < std::min (before.lowest, after.lowest));
}

LullFinder::Levels LullFinder::levelsIn (SampleRange range, float quietLevel) const noexcept
{
    Levels found { .lowest = std::numeric_limits<float>::max(), .latestQuiet = range.start };
    const auto shift = std::countr_zero (static_cast<unsigned> (blockSamples));
    const SampleRange blocks { range.start >> shift, range.end >> shift };
    const auto weight = 1.0f / static_cast<float> (std::max<std::int64_t> (blocks.length(), 1));
    for (auto block = blocks.start; block < blocks.end; ++block)
    {
        const auto level = levels[block];
        found.lowest = std::min (found.lowest, level);
        found.mean += weight * level;
        found.quietShare += level < quietLevel ? weight : 0.0f;
        found.latestQuiet = level < quietLevel ? (block + 1) * blockSamples : found.latestQuiet;
    }
    return found;
}
} // namespace sincere
