#include "Handoff/DisplayTap.h"

#include "Engine/Dsp/Decibels.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr double modelIntervalMs = 33.0, lowestDisplayHz = 10.0;

/// Long enough to hold one of the blocks in which the engine measures the denoiser.
constexpr double reductionIntervalMs = 110.0;
} // namespace

void DisplayTap::restart() noexcept
{
    samplesDone = nextModelAt = measuredAt = 0;
    oldest = newest = 0;
    stretches[0] = {};
    audio.samples = 0;
}

void DisplayTap::process (Engine& engine, int inputChannels, int outputChannels, const AudioBlock& block,
                          bool onTimeline) noexcept
{
    const auto position = block.timelinePosition.value_or (0);
    noteInput ({ samplesDone, position - samplesDone, onTimeline });

    auto* queues = feed.queues();
    if (queues == nullptr)
    {
        engine.process (block);
        samplesDone += block.samples;
        measuredAt = samplesDone;
        audio.samples = 0;
        return;
    }

    for (int done = 0; done < block.samples;)
    {
        const auto samples = std::min (block.samples - done, beginPiece (*queues, engine, outputChannels));
        std::array<const float*, maximumLiveChannels> input {};
        std::array<float*, maximumLiveChannels> output {}, deviation {}, aligned {};
        for (int channel = 0; channel < inputChannels; ++channel)
            input[channel] = block.input[channel] + done;
        for (int channel = 0; channel < outputChannels; ++channel)
        {
            output[channel] = block.output[channel] + done;
            deviation[channel] = audio.standardDeviation[channel].data() + audio.samples;
            aligned[channel] = audio.input[channel].data() + audio.samples;
        }

        engine.process ({ input.data(), output.data(), samples, position + done, deviation.data(), aligned.data() });
        for (int channel = 0; channel < outputChannels; ++channel)
            std::copy_n (output[channel], samples, audio.output[channel].data() + audio.samples);

        done += samples;
        samplesDone += samples;
        audio.samples += samples;
        if (audio.samples == DisplayAudio::capacity)
        {
            queues->audio.push (audio);
            audio.samples = 0;
        }
    }

    if (samplesDone >= measuredAt + engine.timing().samplesIn (reductionIntervalMs))
        measureReduction (engine, inputChannels);
    if (samplesDone >= nextModelAt)
        describe (*queues, engine);
}

void DisplayTap::repaired (const RepairEvent& event)
{
    if (auto* queues = feed.queues())
        queues->repairs.push (event);
}

void DisplayTap::noteInput (Stretch next) noexcept
{
    if (next.start == 0)
        stretch (newest) = next;
    else if (next.offset != stretch (newest).offset || next.onTimeline != stretch (newest).onTimeline)
        stretch (++newest) = next;

    if (newest - oldest == stretches.size())
        ++oldest;
}

/// Readies `audio` for the next output sample, and returns how many can follow it without a break.
int DisplayTap::beginPiece (DisplayFeed::Queues& queues, const Engine& engine, int outputChannels) noexcept
{
    const auto inputSample = samplesDone - engine.latencySamples();
    while (oldest < newest && stretch (oldest + 1).start <= inputSample)
        ++oldest;

    const auto& heard = stretch (oldest);
    const auto position = inputSample + heard.offset;
    if (audio.samples > 0
        && (position != audio.timelinePosition + audio.samples || heard.onTimeline != audio.onTimeline))
    {
        queues.audio.push (audio);
        audio.samples = 0;
    }

    if (audio.samples == 0)
    {
        audio.channels = outputChannels;
        audio.sampleRateHz = engine.timing().sampleRateHz;
        audio.timelinePosition = position;
        audio.onTimeline = heard.onTimeline;
    }

    const std::int64_t room = DisplayAudio::capacity - audio.samples;
    return static_cast<int> (oldest < newest ? std::min (room, stretch (oldest + 1).start - inputSample) : room);
}

void DisplayTap::measureReduction (Engine& engine, int inputChannels) noexcept
{
    const auto taken = engine.takeReduction();
    const auto ratio = taken.floorEnergyAfter > 0.0 ? taken.floorEnergyBefore / taken.floorEnergyAfter : 1.0;
    const auto rmsOf = [samples = static_cast<double> (inputChannels * (samplesDone - measuredAt))] (double energy)
    { return static_cast<float> (std::sqrt (energy / samples)); };
    takenOff = { rmsOf (taken.noiseEnergy), rmsOf (taken.humEnergy),
                 static_cast<float> (dbFromPower (std::max (ratio, 1.0))) };
    measuredAt = samplesDone;
}

void DisplayTap::describe (DisplayFeed::Queues& queues, const Engine& engine) noexcept
{
    nextModelAt = samplesDone + engine.timing().samplesIn (modelIntervalMs);
    auto* model = queues.models.nextSlot();
    if (model == nullptr)
        return;

    const auto ratio =
        std::pow (engine.timing().sampleRateHz / 2.0 / lowestDisplayHz, 1.0 / (DisplayModel::points - 1));
    auto frequencyHz = lowestDisplayHz;
    for (auto& point : model->frequenciesHz)
    {
        point = static_cast<float> (frequencyHz);
        frequencyHz *= ratio;
    }
    model->hasSpectra = engine.describeModel (model->frequenciesHz, model->signal, model->noise);
    model->radio = engine.radioStatus();
    model->humHz = engine.humFrequencyHz();
    model->takenOff = takenOff;
    queues.models.commit();
}
} // namespace sincere
