#include "App/Audio/DeviceCallback.h"

namespace sincere
{
void DeviceCallback::audioDeviceAboutToStart (juce::AudioIODevice* device)
{
    // A device that has gone away has no rate, and will ask for no audio.
    const auto rateHz = device->getCurrentSampleRate();
    if (rateHz <= 0.0)
        return;

    guard = PeakGuard (rateHz);
    guardLatency = guard.latencySamples();
    source->start (
        { rateHz, device->getCurrentBufferSizeSamples(), guardLatency + device->getOutputLatencyInSamples() });

    // Another device may feed back, so it stays silent until the mute has been decided again.
    muted = true;
    level.reset (rateHz, 0.02);
    level.setCurrentAndTargetValue (0.0f);
}

void DeviceCallback::audioDeviceIOCallbackWithContext (const float* const* input, int inputChannels,
                                                       float* const* output, int outputChannels, int samples,
                                                       const juce::AudioIODeviceCallbackContext&)
{
    level.setTargetValue (muted ? 0.0f : 1.0f);
    for (int start = 0; start < samples; start += stereo.getNumSamples())
    {
        const auto count = std::min (samples - start, stereo.getNumSamples());
        readInput (input, inputChannels, start, count);
        source->render (stereo.getArrayOfWritePointers(), count);
        recorder.push (stereo.getArrayOfReadPointers(), count);
        guard.process (stereo.getArrayOfWritePointers(), count);
        level.applyGain (stereo, count);
        writeOutput (output, outputChannels, start, count);
    }
    guardGain = guard.gain();
    ran = true;
}

void DeviceCallback::readInput (const float* const* input, int inputChannels, int start, int samples) noexcept
{
    for (int channel = 0; channel < 2; ++channel)
    {
        if (inputChannels > 0)
            stereo.copyFrom (channel, 0, input[std::min (channel, inputChannels - 1)] + start, samples);
        else
            stereo.clear (channel, 0, samples);
    }
    if (stereo.getMagnitude (0, samples) > 0.0f)
        heardInput = true;
}

void DeviceCallback::writeOutput (float* const* output, int outputChannels, int start, int samples) noexcept
{
    if (outputChannels == 1)
    {
        stereo.addFrom (0, 0, stereo, 1, 0, samples);
        stereo.applyGain (0, 0, samples, 0.5f);
    }
    for (int channel = 0; channel < outputChannels; ++channel)
    {
        if (channel < 2)
            std::copy_n (stereo.getReadPointer (channel), samples, output[channel] + start);
        else
            std::fill_n (output[channel] + start, samples, 0.0f);
    }
}
} // namespace sincere
