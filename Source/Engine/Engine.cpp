#include "Engine/Engine.h"

#include "Engine/Chain.h"
#include "Engine/Dsp/FlushDenormals.h"

#include <cmath>
#include <stdexcept>
#include <string>

namespace sincere
{
namespace
{
const StreamFormat& checkedFormat (const StreamFormat& format)
{
    if (! (format.sampleRateHz >= minimumSampleRateHz && format.sampleRateHz <= maximumSampleRateHz))
        throw std::invalid_argument ("the sample rate must be from 8 to 384 kHz, not "
                                     + std::to_string (std::llround (format.sampleRateHz)) + " Hz");

    for (const auto channels : { format.inputChannels, format.outputChannels })
        if (channels < 1 || channels > maximumChannels)
            throw std::invalid_argument ("there must be 1 to " + std::to_string (maximumChannels) + " channels, not "
                                         + std::to_string (channels));
    return format;
}
} // namespace

Engine::Engine (const StreamFormat& format, const Settings& settings)
    : chain (std::make_unique<Chain> (checkedFormat (format), settings))
{
}

Engine::~Engine() = default;

const Timing& Engine::timing() const noexcept
{
    return chain->timing;
}

int Engine::latencySamples() const noexcept
{
    return chain->timing.latencySamples() + chain->hum.holdSamples;
}

int Engine::latencySamplesFor (const Settings& settings, double sampleRateHz)
{
    const Timing timing (settings, sampleRateHz);
    return timing.latencySamples() + HumStage::holdSamplesFor (timing, settings);
}

void Engine::setSettings (const Settings& settings) noexcept
{
    if (settings != chain->model.settings)
        chain->setSettings (settings);
}

void Engine::setNoiseProfile (std::span<const NoiseSpectrum> spectra) noexcept
{
    chain->setNoiseProfile (spectra);
}

void Engine::setMarkedRanges (std::span<const SampleRange> ranges) noexcept
{
    chain->markedRanges = ranges;
}

void Engine::setProtectedRanges (int channel, std::span<const SampleRange> ranges) noexcept
{
    chain->protectedRanges[channel] = ranges;
}

void Engine::limitRepairsTo (SampleRange range) noexcept
{
    chain->repairs.limitTo (range);
    if (chain->denoiser)
        chain->denoiser->wantFrom (range.start + chain->timing.repairSamples);
}

void Engine::setRails (std::span<const ChannelRails> rails)
{
    chain->repairs.resume (rails);
}

void Engine::setRecentPeaks (std::span<const float> powers) noexcept
{
    if (chain->denoiser)
        chain->denoiser->resume (powers);
}

void Engine::fixFlatLevels (std::optional<FlatLevels> levels) noexcept
{
    chain->model.fixedLevels = levels;
}

void Engine::setRepairListener (RepairListener* listener) noexcept
{
    chain->listener = listener;
}

void Engine::process (const AudioBlock& block)
{
    const FlushDenormals flushDenormals;
    const Chain::Wanted wanted { block.standardDeviation != nullptr, block.alignedInput != nullptr };
    const auto tickSamples = chain->timing.tickSamples;
    clock = block.timelinePosition.value_or (clock);

    for (int done = 0; done < block.samples;)
    {
        const auto count = std::min (block.samples - done, tickSamples - samplesInTick);
        const auto putOut = [&] (const Ticks& ticks, float* const* destination)
        {
            if (destination != nullptr)
                for (int channel = 0; channel < chain->format.outputChannels; ++channel)
                    std::copy_n (ticks[channel].data() + samplesInTick, count, destination[channel] + done);
        };

        for (int channel = 0; channel < chain->format.inputChannels; ++channel)
            std::copy_n (block.input[channel] + done, count, chain->input[channel].data() + samplesInTick);
        putOut (chain->output, block.output);
        putOut (chain->deviation, block.standardDeviation);
        putOut (chain->alignedInput, block.alignedInput);

        if (samplesInTick == 0)
            tickStart = clock;
        done += count;
        clock += count;
        samplesInTick = (samplesInTick + count) & (tickSamples - 1);
        if (samplesInTick == 0)
            chain->processTick (tickStart, wanted);
    }
}

void Engine::finishEvents() noexcept
{
    chain->finishEvents();
}

void Engine::reset() noexcept
{
    chain->reset();
    clock = 0;
    samplesInTick = 0;
}

bool Engine::describeModel (std::span<const float> frequenciesHz, std::span<float> signal,
                            std::span<float> noise) const noexcept
{
    return chain->denoiser && chain->denoiser->describe (frequenciesHz, signal, noise);
}

double Engine::humFrequencyHz() const noexcept
{
    return chain->hum.frequencyHz();
}

Reduction Engine::takeReduction() noexcept
{
    Reduction sum;
    for (auto& meter : chain->reductionMeters)
        sum += meter.take();
    return sum;
}

RadioStatus Engine::radioStatus() const noexcept
{
    return chain->bandStage.radioStatus();
}
} // namespace sincere
