#pragma once

#include "App/Audio/Source.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// The device's input, through the processor. It reports a stopped transport, so that no marked range applies.
class LiveInput final : public Source, private juce::AudioPlayHead
{
public:
    explicit LiveInput (Processor& shared) : processor (shared) {}

    void start (const Device& device) override
    {
        processor.setPlayHead (this);
        processor.setPlayConfigDetails (2, 2, device.rateHz, device.blockSamples);
        processor.prepareToPlay (device.rateHz, device.blockSamples);
    }

    void stop() override { processor.setPlayHead (nullptr); }

    void render (float* const* stereo, int samples) noexcept override
    {
        juce::AudioBuffer<float> buffer (stereo, 2, samples);
        juce::MidiBuffer midi;
        processor.processBlock (buffer, midi);
    }

private:
    juce::Optional<PositionInfo> getPosition() const override
    {
        PositionInfo stopped;
        stopped.setTimeInSamples (0);
        return stopped;
    }

    Processor& processor;
};
} // namespace sincere
