#pragma once

#include "Engine/Fixtures.h"
#include "Plugin/Processor.h"
#include "Support/AllocationCounter.h"

namespace sincere::test
{
/// Plays signals through a processor as a host would.
struct TestHost final : juce::AudioPlayHead
{
    explicit TestHost (const Settings& settings = {}, const StreamFormat& format = {})
    {
        processor.parameters().set (settings);
        processor.setPlayHead (this);
        prepare (format);
    }

    void prepare (const StreamFormat& format)
    {
        processor.setPlayConfigDetails (format.inputChannels, format.outputChannels, format.sampleRateHz, 512);
        processor.prepareToPlay (format.sampleRateHz, 512);
    }

    /// The output as it comes, latency and all.
    Channels play (Channels audio)
    {
        const auto length = static_cast<int> (audio.front().size());
        audio.resize (processor.getTotalNumOutputChannels(), Signal (length, 9.0f));
        for (int done = 0, block = 0; done < length; ++block)
        {
            if (beforeBlock)
                beforeBlock (done);

            const auto count = std::min (blockSizes[block % blockSizes.size()], length - done);
            const auto pointers = pointersInto (audio, done);
            juce::AudioBuffer<float> buffer (pointers.data(), static_cast<int> (pointers.size()), count);
            juce::MidiBuffer midi;

            const AllocationCounter counter;
            if (bypassed)
                processor.processBlockBypassed (buffer, midi);
            else
                processor.processBlock (buffer, midi);
            allocations += counter.count();

            done += count;
            if (position && playing)
                *position += count;
        }
        return audio;
    }

    /// The output less the reported latency, as long as the input.
    Channels playAligned (Channels audio)
    {
        const auto latency = processor.getLatencySamples();
        for (auto& channel : audio)
            channel.resize (channel.size() + latency);
        audio = play (std::move (audio));
        for (auto& channel : audio)
            channel.erase (channel.begin(), channel.begin() + latency);
        return audio;
    }

    juce::MemoryBlock save()
    {
        juce::MemoryBlock state;
        processor.getStateInformation (state);
        return state;
    }

    void load (const juce::MemoryBlock& state)
    {
        processor.setStateInformation (state.getData(), static_cast<int> (state.getSize()));
    }

    juce::Optional<PositionInfo> getPosition() const override
    {
        if (! position)
            return {};
        PositionInfo info;
        info.setTimeInSamples (*position);
        info.setIsPlaying (playing);
        return info;
    }

    juce::ScopedJuceInitialiser_GUI library;
    Processor processor;

    std::vector<int> blockSizes { 512 };
    std::function<void (int samplesDone)> beforeBlock;
    std::optional<std::int64_t> position;
    bool playing = true, bypassed = false;
    long allocations = 0;
};
} // namespace sincere::test
