#include "App/Studio.h"

#include "Files/FileError.h"

namespace sincere
{
namespace
{
constexpr int ticksPerSecond = 20, patienceTicks = 2 * ticksPerSecond, newsTicks = 12 * ticksPerSecond,
              saveTicks = 5 * ticksPerSecond;
constexpr auto deviceKey = "audioSetup", sessionKey = "session", unmutedKey = "unmutedDevices",
               recordingFolderKey = "recordingFolder", markedRecordingKey = "markedRecording";

std::filesystem::path pathOf (const juce::File& file)
{
    return pathFromText (file.getFullPathName().toStdString());
}
} // namespace

Studio::Studio (juce::PropertiesFile& settingsFile, std::unique_ptr<juce::AudioIODeviceType> driver)
    : settings (settingsFile)
{
    if (driver != nullptr)
        deviceManager.addAudioDeviceType (std::move (driver));

    sharedProcessor.parameters().set ({ .window = Window::live });
    if (const auto session = settings.getValue (sessionKey).toStdString(); ! session.empty())
        sharedProcessor.setStateInformation (session.data(), static_cast<int> (session.size()));

    attachSource();
    reconnect();
    startTimerHz (ticksPerSecond);
}

Studio::~Studio()
{
    stopTimer();
    deviceManager.removeAudioCallback (&callback);
}

void Studio::save()
{
    if (const auto setup = deviceManager.createStateXml())
        settings.setValue (deviceKey, setup.get());

    juce::MemoryBlock session;
    sharedProcessor.getStateInformation (session);
    settings.setValue (sessionKey, session.toString());
    settings.saveIfNeeded();
    ticksSinceSave = 0;
}

void Studio::reconnect()
{
    auto setup = deviceManager.createStateXml();
    if (setup == nullptr)
        setup = settings.getXmlValue (deviceKey);

    deviceManager.closeAudioDevice();
    for (auto* type : deviceManager.getAvailableDeviceTypes())
        type->scanForDevices();
    openingError = deviceManager.initialise (2, 2, setup.get(), true);

    // Without an input, a recording can still be played.
    if (deviceManager.getCurrentAudioDevice() == nullptr && setup == nullptr)
        deviceManager.initialise (0, 2, nullptr, true);
    stalledTicks = silentTicks = 0;
    announce ({});
}

juce::String Studio::deviceIdentity() const
{
    const auto setup = deviceManager.getAudioDeviceSetup();
    return deviceManager.getCurrentAudioDeviceType() + ": " + setup.inputDeviceName + " to " + setup.outputDeviceName;
}

bool Studio::isMuted() const
{
    return settings.getValue (unmutedKey) != deviceIdentity();
}

void Studio::setMuted (bool shouldMute)
{
    settings.setValue (unmutedKey, shouldMute ? juce::String() : deviceIdentity());
    callback.setMuted (live && shouldMute);
}

void Studio::open (const juce::File& file)
{
    std::unique_ptr<FilePlayer> opened;
    try
    {
        opened = std::make_unique<FilePlayer> (sharedProcessor, pathOf (file));
    }
    catch (const std::exception& error)
    {
        return announce ({ juce::String::fromUTF8 (error.what()) + ".", true });
    }

    // Marks belong to the recording that they were drawn on.
    auto& document = sharedProcessor.document();
    if (const auto marks = document.markedRanges();
        ! marks.empty() && settings.getValue (markedRecordingKey) != file.getFullPathName())
        document.unmark ({ marks.front().startSeconds, marks.back().endSeconds });
    settings.setValue (markedRecordingKey, file.getFullPathName());
    save();

    opened->setLooping (filePlayer != nullptr && filePlayer->isLooping());
    std::swap (filePlayer, opened);
    live = false;
    attachSource();

    announce ({});
    if (! filePlayer->canPlay())
        announce ({ "A recording at this sample rate can be bounced, but not played.", true });
    else if (filePlayer->info().channels > 2)
        announce ({ "You hear the first two channels. A bounce processes them all." });
}

void Studio::setLive (bool shouldBeLive)
{
    if (live == shouldBeLive || filePlayer == nullptr)
        return;
    live = shouldBeLive;
    filePlayer->setPlaying (false);
    attachSource();
}

void Studio::attachSource()
{
    deviceManager.removeAudioCallback (&callback);
    callback.setSource (live ? static_cast<Source&> (liveInput) : *filePlayer);
    deviceManager.addAudioCallback (&callback);
}

void Studio::setRecording (bool shouldRecord)
{
    if (shouldRecord == outputRecorder.isRecording())
        return;
    if (! shouldRecord)
    {
        const auto failed = outputRecorder.hasFailed();
        return announce ({ outputRecorder.stop(), failed });
    }
    if (! isDeviceRunning())
        return;

    try
    {
        const auto folder = recordingFolder();
        if (const auto made = folder.createDirectory(); made.failed())
            throw FileError (pathOf (folder), made.getErrorMessage().toStdString());

        const auto name = juce::Time::getCurrentTime().formatted ("Sincere %Y-%m-%d %H.%M.%S");
        outputRecorder.start (pathOf (folder.getNonexistentChildFile (name, ".wav")),
                              juce::roundToInt (deviceManager.getCurrentAudioDevice()->getCurrentSampleRate()));
        announce ({});
    }
    catch (const std::exception& error)
    {
        announce ({ "Cannot record: " + juce::String::fromUTF8 (error.what()) + ".", true });
    }
}

juce::File Studio::recordingFolder() const
{
    const auto usual = juce::File::getSpecialLocation (juce::File::userMusicDirectory).getChildFile ("Sincere");
    return { settings.getValue (recordingFolderKey, usual.getFullPathName()) };
}

void Studio::setRecordingFolder (const juce::File& folder)
{
    settings.setValue (recordingFolderKey, folder.getFullPathName());
}

void Studio::startBounce (const juce::File& output, bool replace)
{
    if (filePlayer != nullptr && bounce == nullptr)
        bounce = std::make_unique<BounceTask> (sharedProcessor.document().session(), filePlayer->path(),
                                               pathOf (output), replace);
}

void Studio::announce (Message announced)
{
    news = std::move (announced);
    newsTicksLeft = news.text.isEmpty() ? 0 : newsTicks;
}

bool Studio::isDeviceRunning() const noexcept
{
    return deviceManager.getCurrentAudioDevice() != nullptr && stalledTicks < patienceTicks;
}

Studio::Message Studio::message() const
{
    if (newsTicksLeft > 0)
        return news;

    auto* device = deviceManager.getCurrentAudioDevice();
    if (device == nullptr)
        return { "No audio device is open" + (openingError.isEmpty() ? "" : " (" + openingError.trim() + ")")
                     + ". Choose one under Audio. Recordings can still be bounced.",
                 true };
    if (! isDeviceRunning())
        return { "The audio device has stopped. Reconnect it, or choose another under Audio.", true };
    if (live && device->getActiveInputChannels().isZero())
        return { "There is no input. Choose one under Audio, or open a recording.", true };
    if (live && isMuted())
        return { "The output is muted, so that a microphone cannot feed back. Put on headphones, then click Unmute.",
                 true };
    if (live && silentTicks >= patienceTicks)
        return { "The input is silent. Check its connection, and that Sincere may use the microphone.", true };
    if (guardGain < 0.99f)
        return { "Playing " + juce::String (-juce::Decibels::gainToDecibels (guardGain), 1)
                 + " dB down, so that peaks do not clip. Recordings and bounces keep them whole." };

    if (news.text.isNotEmpty())
        return news;

    const auto rateHz = device->getCurrentSampleRate();
    return { device->getTypeName() + ", " + device->getName() + ", " + juce::String (rateHz / 1000.0, 1) + " kHz, "
             + juce::String (device->getCurrentBufferSizeSamples()) + " samples" };
}

void Studio::timerCallback()
{
    newsTicksLeft = std::max (newsTicksLeft - 1, 0);
    watchDevice();
    if (++ticksSinceSave >= saveTicks)
        save();

    if (const auto failure = filePlayer != nullptr ? filePlayer->takeFailure() : ""; failure.isNotEmpty())
        announce ({ failure + ".", true });

    if (const auto outcome = bounce != nullptr ? bounce->outcome() : std::nullopt)
    {
        announce ({ outcome->message, outcome->failed });
        bounce.reset();
    }
}

void Studio::watchDevice()
{
    const auto activity = callback.takeActivity();
    const auto wasRunning = isDeviceRunning();
    stalledTicks = activity.ran ? 0 : std::min (stalledTicks + 1, patienceTicks);
    if (wasRunning != isDeviceRunning())
        newsTicksLeft = 0;
    silentTicks = activity.heardInput ? 0 : std::min (silentTicks + 1, patienceTicks);
    guardGain = activity.guardGain;
    callback.setMuted (live && isMuted());

    if (! outputRecorder.isRecording())
        return;
    if (outputRecorder.hasFailed())
        return setRecording (false);

    auto* device = deviceManager.getCurrentAudioDevice();
    if (! isDeviceRunning() || juce::roundToInt (device->getCurrentSampleRate()) != outputRecorder.sampleRateHz())
        announce ({ "The audio device stopped or changed its rate. " + outputRecorder.stop(), true });
}
} // namespace sincere
