#pragma once

#include "App/Workbench.h"
#include "Plots/Frame.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// The chosen repair's least sure samples with their 95% band, and the buttons to hear it and to refuse it.
class RepairDetail final : public juce::Component
{
public:
    explicit RepairDetail (Workbench&);

    void refresh();
    void paint (juce::Graphics&) override;
    void resized() override;

private:
    void plotRepair (const ListedRepair&);

    Workbench& bench;
    std::optional<ListedRepair> shown;
    unsigned shownAudio = 0;
    bool isRendering = false, hasRepairs = false;
    plot::Panel panel;

    juce::TextButton compare { "Compare", "Hear it before and then after (C)." };
    juce::TextButton refuse { "Refuse", "Leave these samples unrepaired, or take that back (X)." };
};
} // namespace sincere
