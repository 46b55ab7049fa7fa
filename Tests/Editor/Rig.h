#pragma once

#include "Editor/Editor.h"
#include "Support/Signals.h"

namespace sincere::test
{
/// A stereo processor on a running timeline, with an editor that needs no display and a user to work it.
class Rig final : private juce::AudioPlayHead
{
public:
    explicit Rig (const Settings& settings = {}, double sampleRate = 48000.0) : sampleRateHz (sampleRate)
    {
        processor.parameters().set (settings);
        processor.setPlayHead (this);
        processor.prepareToPlay (sampleRateHz, blockSamples);
        editor = std::make_unique<Editor> (processor, library);
        editor->refresh();
    }

    ~Rig() override { presetFolder.deleteRecursively(); }

    Settings settings() const { return processor.parameters().settings(); }

    /// One block, from `audio` at the timeline's position, or silence beyond its end.
    const juce::AudioBuffer<float>& playBlock (const Channels& audio)
    {
        block.clear();
        const auto available = std::min<std::int64_t> (blockSamples, std::ssize (audio.front()) - position);
        for (int channel = 0; channel < 2 && available > 0; ++channel)
            block.copyFrom (channel, 0, audio[channel % audio.size()].data() + position, static_cast<int> (available));
        processor.processBlock (block, midi);
        position += blockSamples;
        return block;
    }

    /// From the timeline's start until all of it has come out, or only gone in, with the editor's frames in between.
    /// Returns the left output, lined up with the input.
    Signal play (const Channels& audio, bool untilHeard = true)
    {
        const auto latency = untilHeard ? processor.getLatencySamples() : 0;
        const auto blocksPerFrame = juce::roundToInt (sampleRateHz / Editor::framesPerSecond / blockSamples);
        Signal output;
        for (position = 0; position < std::ssize (audio.front()) + latency;)
        {
            const auto* left = playBlock (audio).getReadPointer (0);
            output.insert (output.end(), left, left + blockSamples);
            if (position / blockSamples % blocksPerFrame == 0)
                editor->refresh();
        }
        editor->refresh();
        return { output.begin() + latency, output.end() };
    }

    /// By its identifier or its name.
    template <typename Kind = juce::Component>
    Kind& find (const juce::String& name, juce::Component* within = nullptr) const
    {
        std::vector<juce::Component*> open { within != nullptr ? within : editor.get() };
        for (std::size_t index = 0; index < open.size(); ++index)
        {
            auto* found = dynamic_cast<Kind*> (open[index]);
            const auto id = open[index]->getComponentID();
            if (found != nullptr && (name.isEmpty() || (id.isNotEmpty() ? id : open[index]->getName()) == name))
                return *found;
            const auto& children = open[index]->getChildren();
            open.insert (open.end(), children.begin(), children.end());
        }
        throw std::runtime_error ("the editor has no '" + name.toStdString() + "'");
    }

    /// Delivers the messages that a click or a key has posted, and draws a frame.
    void settle() const
    {
        auto delivered = false;
        juce::MessageManager::callAsync ([&delivered] { delivered = true; });
        while (! delivered)
            juce::MessageManager::getInstance()->runDispatchLoopUntil (1);
        editor->refresh();
    }

    void click (const juce::String& name) const
    {
        find<juce::Button> (name).triggerClick();
        settle();
    }

    bool press (juce::Component& focused, const juce::KeyPress& key) const
    {
        const auto used = focused.keyPressed (key);
        settle();
        return used;
    }

    static juce::MouseEvent mouseEvent (juce::Component& target, juce::Point<float> at, juce::Point<float> downAt = {},
                                        int modifiers = 0, bool dragged = false)
    {
        return { juce::Desktop::getInstance().getMainMouseSource(),
                 at,
                 modifiers,
                 1.0f,
                 0.0f,
                 0.0f,
                 0.0f,
                 0.0f,
                 &target,
                 &target,
                 {},
                 downAt,
                 {},
                 1,
                 dragged };
    }

    void drag (juce::Component& target, juce::Point<float> from, juce::Point<float> to, int modifiers = 0) const
    {
        modifiers |= juce::ModifierKeys::leftButtonModifier;
        target.mouseDown (mouseEvent (target, from, from, modifiers));
        for (const auto share : { 0.25f, 0.5f, 1.0f })
        {
            target.mouseDrag (mouseEvent (target, from + (to - from) * share, from, modifiers, from != to));
            editor->refresh();
        }
        target.mouseUp (mouseEvent (target, to, from, modifiers, from != to));
        editor->refresh();
    }

    void turnWheel (juce::Component& target, juce::Point<float> at, float notches) const
    {
        target.mouseWheelMove (mouseEvent (target, at), { 0.0f, 0.2f * notches, false, false, false });
        editor->refresh();
    }

    static constexpr int blockSamples = 256;

    juce::ScopedJuceInitialiser_GUI juceLibrary;
    juce::File presetFolder = juce::File::createTempFile ("presets");
    PresetLibrary library { std::filesystem::path (presetFolder.getFullPathName().toStdString()) };
    double sampleRateHz;
    std::int64_t position = 0;
    bool hasTimeline = true;
    Processor processor;
    std::unique_ptr<Editor> editor;

private:
    juce::Optional<PositionInfo> getPosition() const override
    {
        PositionInfo info;
        info.setTimeInSamples (position);
        info.setIsPlaying (true);
        return hasTimeline ? juce::makeOptional (info) : juce::nullopt;
    }

    juce::AudioBuffer<float> block { 2, blockSamples };
    juce::MidiBuffer midi;
};
} // namespace sincere::test
