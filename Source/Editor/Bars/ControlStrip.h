#pragma once

#include "Editor/Widgets/ChoiceControls.h"
#include "Editor/Widgets/ValueControl.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// The three main knobs, and beside them the other controls, each only where it applies.
class ControlStrip final : public juce::Component
{
public:
    explicit ControlStrip (Processor&);

    static constexpr int height = 128, greatestWidth = 1280;

    void refresh();
    void paint (juce::Graphics&) override;
    void resized() override;

private:
    struct Group
    {
        juce::String title;
        std::vector<std::vector<Component*>> rows;
        juce::Rectangle<int> bounds;
    };

    bool showWhatApplies (const Settings&);
    void layOut (Group&);
    void toggleLearning();

    Processor& processor;
    const Parameters& parameters { processor.parameters() };

    using Shape = ValueControl::Shape;
    ValueControl carrier { parameters, "carrier", Shape::knob }, tune { parameters, "tune", Shape::knob };
    ValueControl bandwidth { parameters, "bandwidth", Shape::knob };
    NoiseKnob noiseLevel { parameters };

    ChoiceField noise { parameters, "noise" }, link { parameters, "link" }, prior { parameters, "prior" };
    ChoiceField hum { parameters, "hum" };
    juce::TextButton learn {
        "Learn", "Play noise alone, click, and click again to stop. What was heard becomes the noise to remove."
    };
    ValueControl maxReduction { parameters, "max-reduction", Shape::field };

    ChoiceButton clips { parameters, "repair-clips" }, dropouts { parameters, "repair-dropouts" };
    ChoiceButton clicks { parameters, "repair-clicks" };
    ValueControl sensitivity { parameters, "sensitivity", Shape::field };
    ValueControl clipLevel { parameters, "clip-level", Shape::field }, keep { parameters, "keep", Shape::field };

    ChoiceField scheme { parameters, "scheme" };
    ChoiceButton iq { parameters, "iq" }, swapIq { parameters, "swap-iq" };
    ValueControl phase { parameters, "phase", Shape::field }, carrierFine { parameters, "carrier-fine", Shape::field };

    ValueControl gain { parameters, "gain", Shape::field }, mix { parameters, "mix", Shape::field };
    ChoiceButton listen { parameters, "listen", "Listen to removed" };

    std::array<Group, 4> groups;
};
} // namespace sincere
