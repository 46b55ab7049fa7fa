#pragma once

#include "App/Audio/DeviceCallback.h"
#include "App/Audio/FilePlayer.h"
#include "App/Audio/LiveInput.h"
#include "App/BounceTask.h"

namespace sincere
{
/// All that the app does, without its window: the device, the source, recording and bouncing. Message thread only.
class Studio final : private juce::Timer
{
public:
    /// Restores the devices and the sound from the settings. A driver, if given, takes the place of the system's.
    explicit Studio (juce::PropertiesFile& settingsFile, std::unique_ptr<juce::AudioIODeviceType> driver = {});
    ~Studio() override;

    /// Writes them back. It also happens by itself every few seconds.
    void save();

    Processor& processor() noexcept { return sharedProcessor; }
    juce::AudioDeviceManager& devices() noexcept { return deviceManager; }

    /// Opens the chosen device again, after it has failed or been plugged in.
    void reconnect();

    /// The mute is for the live input, which can feed back. It is on for any devices but those last unmuted.
    bool isMuted() const;
    void setMuted (bool);

    /// Switches to the recording, or says why it cannot be read.
    void open (const juce::File&);

    /// Null until a recording has been opened.
    FilePlayer* player() const noexcept { return filePlayer.get(); }

    bool isLive() const noexcept { return live; }
    void setLive (bool);

    const Recorder& recorder() const noexcept { return outputRecorder; }

    /// Each recording gets a new name in the folder.
    void setRecording (bool);
    juce::File recordingFolder() const;
    void setRecordingFolder (const juce::File&);

    /// Of the open recording.
    void startBounce (const juce::File& output, bool replace);

    /// Null unless one is running.
    BounceTask* bounceTask() const noexcept { return bounce.get(); }

    struct Message
    {
        juce::String text;
        bool isWarning = false;
    };

    /// What the user most needs to know now: fresh news, then trouble with the device, then older news.
    Message message() const;
    void announce (Message);

    bool isDeviceRunning() const noexcept;

private:
    void timerCallback() override;
    void watchDevice();
    void attachSource();
    juce::String deviceIdentity() const;

    juce::PropertiesFile& settings;
    Processor sharedProcessor;
    LiveInput liveInput { sharedProcessor };
    std::unique_ptr<FilePlayer> filePlayer;
    bool live = true;
    Recorder outputRecorder;
    DeviceCallback callback { outputRecorder };
    juce::AudioDeviceManager deviceManager;
    std::unique_ptr<BounceTask> bounce;

    juce::String openingError;
    Message news;
    int ticksSinceSave = 0, newsTicksLeft = 0, stalledTicks = 0, silentTicks = 0;
    float guardGain = 1.0f;
};
} // namespace sincere
