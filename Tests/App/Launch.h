#pragma once

#include "App/Paths.h"
#include "App/Studio.h"
#include "Files/TestFiles.h"

namespace sincere::test
{
/// An output with no input, which asks for audio only when a test pulls it.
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
    int getOutputLatencyInSamples() override { return latencySamples; }
    int getInputLatencyInSamples() override { return 0; }

    void stop() override
    {
        if (auto* stopped = std::exchange (callback, nullptr))
            stopped->audioDeviceStopped();
    }

    /// The left channel of the next block.
    Signal pull()
    {
        Channels block (2, Signal (256));
        callback->audioDeviceIOCallbackWithContext (nullptr, 0, std::array { block[0].data(), block[1].data() }.data(),
                                                    2, 256, {});
        return block[0];
    }

    static constexpr int latencySamples = 512;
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

/// Runs the message loop. The limit is only there so that a hang ends.
template <typename Condition>
void runUntil (Condition isDone)
{
    constexpr int mostTurns = 20000;
    for (int turns = 0; ! isDone(); ++turns)
    {
        if (turns == mostTurns)
            FAIL ("waited in vain");
        juce::MessageManager::getInstance()->runDispatchLoopUntil (5);
    }
}

/// One run of the app.
struct Launch
{
    Launch (const ScratchFolder& scratch, bool withSpeaker)
        : settings (fileAt (scratch / "app.settings"), {}),
          studio (settings, pathOf (settings.getFile().getSiblingFile ("cache")),
                  std::make_unique<TestDriver> (withSpeaker))
    {
    }

    ~Launch() { studio.save(); }

    Workbench& open (const Path& recording)
    {
        studio.open (fileAt (recording));
        runUntil ([this] { return ! studio.isOpening(); });
        REQUIRE (studio.workbench() != nullptr);
        return *studio.workbench();
    }

    void finishRendering()
    {
        auto& bench = *studio.workbench();
        bench.update();
        runUntil (
            [&] {
                return bench.preview().outdatedIn ({ 0, bench.info().frames }).empty() && bench.isListCurrent();
            });
    }

    Speaker& speaker() { return dynamic_cast<Speaker&> (*studio.devices().getCurrentAudioDevice()); }

    /// Past the fade that follows a change of source.
    void settle()
    {
        for (int blocks = 0; blocks < 8; ++blocks)
            speaker().pull();
    }

    /// The left channel from its first sound, less the silence while the player's thread was not ready. It must have no
    /// silent sample of its own.
    Signal listen (std::size_t length)
    {
        Signal heard;
        runUntil (
            [&]
            {
                for (auto before = heard.size() + 1;
                     heard.size() < length && std::exchange (before, heard.size()) != heard.size();)
                    std::ranges::copy_if (speaker().pull(), std::back_inserter (heard),
                                          [] (float sample) { return sample != 0.0f; });
                return heard.size() >= length;
            });
        heard.resize (length);
        return heard;
    }

    juce::ScopedJuceInitialiser_GUI library;
    juce::PropertiesFile settings;
    Studio studio;
};
} // namespace sincere::test
