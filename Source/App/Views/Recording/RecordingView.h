#pragma once

#include "App/Views/Recording/ControlPanel.h"
#include "App/Views/Recording/FindingsPanel.h"
#include "App/Views/Recording/RepairDetail.h"
#include "App/Views/Recording/RepairTable.h"
#include "App/Views/Recording/SelectionBar.h"
#include "App/Views/Recording/ToolBar.h"

namespace sincere
{
/// An open recording, in the order of the work: what was found and the controls, the picture, then the repairs.
class RecordingView final : public juce::Component
{
public:
    explicit RecordingView (Workbench&);

    const Workbench& workbench() const noexcept { return bench; }

    /// One frame: catches up with the workbench.
    void refresh();

    /// For the keys that nothing with the focus has used.
    bool handleKey (const juce::KeyPress&);
    void takeKeys() { timeline.grabKeyboardFocus(); }

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    void layOutSide();

    Workbench& bench;
    Timeline timeline { bench };
    ToolBar tools { bench, timeline };
    FindingsPanel findings { bench };
    ControlPanel controls { bench.document().controls() };
    juce::Component side;
    juce::Viewport sideScroller;
    SelectionBar selection { bench };
    RepairTable table { bench };
    RepairDetail detail { bench };
};
} // namespace sincere
