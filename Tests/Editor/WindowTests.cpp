#include "Editor/Display/FramePacer.h"
#include "Editor/Rig.h"
#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/ValueControl.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
/// All that is on show, short of the insides of JUCE's own widgets.
std::vector<juce::Component*> partsOf (juce::Component& whole)
{
    std::vector<juce::Component*> parts { &whole };
    for (std::size_t index = 0; index < parts.size(); ++index)
        if (dynamic_cast<juce::ComboBox*> (parts[index]) == nullptr)
            for (auto* child : parts[index]->getChildren())
                if (child->isVisible() && dynamic_cast<juce::ResizableCornerComponent*> (child) == nullptr)
                    parts.push_back (child);
    parts.erase (parts.begin());
    return parts;
}

Settings busiestSettings (Mode mode)
{
    return { .mode = mode,
             .carrierHz = 12000.0,
             .bandwidthHz = 8000.0,
             .noise = NoiseSource::learnt,
             .hum = Hum::automatic,
             .repairClips = true,
             .repairClicks = true,
             .keepPercent = 99.0,
             .scheme = Scheme::cquam,
             .iq = true };
}
} // namespace

TEST_CASE ("At every size, in every mode, nothing overlaps or is cut off")
{
    const Rig rig (busiestSettings (GENERATE (Mode::filter, Mode::reconstruct, Mode::demodulate, Mode::modulate)));
    for (const auto size : { Editor::smallestSize, Editor::usualSize, Editor::largestSize })
    {
        rig.editor->setSize (size.width, size.height);
        const auto parts = partsOf (*rig.editor);
        for (auto* part : parts)
        {
            INFO (part->getName() << part->getComponentID() << " at width " << size.width);
            CHECK_FALSE (part->getBounds().isEmpty());
            CHECK (part->getParentComponent()->getLocalBounds().contains (part->getBounds()));
            CHECK (std::none_of (parts.begin(), parts.end(),
                                 [&] (juce::Component* other)
                                 {
                                     return other != part && other->getParentComponent() == part->getParentComponent()
                                            && other->getBounds().intersects (part->getBounds());
                                 }));
            if (const auto* button = dynamic_cast<juce::TextButton*> (part))
                CHECK (palette::widthOf (button->getButtonText(), palette::font()) + 4.0f
                       <= static_cast<float> (button->getWidth()));
        }
    }
}

TEST_CASE ("Whatever takes the keyboard has a spoken name and a tooltip")
{
    const Rig rig (busiestSettings (GENERATE (Mode::filter, Mode::demodulate)));
    int reached = 0;
    for (auto* part : partsOf (*rig.editor))
    {
        if (! part->getWantsKeyboardFocus())
            continue;
        INFO (part->getName() << part->getComponentID());
        const auto* button = dynamic_cast<juce::Button*> (part);
        CHECK ((button != nullptr ? button->getButtonText() : part->getTitle()).isNotEmpty());
        CHECK (dynamic_cast<juce::TooltipClient&> (*part).getTooltip().isNotEmpty());
        ++reached;
    }
    CHECK (reached > 30);
}

TEST_CASE ("A screen reader can read and set a knob")
{
    const Rig rig;
    const auto handler = rig.find<ValueControl> ("carrier").createAccessibilityHandler();
    handler->getValueInterface()->setValueAsString ("1.5k");
    CHECK (rig.settings().carrierHz == 1500.0);
    CHECK (handler->getValueInterface()->getCurrentValueAsString() == "1.5 kHz");
}

TEST_CASE ("The size is remembered with the session")
{
    Rig first;
    first.editor->setSize (1234, 777);
    juce::MemoryBlock state;
    first.processor.getStateInformation (state);

    Processor second;
    second.setStateInformation (state.getData(), static_cast<int> (state.getSize()));
    CHECK (Editor (second, first.library).getBounds() == juce::Rectangle (1234, 777));
}

TEST_CASE ("A hidden or closed editor takes nothing from the audio thread")
{
    Rig rig;
    rig.editor->setVisible (true);
    rig.editor->refresh();
    REQUIRE (rig.processor.feed().queues() != nullptr);
    rig.editor->setVisible (false);
    CHECK (rig.processor.feed().queues() == nullptr);

    rig.editor->refresh();
    rig.editor.reset();
    CHECK (rig.processor.feed().queues() == nullptr);
}

TEST_CASE ("Plots that are slow to draw are drawn less often")
{
    const auto framesDrawn = [] (double paintSeconds)
    {
        FramePacer pacer (25);
        int drawn = 0;
        for (int frame = -100; frame < 100; ++frame)
            drawn += pacer.isDue (paintSeconds) && frame >= 0 ? 1 : 0;
        return drawn;
    };
    CHECK (framesDrawn (0.002) == 100);
    CHECK (framesDrawn (0.008) == 25);
    CHECK (framesDrawn (1.0) == 20);
}

TEST_CASE ("After any clicks, drags and keys, undo leads back to the start")
{
    juce::Random random (GENERATE (1, 2, 3));
    Rig rig ({}, 16000.0);
    auto audio = tone (12000, 300.0, 16000.0);
    audio[5000] = std::numeric_limits<float>::quiet_NaN();
    const std::array keys { juce::KeyPress ('[', 0, '['),
                            juce::KeyPress (']', 0, ']'),
                            juce::KeyPress ('+', 0, '+'),
                            juce::KeyPress ('f', 0, 'f'),
                            juce::KeyPress (juce::KeyPress::leftKey, juce::ModifierKeys::shiftModifier, 0),
                            juce::KeyPress (juce::KeyPress::returnKey),
                            juce::KeyPress (juce::KeyPress::deleteKey) };

    for (int action = 0; action < 75; ++action)
    {
        const auto parts = partsOf (*rig.editor);
        auto& part = *parts[random.nextInt (static_cast<int> (parts.size()))];
        auto& plot = rig.find (random.nextBool() ? "spectrum" : "waveform");
        const auto somewhere = [&] (float reach)
        {
            return plot.getLocalBounds().toFloat().getRelativePoint (0.5f + reach * (random.nextFloat() - 0.5f),
                                                                     random.nextFloat());
        };

        if (auto* button = dynamic_cast<juce::Button*> (&part); button != nullptr && part.getName() != "Preset")
            button->triggerClick();
        else if (dynamic_cast<ValueControl*> (&part) != nullptr)
            rig.drag (part, {}, { 300.0f * (random.nextFloat() - 0.5f), 0.0f });

        const auto from = somewhere (1.0f);
        rig.turnWheel (plot, from, 20.0f * (random.nextFloat() - 0.5f));
        rig.drag (plot, from, somewhere (3.0f));
        rig.press (plot, keys[random.nextInt (static_cast<int> (keys.size()))]);
        if (action % 20 == 0)
        {
            rig.play ({ audio });
            CHECK (rig.editor->createComponentSnapshot (rig.editor->getLocalBounds(), true, 0.5f).isValid());
        }
        if (action % 25 == 24)
        {
            while (rig.processor.document().canUndo())
                rig.processor.document().undo();
            CHECK (rig.settings() == Settings());
            CHECK (rig.processor.document().markedRanges().empty());
        }
    }
}

TEST_CASE ("Audio that is not finite, or absurdly loud, is drawn without harm")
{
    Rig rig ({ .mode = GENERATE (Mode::filter, Mode::demodulate), .carrierHz = 2000.0 }, GENERATE (8000.0, 384000.0));
    auto audio = seededNoise (8000);
    audio[7000] = std::numeric_limits<float>::quiet_NaN();
    audio[7200] = std::numeric_limits<float>::infinity();
    audio[7400] = 1e30f;
    rig.play ({ audio });

    const auto image = rig.editor->createComponentSnapshot (rig.editor->getLocalBounds());
    CHECK (image.getPixelAt (2, 2) == palette::window);
}
} // namespace sincere::test
