#pragma once

#include "App/Workbench.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// What is selected, and what can be done with it.
class SelectionBar final : public juce::Component
{
public:
    explicit SelectionBar (Workbench&);

    /// Where it is narrow, the words have a line of their own above the buttons.
    static int heightFor (int width) noexcept;

    void refresh();
    bool handleKey (const juce::KeyPress&);
    void resized() override;

private:
    Workbench& bench;
    juce::Label description { "Selection" };
    juce::TextButton repair { "Repair", "Rebuild the selection from what surrounds it; a box, only in its band (R)." };
    juce::TextButton protect { "Protect", "Repair nothing in this time, at any frequency (P)." };
    juce::TextButton learn { "Learn noise",
                             "This time holds only noise, at all frequencies: remove that throughout (N)." };
    juce::TextButton only {
        "Process only", "Process only this time, at all frequencies, and others so chosen. The rest stays exact (O)."
    };
    juce::TextButton clear { "Clear", "Take the marks, protection and refusals off the selection (Delete)." };
};
} // namespace sincere
