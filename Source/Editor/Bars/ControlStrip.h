#pragma once

#include "Editor/Widgets/ChoiceControls.h"
#include "Editor/Widgets/CutField.h"
#include "Editor/Widgets/LevelBar.h"

namespace sincere
{
/// The controls by job: noise and hum, repair, the band, the model and the output. Each shows only where it applies.
class ControlStrip final : public juce::Component
{
public:
    explicit ControlStrip (Processor&);

    static constexpr int height = 128, greatestWidth = 1280;

    void refresh (DisplayModel::TakenOff);

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    struct Group
    {
        juce::String title;

        /// In the smallest editor. Any more is shared out in proportion.
        int leastWidth;
        std::vector<std::vector<Component*>> rows;
        juce::Rectangle<int> bounds;
    };

    void showReduction (DisplayModel::TakenOff);
    bool showWhatApplies (const Settings&);
    void layOut (const Group&);
    void toggleLearning();

    Processor& processor;
    const Parameters& parameters { processor.parameters() };

    using Shape = ValueControl::Shape;
    ReductionKnob maxReduction { parameters };
    ChoiceRow noise { parameters, "noise", { { "off" }, { "auto" }, { "voice" }, { "learnt" }, { "level" } } };
    juce::TextButton learn {
        "Learn", "Play noise alone, click, and click again to stop. What was heard becomes the noise to remove."
    };
    ChoiceField link { parameters, "link" }, hum { parameters, "hum" };
    LevelBar noiseTaken { "Taken off",
                          "The level of what denoising is removing, and how far that turns the whole sound down." };
    LevelBar humTaken { "Hum taken off", "The level of the hum that is being removed." };

    ChoiceButton clips { parameters, "repair-clips" }, dropouts { parameters, "repair-dropouts" };
    ChoiceButton clicks { parameters, "repair-clicks" };
    ValueControl sensitivity { parameters, "sensitivity", Shape::field };
    ValueControl clipLevel { parameters, "clip-level", Shape::field }, keep { parameters, "keep", Shape::field };

    CutField lowCut { processor, CutField::Side::low }, highCut { processor, CutField::Side::high };
    ChoiceField edges { parameters, "edges" }, scheme { parameters, "scheme" }, emphasis { parameters, "emphasis" };
    ValueControl phase { parameters, "phase", Shape::field }, carrierFine { parameters, "carrier-fine", Shape::field };

    ValueControl carrier { parameters, "carrier", Shape::field }, tune { parameters, "tune", Shape::field };
    ValueControl bandwidth { parameters, "bandwidth", Shape::field };
    NoiseLevelField noiseLevel { parameters };
    ChoiceField prior { parameters, "prior" };

    ValueControl gain { parameters, "gain", Shape::field }, mix { parameters, "mix", Shape::field };
    ChoiceButton listen { parameters, "listen", "Listen to removed" };
    ChoiceButton iq { parameters, "iq" }, swapIq { parameters, "swap-iq" };

    std::array<Group, 5> groups;
};
} // namespace sincere
