#include "App/Studio.h"
#include "Support/Catch.h"
#include "Support/ScratchFolder.h"

namespace sincere::test
{
namespace
{
/// An output with no input, which never asks for audio.
struct Speaker final : juce::AudioIODevice
{
    Speaker() : AudioIODevice ("Speaker", "Test") {}

    juce::StringArray getOutputChannelNames() override { return { "Left", "Right" }; }
    juce::StringArray getInputChannelNames() override { return {}; }
    juce::Array<double> getAvailableSampleRates() override { return { 48000.0 }; }
    juce::Array<int> getAvailableBufferSizes() override { return { 256 }; }
    int getDefaultBufferSize() override { return 256; }
    juce::String open (const juce::BigInteger&, const juce::BigInteger&, double, int) override { return {}; }
    void close() override {}
    bool isOpen() override { return true; }
    void start (juce::AudioIODeviceCallback* given) override { (callback = given)->audioDeviceAboutToStart (this); }
    bool isPlaying() override { return callback != nullptr; }
    juce::String getLastError() override { return {}; }
    int getCurrentBufferSizeSamples() override { return 256; }
    double getCurrentSampleRate() override { return 48000.0; }
    int getCurrentBitDepth() override { return 24; }
    juce::BigInteger getActiveOutputChannels() const override { return 3; }
    juce::BigInteger getActiveInputChannels() const override { return 0; }
    int getOutputLatencyInSamples() override { return 0; }
    int getInputLatencyInSamples() override { return 0; }

    void stop() override
    {
        if (auto* stopped = std::exchange (callback, nullptr))
            stopped->audioDeviceStopped();
    }

    juce::AudioIODeviceCallback* callback = nullptr;
};

struct TestDriver final : juce::AudioIODeviceType
{
    explicit TestDriver (bool withSpeaker) : AudioIODeviceType ("Test")
    {
        if (withSpeaker)
            outputs.add ("Speaker");
    }

    void scanForDevices() override {}
    juce::StringArray getDeviceNames (bool inputs) const override { return inputs ? juce::StringArray() : outputs; }
    int getDefaultDeviceIndex (bool) const override { return 0; }
    int getIndexOfDevice (juce::AudioIODevice*, bool) const override { return 0; }
    bool hasSeparateInputsAndOutputs() const override { return true; }
    juce::AudioIODevice* createDevice (const juce::String&, const juce::String&) override { return new Speaker; }

    juce::StringArray outputs;
};

/// One run of the app.
struct Launch
{
    Launch (const ScratchFolder& scratch, bool withSpeaker)
        : settings (juce::File ((scratch / "app.settings").string()), {}),
          studio (settings, std::make_unique<TestDriver> (withSpeaker))
    {
    }

    juce::ScopedJuceInitialiser_GUI library;
    juce::PropertiesFile settings;
    Studio studio;
};

juce::File silentRecording (const std::filesystem::path& path)
{
    Recorder recorder;
    recorder.start (path, 48000);
    const std::array<float, 64> silence {};
    recorder.push (std::array { silence.data(), silence.data() }.data(), 64);
    return { path.string() };
}
} // namespace

TEST_CASE ("At first launch the app is muted until one click, and says what is missing")
{
    const ScratchFolder scratch;
    const auto withSpeaker = GENERATE (false, true);
    Launch launch (scratch, withSpeaker);
    CHECK (launch.studio.message().isWarning);
    CHECK (launch.studio.message().text.startsWith (withSpeaker ? "There is no input" : "No audio device"));

    CHECK (launch.studio.isMuted());
    launch.studio.setMuted (false);
    CHECK_FALSE (launch.studio.isMuted());
}

TEST_CASE ("Marks stay with their recording from one launch to the next, and with no other")
{
    const ScratchFolder scratch;
    const auto first = silentRecording (scratch / "first.wav"), second = silentRecording (scratch / "second.wav");
    {
        Launch launch (scratch, false);
        launch.studio.open (first);
        launch.studio.processor().document().mark ({ 0.0, 0.001 });
        launch.studio.save();
    }

    Launch launch (scratch, false);
    launch.studio.open (first);
    CHECK (launch.studio.processor().document().markedRanges().size() == 1);
    launch.studio.open (second);
    CHECK (launch.studio.processor().document().markedRanges().empty());
}
} // namespace sincere::test
