#include "Engine/Hum/HumStage.h"

#include "Engine/Hum/HumRemover.h"

#include <utility>

namespace sincere
{
namespace
{
/// As far ahead as behind.
constexpr double wholeLookAheadMs = 4000.0;

/// A radio signal holds no mains hum, and its carrier could pass for it.
Hum humInEffect (const Settings& settings) noexcept
{
    return settings.mode == Mode::demodulate ? Hum::off : settings.hum;
}
} // namespace

int HumStage::holdSamplesFor (const Timing& timing, const Settings& settings) noexcept
{
    if (! timing.isWhole || humInEffect (settings) == Hum::off)
        return 0;
    return std::max (0, timing.samplesIn (wholeLookAheadMs) - timing.repairSamples) / timing.tickSamples
           * timing.tickSamples;
}

HumStage::HumStage (const Timing& streamTiming, const StreamFormat& format, const Settings& settings)
    : holdSamples (holdSamplesFor (streamTiming, settings)), timing (streamTiming), channels (format.inputChannels)
{
    if (holdSamples > 0)
        held.assign (channels, Ring<float> (holdSamples + timing.tickSamples));
    if (format.pace == Pace::realTime)
        makeRemovers();
}

HumStage::~HumStage() = default;

void HumStage::makeRemovers()
{
    while (std::ssize (removers) < channels)
        removers.push_back (std::make_unique<HumRemover> (timing, holdSamples + timing.repairSamples));
}

void HumStage::reset() noexcept
{
    for (const auto& remover : removers)
        remover->reset();
    position = 0;
}

bool HumStage::listen (const Ticks& input, const Settings& settings)
{
    const auto hum = humInEffect (settings);
    if (hum != Hum::off)
        makeRemovers();
    if (std::exchange (isRunning, false) || hum != Hum::off)
        for (int channel = 0; channel < channels; ++channel)
            isRunning = removers[channel]->listen (input[channel], hum) || isRunning;
    for (int channel = 0; channel < std::ssize (held); ++channel)
        held[channel].delay (position, input[channel], holdSamples);

    position += timing.tickSamples;
    return position > holdSamples;
}

HumStage::Removed HumStage::subtract (int channel, std::span<float> repaired) noexcept
{
    return removers[channel]->subtract (repaired);
}

double HumStage::frequencyHz() const noexcept
{
    for (const auto& remover : removers)
        if (remover->frequencyHz() > 0.0)
            return remover->frequencyHz();
    return 0.0;
}
} // namespace sincere
