#include "Engine/Output/ReductionMeter.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"

#include <utility>

namespace sincere
{
namespace
{
/// Short enough to fit in a pause between phrases.
constexpr double floorBlockMs = 100.0;
constexpr double floorShareOfBlocks = 0.1;
} // namespace

ReductionMeter::ReductionMeter (const Timing& timing)
    : delaySamples (timing.denoiseSamples), blockTicks (timing.samplesIn (floorBlockMs) / timing.tickSamples),
      inputs (delaySamples + timing.tickSamples), aligned (timing.tickSamples), silence (timing)
{
}

void ReductionMeter::reset() noexcept
{
    inputs.clear();
    silence.reset();
    sums = {};
    byLevel.fill ({});
    block = {};
    ticksInBlock = 0;
}

void ReductionMeter::addHum (std::span<const float> removed, double frequencyHz) noexcept
{
    const double energy = energyOf (removed);
    sums.humEnergy += energy;
    sums.humEnergyTimesHz += energy * frequencyHz;
}

void ReductionMeter::beforeDenoiser (std::span<const float> tick) noexcept
{
    inputs.write (position, tick);
    inputs.read (position - delaySamples, aligned);
    position += std::ssize (tick);
}

void ReductionMeter::afterDenoiser (std::span<const float> tick) noexcept
{
    if (silence.isSilent (aligned))
        return;

    block.energyBefore += energyOf (aligned);
    block.energyAfter += energyOf (tick);
    std::transform (aligned.begin(), aligned.end(), tick.begin(), aligned.begin(), std::minus());
    sums.noiseEnergy += energyOf (aligned);
    if (++ticksInBlock < blockTicks)
        return;

    const auto levelDb = dbFromPower (block.energyBefore / static_cast<double> (blockTicks * tick.size()));
    auto& level =
        byLevel[static_cast<std::size_t> (std::clamp (-levelDb, 0.0, static_cast<double> (byLevel.size() - 1)))];
    level = { level.count + 1.0, level.energyBefore + block.energyBefore, level.energyAfter + block.energyAfter };
    block = {};
    ticksInBlock = 0;
}

Reduction ReductionMeter::take() noexcept
{
    auto wanted = 0.0;
    for (const auto& level : byLevel)
        wanted += floorShareOfBlocks * level.count;

    auto result = std::exchange (sums, {});
    for (auto level = byLevel.rbegin(); level != byLevel.rend() && wanted > 0.0; ++level)
    {
        const auto share = wanted < level->count ? wanted / level->count : 1.0;
        result.floorEnergyBefore += share * level->energyBefore;
        result.floorEnergyAfter += share * level->energyAfter;
        wanted -= level->count;
    }
    byLevel.fill ({});
    return result;
}
} // namespace sincere
