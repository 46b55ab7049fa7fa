#pragma once

#include "Handoff/LiveEngine.h"
#include "Plugin/AutomaticClock.h"
#include "Plugin/Document.h"
#include "Plugin/Ticker.h"

namespace sincere
{
/// The engine as a host sees it. It has no editor of its own: Source/Wrappers adds one.
class Processor : public juce::AudioProcessor
{
public:
    Processor();

    const Parameters& parameters() const noexcept { return controls; }
    Document& document() noexcept { return editedDocument; }
    DisplayFeed& feed() noexcept { return engine.feed(); }

    /// The parameters' settings as the engine takes them: see Session::hasFormat1LowCut. Any thread.
    Settings heardSettings() const noexcept { return asHeard (controls.settings()); }

    /// Of the settings, at the host's sample rate, or at 48 kHz until the host has given one. It does not lock,
    /// since some hosts ask for the tail on the audio thread.
    Timing timing() const;

    /// For a processor that only holds a file's controls, and is never prepared.
    void assumeSampleRate (double rateHz) noexcept { preparedRateHz = rateHz; }

    /// Listens to the input of what is being heard, which should hold only noise.
    void startLearning() { engine.startLearning(); }
    bool isLearning() const noexcept { return engine.isLearning(); }

    /// Keeps the profile and sets `noise` to `learnt`, as one step of undo. If nothing but digital silence was heard,
    /// it returns false and changes nothing.
    bool stopLearning();

    /// What HostClock::automatic stands for in this host.
    AutomaticClock automaticClock() const noexcept { return usualClock; }

    /// One line for the user if a saved session or the host's format was refused, or else empty.
    juce::String problem() const;

    const juce::String getName() const override { return "Sincere"; }
    bool isBusesLayoutSupported (const BusesLayout&) const override;
    void prepareToPlay (double sampleRateHz, int maximumBlockSamples) override;
    void releaseResources() override {}
    void reset() override { engine.reset(); }
    double getTailLengthSeconds() const override;

    void processBlock (juce::AudioBuffer<float>&, juce::MidiBuffer&) override;
    void processBlockBypassed (juce::AudioBuffer<float>&, juce::MidiBuffer&) override;
    using AudioProcessor::processBlock;
    using AudioProcessor::processBlockBypassed;
    juce::AudioProcessorParameter* getBypassParameter() const override;

    void getStateInformation (juce::MemoryBlock&) override;
    void setStateInformation (const void* data, int bytes) override;

    bool hasEditor() const override { return false; }
    juce::AudioProcessorEditor* createEditor() override { return nullptr; }

    bool acceptsMidi() const override { return false; }
    bool producesMidi() const override { return false; }
    int getNumPrograms() override { return 1; }
    int getCurrentProgram() override { return 0; }
    void setCurrentProgram (int) override {}
    const juce::String getProgramName (int) override { return "Default"; }
    void changeProgramName (int, const juce::String&) override {}

private:
    /// A session from a newer version, handed back to the host unharmed for as long as nothing here is changed.
    struct KeptSession
    {
        std::string text;
        Session standIn;
    };

    void prepareEngine (const StreamFormat&);
    void followTiming();
    void sendContentsToEngine();
    Settings asHeard (const Settings&) const noexcept;
    void render (juce::AudioBuffer<float>&, const Settings&) noexcept;

    LiveEngine engine;
    Parameters controls { *this };
    ControlParameter& bypass = controls["bypass"];
    Document editedDocument;

    AutomaticClock usualClock;
    std::atomic<bool> clockFollowsOutput { false }, opensLowCut { false };
    std::atomic<double> preparedRateHz { StreamFormat().sampleRateHz };

    /// Guards what follows, and keeps what is sent to the engine in order. The audio thread never takes it.
    mutable std::mutex mutex;
    juce::String formatProblem, stateProblem;
    std::optional<KeptSession> keptSession;

    /// Last, so that it starts after the rest is made and stops before it is destroyed.
    Ticker timingPoll;
};
} // namespace sincere
