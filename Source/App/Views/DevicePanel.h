#pragma once

#include "App/Studio.h"

namespace sincere
{
/// Chooses the driver, the devices and their channels, the sample rate, the buffer and the folder for recordings.
class DevicePanel final : public juce::Component, private juce::ChangeListener
{
public:
    explicit DevicePanel (Studio&);
    ~DevicePanel() override;

    std::function<void()> onChooseFolder;

    void refresh();

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    using Setup = juce::AudioDeviceManager::AudioDeviceSetup;

    void changeListenerCallback (juce::ChangeBroadcaster*) override { refresh(); }
    void offerDrivers();
    void offerDevices (juce::ComboBox&, bool inputs);
    void offerChannels (juce::ComboBox&, bool inputs);
    void offerRatesAndBuffers();
    void change (const std::function<void (Setup&)>&);

    Studio& studio;
    juce::ComboBox driver { "Driver" }, input { "Input" }, inputChannels { "Input channels" }, output { "Output" },
        outputChannels { "Output channels" }, rate { "Sample rate" }, buffer { "Buffer" };
    juce::TextButton folder, reconnect { "Reconnect", "Look for devices again and reopen the chosen one." };
    std::array<Component*, 9> rows { &driver, &input,  &inputChannels, &output,   &outputChannels,
                                     &rate,   &buffer, &folder,        &reconnect };
};
} // namespace sincere
