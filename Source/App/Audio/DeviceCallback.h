#pragma once

#include "App/Audio/PeakGuard.h"
#include "App/Audio/Recorder.h"

#include <juce_audio_devices/juce_audio_devices.h>

namespace sincere
{
/// The app's audio thread: source, recorder, peak guard, mute, device. So a recording keeps its peaks and ignores
/// the mute.
class DeviceCallback final : public juce::AudioIODeviceCallback
{
public:
    explicit DeviceCallback (Recorder& sharedRecorder) : recorder (sharedRecorder) {}

    /// Only while the callback is not attached to a device.
    void setSource (Source& newSource) noexcept { source = &newSource; }

    /// It fades.
    void setMuted (bool shouldMute) noexcept { muted = shouldMute; }

    /// What it adds to its source's.
    int latencySamples() const noexcept { return guardLatency; }

    /// What has happened since the last call. Message thread.
    struct Activity
    {
        bool ran = false, heardInput = false;
        float guardGain = 1.0f;
    };
    Activity takeActivity() noexcept { return { ran.exchange (false), heardInput.exchange (false), guardGain }; }

    void audioDeviceAboutToStart (juce::AudioIODevice*) override;
    void audioDeviceStopped() override { source->stop(); }
    void audioDeviceIOCallbackWithContext (const float* const* input, int inputChannels, float* const* output,
                                           int outputChannels, int samples,
                                           const juce::AudioIODeviceCallbackContext&) override;

private:
    void readInput (const float* const* input, int inputChannels, int start, int samples) noexcept;
    void writeOutput (float* const* output, int outputChannels, int start, int samples) noexcept;

    Recorder& recorder;
    Source* source = nullptr;
    juce::AudioBuffer<float> stereo { 2, 1024 };
    PeakGuard guard { 48000.0 };
    juce::SmoothedValue<float> level;

    std::atomic<bool> muted { true }, ran { false }, heardInput { false };
    std::atomic<float> guardGain { 1.0f };
    std::atomic<int> guardLatency { 0 };
};
} // namespace sincere
