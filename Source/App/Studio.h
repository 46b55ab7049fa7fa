#pragma once

#include "App/Audio/DeviceCallback.h"
#include "App/Audio/LiveInput.h"
#include "App/Export.h"
#include "App/Workbench.h"

namespace sincere
{
/// All that the app does, without its window: the device, the source, recording and exporting. Message thread only.
class Studio final : private juce::Timer
{
public:
    /// Restores the devices and the live sound from the settings, beside which each recording's edits are kept. A
    /// driver, if given, takes the place of the system's.
    Studio (juce::PropertiesFile& settingsFile, std::filesystem::path cacheFolder,
            std::unique_ptr<juce::AudioIODeviceType> driver = {});
    ~Studio() override;

    /// Writes them back. It also happens by itself every second.
    void save();

    /// That of the live input.
    Processor& processor() noexcept { return liveProcessor; }
    juce::AudioDeviceManager& devices() noexcept { return deviceManager; }

    /// Opens the chosen device again, after it has failed or been plugged in.
    void reconnect();

    /// The mute is for the live input, which can feed back. It is on for any devices but those last unmuted.
    bool isMuted() const;
    void setMuted (bool);

    /// Switches to the recording once it has been opened in the background, or says why it cannot be read.
    void open (const juce::File&);
    bool isOpening() const noexcept { return opening != nullptr; }

    /// Stops the export, or if there is none the opening.
    void cancel();

    /// Null until a recording has been opened.
    Workbench* workbench() const noexcept { return bench.get(); }

    /// Called when the source has changed, while the workbench that has been replaced is still there.
    std::function<void()> onSourceChanged;

    /// From the device's input to its output.
    int latencySamples() const noexcept;

    bool isLive() const noexcept { return live; }
    void setLive (bool);

    const Recorder& recorder() const noexcept { return outputRecorder; }

    /// Each take gets a new name in the folder. The source stays the live input for as long as it lasts.
    void setRecording (bool);
    juce::File recordingFolder() const;
    void setRecordingFolder (const juce::File&);

    /// Of the open recording.
    void startExport (const ExportChoices&);

    /// Null unless one is running.
    BackgroundTask<Message>* exportTask() const noexcept { return exporting.get(); }

    /// What the user most needs to know now: fresh news, then trouble with the device, then older news.
    Message message() const;
    void announce (Message);

    bool isDeviceRunning() const noexcept;

private:
    void timerCallback() override;
    void watchDevice();
    bool mayLeaveLiveInput();
    void finishOpening();
    void attachSource();
    void migrateMarks (RecordingDocument&);
    std::optional<Message> deviceTrouble() const;
    juce::String deviceIdentity() const;

    juce::PropertiesFile& settings;
    Workbench::Folders folders;
    Processor liveProcessor;
    LiveInput liveInput { liveProcessor };
    std::unique_ptr<BackgroundTask<OpenedFile>> opening;
    std::unique_ptr<Workbench> bench;
    bool live = true;
    Recorder outputRecorder;
    DeviceCallback callback { outputRecorder };
    juce::AudioDeviceManager deviceManager;
    std::unique_ptr<BackgroundTask<Message>> exporting;

    juce::String openingError, openingName;
    Message news, previewFailure;
    int ticksSinceSave = 0, newsTicksLeft = 0, stalledTicks = 0, silentTicks = 0;
    float guardGain = 1.0f;
};
} // namespace sincere
