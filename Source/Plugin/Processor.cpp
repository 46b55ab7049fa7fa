#include "Plugin/Processor.h"

#include "State/Migration.h"
#include "State/StateFormat.h"

namespace sincere
{
namespace
{
/// A host may change the latency from the audio thread, from which no other thread can safely be woken.
constexpr int timingPollMs = 50;

/// Opening the editor is not a change.
Session withoutEditorSize (Session session)
{
    session.editorSize = {};
    return session;
}
} // namespace

Processor::Processor()
    : AudioProcessor (BusesProperties()
                          .withInput ("Input", juce::AudioChannelSet::stereo())
                          .withOutput ("Output", juce::AudioChannelSet::stereo())),
      editedDocument (controls,
                      [this]
                      {
                          sendContentsToEngine();
                          updateHostDisplay (ChangeDetails().withNonParameterStateChanged (true));
                      }),
      usualClock (automaticClockIn (juce::File::getSpecialLocation (juce::File::hostApplicationPath).getFileName())),
      timingPoll (timingPollMs, [this] { followTiming(); })
{
    sendContentsToEngine();
}

Timing Processor::timing() const
{
    return { heardSettings(), preparedRateHz };
}

bool Processor::stopLearning()
{
    auto profile = engine.stopLearning();
    if (profile.empty())
        return false;
    editedDocument.setNoiseProfile (std::move (profile));
    return true;
}

juce::String Processor::problem() const
{
    const std::scoped_lock lock (mutex);
    return formatProblem.isNotEmpty() ? formatProblem : stateProblem;
}

bool Processor::isBusesLayoutSupported (const BusesLayout& layout) const
{
    const auto inputs = layout.getMainInputChannels(), outputs = layout.getMainOutputChannels();
    return (inputs == 1 && outputs == 2) || (inputs == outputs && inputs >= 1 && inputs <= maximumLiveChannels);
}

void Processor::prepareToPlay (double sampleRateHz, int)
{
    prepareEngine ({ sampleRateHz, getTotalNumInputChannels(), getTotalNumOutputChannels() });
    sendContentsToEngine();
    followTiming();
}

void Processor::prepareEngine (const StreamFormat& format)
{
    const std::scoped_lock lock (mutex);
    try
    {
        engine.prepare (format, heardSettings());
        preparedRateHz = format.sampleRateHz;
        formatProblem.clear();
    }
    catch (const std::invalid_argument& error)
    {
        engine.release();
        formatProblem = juce::String ("The audio passes unprocessed: ") + error.what() + ".";
    }
}

double Processor::getTailLengthSeconds() const
{
    const auto current = timing();
    return current.tailSamples() / current.sampleRateHz;
}

void Processor::processBlock (juce::AudioBuffer<float>& buffer, juce::MidiBuffer&)
{
    render (buffer, controls.settingsForBlock());
}

void Processor::processBlockBypassed (juce::AudioBuffer<float>& buffer, juce::MidiBuffer&)
{
    auto settings = controls.settingsForBlock();
    settings.bypass = true;
    render (buffer, settings);
}

juce::AudioProcessorParameter* Processor::getBypassParameter() const
{
    // JUCE's LV2 wrapper would overwrite the parameter in every block, and so undo the editor's switch.
    return wrapperType == wrapperType_LV2 ? nullptr : &bypass;
}

Settings Processor::asHeard (const Settings& settings) const noexcept
{
    return opensLowCut.load (std::memory_order_relaxed) ? withLowCutOpened (settings) : settings;
}

void Processor::render (juce::AudioBuffer<float>& buffer, const Settings& settings) noexcept
{
    Transport transport { .followsOutput = clockFollowsOutput.load (std::memory_order_relaxed) };
    if (const auto* head = getPlayHead())
    {
        if (const auto position = head->getPosition(); position && position->getTimeInSamples())
        {
            transport.position = *position->getTimeInSamples();
            transport.isPlaying = position->getIsPlaying();
        }
    }

    const std::span channels (buffer.getArrayOfWritePointers(), static_cast<std::size_t> (buffer.getNumChannels()));
    engine.process (channels, buffer.getNumSamples(), asHeard (settings), transport);
}

void Processor::getStateInformation (juce::MemoryBlock& destination)
{
    const auto session = editedDocument.session();
    const std::scoped_lock lock (mutex);
    const auto keeps = keptSession && keptSession->standIn == withoutEditorSize (session);
    const auto text = keeps ? keptSession->text : toJson (session);
    destination.replaceAll (text.data(), text.size());
}

void Processor::setStateInformation (const void* data, int bytes)
{
    const std::string_view text (static_cast<const char*> (data), static_cast<std::size_t> (std::max (bytes, 0)));
    juce::String refusal;
    std::optional<KeptSession> kept;
    try
    {
        editedDocument.restore (sessionFromJson (text));
    }
    catch (const StateError& error)
    {
        refusal = juce::String ("The saved session was not loaded: ") + error.what() + ".";
        if (dynamic_cast<const NewerStateError*> (&error) != nullptr)
            kept = { std::string (text), withoutEditorSize (editedDocument.session()) };
    }

    {
        const std::scoped_lock lock (mutex);
        stateProblem = refusal;
        keptSession = std::move (kept);
    }
    sendContentsToEngine();
    followTiming();
}

void Processor::followTiming()
{
    // Read under the lock, or a timer that had to wait could bring back the engine that a host has just replaced.
    const auto chosenLatency = [this]
    {
        const std::scoped_lock lock (mutex);
        engine.follow (heardSettings());
        const auto prepared = engine.timing();
        return prepared ? prepared->latencySamples() : 0;
    };

    // The host is never called under the lock, so what it has been told is checked again.
    for (auto latency = chosenLatency(); latency != getLatencySamples(); latency = chosenLatency())
        setLatencySamples (latency);
}

void Processor::sendContentsToEngine()
{
    const std::scoped_lock lock (mutex);
    const auto session = editedDocument.session();
    engine.setNoiseProfile (session.sound.noiseProfile);
    engine.setMarkedRanges (inSamples (session.markedRanges, timing().sampleRateHz));
    opensLowCut = session.hasFormat1LowCut;
    clockFollowsOutput =
        (session.hostClock == HostClock::automatic ? usualClock.clock : session.hostClock) == HostClock::output;
}
} // namespace sincere
