#pragma once

#include "App/Workbench.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// What the inspection found, in its own words, and the button that applies its suggestion.
class FindingsPanel final : public juce::Component
{
public:
    explicit FindingsPanel (Workbench&);

    void refresh();
    int heightFor (int width);

    void paint (juce::Graphics&) override;
    void resized() override;
    std::unique_ptr<juce::AccessibilityHandler> createAccessibilityHandler() override;

private:
    juce::AttributedString describeOutcome() const;
    void show (juce::AttributedString);

    Workbench& bench;
    bool hasOutcome = false;
    juce::AttributedString words;
    juce::TextLayout layout;
    int laidOutWidth = 0;
    juce::TextButton apply { "Apply suggestion" };
};
} // namespace sincere
