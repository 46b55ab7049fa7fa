#include "Bounce/RecentPeaks.h"

#include "Engine/Denoise/FloorFeatures.h"
#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"

#include <cmath>

namespace sincere
{
namespace
{
/// About as long as the tracker's tapered frames. A minute of them is remembered, by when a peak has fallen 60 dB.
constexpr double peakBlockSeconds = 0.05;
constexpr std::int64_t peakBlocksRemembered = 1200;
} // namespace

RecentPeaks::RecentPeaks (const BounceJob& job, const BouncePlan& plan, std::int64_t firstStart)
    : blockFrames (static_cast<int> (peakBlockSeconds * plan.nominalRateHz())),
      powers (plan.settings.noise == NoiseSource::automatic ? plan.stream.inputChannels : 0)
{
    if (powers.empty() || firstStart == 0)
        return;

    firstBlock = endBlock = std::max<std::int64_t> (0, firstStart / blockFrames - peakBlocksRemembered);
    EngineFeed feed (job, plan);
    feed.skip (firstBlock * blockFrames);
    Planes block (plan.stream.inputChannels, blockFrames);
    for (auto start = firstBlock * blockFrames; start < firstStart; start += blockFrames)
    {
        for (int done = 0; done < blockFrames; done += bounceBlockFrames)
            feed.read (block.from (done), blockWithin (blockFrames - done));
        add (block, { start, start + blockFrames });
    }
}

void RecentPeaks::add (const Planes& audio, SampleRange heard)
{
    for (; firstBlock < heard.start / blockFrames - peakBlocksRemembered; ++firstBlock)
        for (auto& channel : powers)
            channel.pop_front();

    for (; (endBlock + 1) * blockFrames <= heard.end; ++endBlock)
        for (int channel = 0; channel < std::ssize (powers); ++channel)
        {
            const auto energy = energyOf (
                { audio[channel] + (endBlock * blockFrames - heard.start), static_cast<std::size_t> (blockFrames) });
            powers[channel].push_back (std::isfinite (energy) ? energy / static_cast<float> (blockFrames) : 0.0f);
        }
}

std::vector<float> RecentPeaks::before (std::int64_t start) const
{
    const auto retained = static_cast<float> (powerFromDb (-FloorFeatures::forgettingDbPerSecond * peakBlockSeconds));
    const auto end = start / blockFrames;
    std::vector<float> peaks (powers.size());
    for (auto block = std::max (firstBlock, end - peakBlocksRemembered); block < end; ++block)
        for (std::size_t channel = 0; channel < powers.size(); ++channel)
            peaks[channel] = std::max (retained * peaks[channel], powers[channel][block - firstBlock]);
    return peaks;
}
} // namespace sincere
