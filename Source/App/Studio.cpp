#include "App/Studio.h"

#include "App/Paths.h"
#include "State/StateFormat.h"

namespace sincere
{
namespace
{
constexpr int ticksPerSecond = 20, patienceTicks = 2 * ticksPerSecond, newsTicks = 12 * ticksPerSecond,
              saveTicks = ticksPerSecond;
constexpr auto deviceKey = "audioSetup", sessionKey = "session", unmutedKey = "unmutedDevices",
               recordingFolderKey = "recordingFolder", markedRecordingKey = "markedRecording";
} // namespace

Studio::Studio (juce::PropertiesFile& settingsFile, std::filesystem::path cacheFolder,
                std::unique_ptr<juce::AudioIODeviceType> driver)
    : settings (settingsFile), folders { pathOf (settings.getFile().getSiblingFile ("Recordings")),
                                         std::move (cacheFolder) }
{
    if (driver != nullptr)
        deviceManager.addAudioDeviceType (std::move (driver));

    liveProcessor.parameters().set ({ .window = Window::live });
    if (const auto session = settings.getValue (sessionKey).toStdString(); ! session.empty())
        liveProcessor.setStateInformation (session.data(), static_cast<int> (session.size()));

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
    liveProcessor.getStateInformation (session);
    settings.setValue (sessionKey, session.toString());
    settings.saveIfNeeded();
    if (bench != nullptr)
        bench->save();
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

bool Studio::mayLeaveLiveInput()
{
    if (outputRecorder.isRecording())
        announce ({ "Stop recording first: a file would take the place of the live input.", true });
    return ! outputRecorder.isRecording();
}

void Studio::open (const juce::File& file)
{
    if (! mayLeaveLiveInput())
        return;

    opening = std::make_unique<BackgroundTask<OpenedFile>> ([path = pathOf (file)] (const BounceProgress& progress)
                                                            { return OpenedFile (path, progress); });
    openingName = file.getFileName();
}

void Studio::cancel()
{
    if (exporting != nullptr)
        exporting->cancel();
    else
        opening.reset();
}

void Studio::finishOpening()
{
    const auto task = std::move (opening);

    announce ({});

    // It may be the same recording again.
    save();

    std::unique_ptr<Workbench> opened;
    try
    {
        opened = std::make_unique<Workbench> (task->result(), folders,
                                              [this] (Message said) { announce (std::move (said)); });
        migrateMarks (opened->document());
    }
    catch (const std::exception& error)
    {
        return announce (warningFrom (error));
    }

    std::swap (bench, opened);
    live = false;
    attachSource();
}

/// Version 0.1.0 had one session, whose marks belonged to the recording last opened.
void Studio::migrateMarks (RecordingDocument& recording)
{
    if (settings.getValue (markedRecordingKey) != fileAt (recording.path()).getFullPathName())
        return;

    auto session = liveProcessor.document().session();
    const auto marks = std::exchange (session.markedRanges, {});

    // Another window or the old version may bring the old settings back, after the recording has been worked on.
    auto migrated = recording.state();
    if (migrated == RecordingState())
    {
        migrated.session = session;
        migrated.session.sound.settings = session.sound.appliedTo ({});
    }
    for (const auto& mark : marks)
        if (std::ranges::find (migrated.edits.marked, mark) == migrated.edits.marked.end())
            migrated.edits.marked.push_back (mark);
    recording.restore (std::move (migrated));
    recording.synchronise();

    const auto unmarked = toJson (session);
    liveProcessor.setStateInformation (unmarked.data(), static_cast<int> (unmarked.size()));
    settings.removeValue (markedRecordingKey);
    save();
}

void Studio::setLive (bool shouldBeLive)
{
    if (live == shouldBeLive || bench == nullptr || ! mayLeaveLiveInput())
        return;

    live = shouldBeLive;
    attachSource();
}

void Studio::attachSource()
{
    deviceManager.removeAudioCallback (&callback);
    callback.setSource (live ? static_cast<Source&> (liveInput) : bench->player());
    deviceManager.addAudioCallback (&callback);
    callback.setMuted (live && isMuted());
    if (onSourceChanged)
        onSourceChanged();
}

int Studio::latencySamples() const noexcept
{
    return callback.latencySamples() + (live ? liveProcessor.getLatencySamples() : 0);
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
        opening.reset();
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

void Studio::startExport (const ExportChoices& choices)
{
    if (bench == nullptr || exporting != nullptr)
        return;
    save();

    // The edits would fall on audio that nobody has heard.
    if (bench->document().hasFileChanged())
        return announce ({ "Nothing was exported: " + bench->previewFailure().value_or (Message()).text, true });
    exporting = std::make_unique<BackgroundTask<Message>> (
        [job = bench->document().job(), choices] (const BounceProgress& progress)
        { return exportRecording (job, choices, progress); });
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

std::optional<Message> Studio::deviceTrouble() const
{
    const auto* device = deviceManager.getCurrentAudioDevice();
    if (device == nullptr)
        return Message { "No audio device is open" + (openingError.isEmpty() ? "" : " (" + openingError.trim() + ")")
                             + ". Choose one under Audio. Files can still be edited and exported.",
                         live };
    if (! isDeviceRunning())
        return Message { "The audio device has stopped. Reconnect it, or choose another under Audio.", true };
    if (! live)
        return std::nullopt;
    if (device->getActiveInputChannels().isZero())
        return Message { "There is no input. Choose one under Audio, or open a file.", true };
    if (isMuted())
        return Message {
            "The output is muted, so that a microphone cannot feed back. Put on headphones, then click Unmute.", true
        };
    if (silentTicks >= patienceTicks)
        return Message { "The input is silent. Check its connection, and that Sincere may use the microphone.", true };
    return std::nullopt;
}

Message Studio::message() const
{
    if (opening != nullptr)
        return { "Opening " + openingName + "..." };
    if (newsTicksLeft > 0)
        return news;
    if (! live && previewFailure.text.isNotEmpty())
        return previewFailure;
    if (! live && bench->selection() && bench->selection()->band)
        return { "Repair mends the box alone. For Protect, Learn noise and Process only, its whole time counts, at all "
                 "frequencies." };
    if (const auto trouble = deviceTrouble())
        return *trouble;
    if (guardGain < 0.99f)
        return { "Playing " + juce::String (-juce::Decibels::gainToDecibels (guardGain), 1)
                 + " dB down, so that peaks do not clip. Recordings and exports keep them whole." };
    if (news.text.isNotEmpty())
        return news;
    if (! live)
        return { "Space plays, and 1, 2 and 3 switch what you hear. The wheel zooms, or with Shift scrolls. Up and "
                 "Down step through the repairs." };

    auto* device = deviceManager.getCurrentAudioDevice();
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

    if (opening != nullptr && opening->hasEnded())
        finishOpening();
    if (bench != nullptr)
    {
        bench->update();
        const auto before = std::exchange (previewFailure, bench->previewFailure().value_or (Message()));
        if (before.text != previewFailure.text && previewFailure.isWarning)
            newsTicksLeft = 0;
    }
    if (exporting != nullptr && exporting->hasEnded())
        announce (std::exchange (exporting, nullptr)->result());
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
