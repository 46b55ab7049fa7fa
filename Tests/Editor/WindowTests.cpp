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
             .repairClips = true,
             .repairClicks = true,
             .keepPercent = 99.0,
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
